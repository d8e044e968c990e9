// Does what `strip` does to Node's Linux executable, for any architecture and without binutils.

/** Byte offsets in the 64-bit ELF file header and in a section header. */
const FILE = { sectionsAt: 0x28, sectionSize: 0x3a, sectionCount: 0x3c, namesIndex: 0x3e };
const SECTION = { type: 0x04, flags: 0x08, offset: 0x18, size: 0x20 };
const ELF_64_LITTLE_ENDIAN = Buffer.from('\x7fELF\x02\x01', 'latin1');
const SHF_ALLOC = 2;
const SHT_NOBITS = 8;

const field = (header: Buffer, at: number): number => Number(header.readBigUInt64LE(at));

function endOf(section: Buffer): number {
  const hasContent = section.readUInt32LE(SECTION.type) !== SHT_NOBITS;
  return field(section, SECTION.offset) + (hasContent ? field(section, SECTION.size) : 0);
}

/**
 * Drops the sections after the last one that is loaded: the symbol table and the debugging data. Addons link against
 * the dynamic symbols, which are loaded and so stay.
 */
export function stripElf(file: Buffer): Buffer {
  if (!file.subarray(0, ELF_64_LITTLE_ENDIAN.length).equals(ELF_64_LITTLE_ENDIAN))
    throw new Error('This Node is not a 64-bit little-endian ELF file.');
  const size = file.readUInt16LE(FILE.sectionSize);
  const sections = Array.from({ length: file.readUInt16LE(FILE.sectionCount) }, (_, index) => {
    const at = field(file, FILE.sectionsAt) + index * size;
    return file.subarray(at, at + size);
  });
  const kept = sections.slice(0, sections.findLastIndex((section) => field(section, SECTION.flags) & SHF_ALLOC) + 1);
  const content = file.subarray(0, Math.max(...kept.map(endOf)));

  const namesHeader = Buffer.from(sections[file.readUInt16LE(FILE.namesIndex)]);
  const names = file.subarray(field(namesHeader, SECTION.offset), endOf(namesHeader));
  namesHeader.writeBigUInt64LE(BigInt(content.length), SECTION.offset);
  const padding = Buffer.alloc(-(content.length + names.length) & 7);

  const stripped = Buffer.concat([content, names, padding, ...kept, namesHeader]);
  stripped.writeBigUInt64LE(BigInt(content.length + names.length + padding.length), FILE.sectionsAt);
  stripped.writeUInt16LE(kept.length + 1, FILE.sectionCount);
  stripped.writeUInt16LE(kept.length, FILE.namesIndex);
  return stripped;
}
