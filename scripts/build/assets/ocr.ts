import { copyFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { BUILT_IN_PACKS } from '../../../src/vision/languages/catalogue.ts';
import { bundle } from '../bundling.ts';

/** Writes what reading the screen needs, and returns the files that went in. */
export async function writeOcrAssets(folder: string): Promise<string[]> {
  const core = fileURLToPath(import.meta.resolve('tesseract.js-core/tesseract-core-simd-lstm.wasm'));
  copyFileSync(core, `${folder}/tesseract-core.wasm`);
  copyFileSync('tessdata/eng.traineddata', `${folder}/eng.traineddata`);
  for (const name of BUILT_IN_PACKS)
    copyFileSync(`tessdata/${name}.traineddata.br`, `${folder}/${name}.traineddata.br`);
  writeFileSync(`${folder}/practice.gray`, await sharp('src/vision/practice.png').greyscale().raw().toBuffer());
  return bundle({ entryPoints: ['src/vision/ocr/worker.ts'], outfile: `${folder}/ocr-worker.cjs`, format: 'cjs' });
}
