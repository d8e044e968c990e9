import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseHocr, type Recogniser, TESSERACT_VARIABLES } from './recogniser.ts';

const TIME_LIMIT_MS = 30_000;

const VARIABLES = Object.entries({ ...TESSERACT_VARIABLES, tessedit_create_hocr: '1' }).flatMap(([name, value]) => [
  '-c',
  `${name}=${value}`,
]);

/** Runs the `tesseract` program once for each batch, with the same packs as the built-in engine. */
export function createCliRecogniser(program: string): Recogniser {
  return {
    id: 'cli',
    read(images, { name, source }) {
      const folder = mkdtempSync(join(tmpdir(), 'da-mcp-ocr-'));
      try {
        const pack = join(folder, `${name}.traineddata`);
        if (typeof source === 'string') copyFileSync(source, pack);
        else writeFileSync(pack, source);
        const pages = images.map(({ width, height, data }, index) => {
          writeFileSync(
            join(folder, `${index}.pgm`),
            Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]),
          );
          return `${index}.pgm\n`;
        });
        writeFileSync(join(folder, 'pages.txt'), pages.join(''));
        const mode = TESSERACT_VARIABLES.tessedit_pageseg_mode;
        const hocr = execFileSync(
          program,
          ['pages.txt', '-', '--tessdata-dir', '.', '-l', name, '--psm', mode, ...VARIABLES],
          {
            cwd: folder,
            // Its own threads would only compete with the other workers.
            env: { ...process.env, OMP_THREAD_LIMIT: '1' },
            encoding: 'utf8',
            stdio: 'pipe',
            timeout: TIME_LIMIT_MS,
            maxBuffer: 2 ** 26,
            windowsHide: true,
          },
        );
        const lines = parseHocr(hocr);
        if (lines.length !== images.length) throw new Error('it did not answer as Tesseract does');
        return lines;
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    },
  };
}
