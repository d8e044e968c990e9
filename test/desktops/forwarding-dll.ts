import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const HEADER_BYTES = 0x200;
const SECTION_ADDRESS = 0x1000;

/** A 64-bit DLL without code, whose one export is another DLL's, as the PE format lets an export table say. */
function forwardingDll(dllName: string, exportName: string, target: string): Buffer {
  const file = Buffer.alloc(2 * HEADER_BYTES);
  const put = (at: number, ...words: number[]): void =>
    void words.forEach((word, index) => void file.writeUInt32LE(word, at + 4 * index));
  file.write('MZ');
  put(0x3c, 0x40);
  file.write('PE', 0x40);
  // The file header: x64, one section, and a DLL with an optional header of 240 bytes.
  put(0x44, 0x1_8664, 0, 0, 0, 0x2022_00f0);
  put(0x58, 0x20b);
  // Image base, alignments, versions, sizes and subsystem.
  put(
    0x70,
    0x8000_0000,
    1,
    SECTION_ADDRESS,
    HEADER_BYTES,
    6,
    0,
    6,
    0,
    2 * SECTION_ADDRESS,
    HEADER_BYTES,
    0,
    0x160_0002,
  );
  // Sixteen data directories, of which the first, the exports, fills the section.
  put(0xc4, 16, SECTION_ADDRESS, HEADER_BYTES);
  file.write('.edata', 0x148);
  put(0x150, HEADER_BYTES, SECTION_ADDRESS, HEADER_BYTES, HEADER_BYTES, 0, 0, 0, 0x4000_0040);

  const [nameAt, exportAt, targetAt] = [dllName, exportName, target].map((text, index) => {
    file.write(text, HEADER_BYTES + 0x40 * (index + 1));
    return SECTION_ADDRESS + 0x40 * (index + 1);
  });
  // The export directory, followed by its three tables of one entry each.
  put(
    HEADER_BYTES + 12,
    nameAt,
    1,
    1,
    1,
    SECTION_ADDRESS + 40,
    SECTION_ADDRESS + 44,
    SECTION_ADDRESS + 48,
    targetAt,
    exportAt,
    0,
  );
  return file;
}

/** libvips takes its random numbers from a library that every Windows has, but Wine 8 lacks. */
export function addMissingLibraries(prefix: string): void {
  const file = join(prefix, 'drive_c/windows/system32/bcryptprimitives.dll');
  if (!existsSync(file))
    writeFileSync(file, forwardingDll('bcryptprimitives.dll', 'ProcessPrng', 'advapi32.SystemFunction036'));
}
