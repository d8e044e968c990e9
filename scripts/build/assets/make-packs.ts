// Makes tessdata/*.traineddata.br from the packs of tessdata_fast 4.1.0. The results are committed; no build runs this.
// node scripts/build/assets/make-packs.ts FOLDER_WITH_THE_PACKS
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';
import { BUILT_IN_PACKS } from '../../../src/vision/languages/catalogue.ts';
import checksums from '../../../tessdata/checksums.json' with { type: 'json' };

/** Places in a pack's table of contents. The configuration only adds a second model, for vertical text. */
const CONFIGURATION = 0;
const WORD_LIST = 19;

/** A pack is a count, that many 64-bit offsets (-1 for a part that is absent), and then the parts. */
function without(pack: Buffer, dropped: readonly number[]): Buffer {
  const offsets = Array.from({ length: pack.readInt32LE(0) }, (_, at) => Number(pack.readBigInt64LE(4 + 8 * at)));
  const table = Buffer.from(pack.subarray(0, 4 + 8 * offsets.length));
  const parts = [table];
  for (const [at, start] of offsets.entries()) {
    const isKept = start >= 0 && !dropped.includes(at);
    table.writeBigInt64LE(BigInt(isKept ? Buffer.concat(parts).length : -1), 4 + 8 * at);
    if (isKept)
      parts.push(
        Buffer.from(
          pack.subarray(
            start,
            offsets.find((offset) => offset > start),
          ),
        ),
      );
  }
  return Buffer.concat(parts);
}

for (const name of BUILT_IN_PACKS) {
  const pack = readFileSync(`${process.argv[2]}/${name}.traineddata`);
  if (hash('sha256', pack) !== checksums[name]) throw new Error(`${name} is not that release's pack`);
  writeFileSync(`tessdata/${name}.traineddata.br`, brotliCompressSync(without(pack, [CONFIGURATION, WORD_LIST])));
}
