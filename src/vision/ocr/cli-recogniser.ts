import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Language, parseHocr, type Recogniser, TESSERACT_VARIABLES } from './recogniser.ts';

const TIME_LIMIT_MS = 30_000;

/** Runs the `tesseract` program once for each batch, with the same packs as the built-in engine. */
export function createCliRecogniser(program: string, english: Uint8Array, languages: readonly Language[]): Recogniser {
  const variables = Object.entries({ ...TESSERACT_VARIABLES, tessedit_create_hocr: '1' }).flatMap(([name, value]) => [
    '-c',
    `${name}=${value}`,
  ]);
  const args = [
    'pages.txt',
    '-',
    '--tessdata-dir',
    '.',
    '-l',
    languages.map(({ name }) => name).join('+'),
    '--psm',
    TESSERACT_VARIABLES.tessedit_pageseg_mode,
    ...variables,
  ];
  return (images) => {
    const folder = mkdtempSync(join(tmpdir(), 'da-mcp-ocr-'));
    try {
      for (const { name, file } of languages) {
        const pack = join(folder, `${name}.traineddata`);
        if (file) copyFileSync(file, pack);
        else writeFileSync(pack, english);
      }
      const pages = images.map(({ width, height, data }, index) => {
        writeFileSync(join(folder, `${index}.pgm`), Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]));
        return `${index}.pgm\n`;
      });
      writeFileSync(join(folder, 'pages.txt'), pages.join(''));
      // Its own threads would only compete with the other workers.
      const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
      const hocr = execFileSync(program, args, {
        cwd: folder,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
        timeout: TIME_LIMIT_MS,
        maxBuffer: 2 ** 26,
        windowsHide: true,
      });
      const lines = parseHocr(hocr);
      if (lines.length !== images.length) throw new Error('it did not answer as Tesseract does');
      return lines;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
}
