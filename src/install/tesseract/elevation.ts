import { mkdtempSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Win } from '../../engines/windows/constants.ts';
import { shellExecute, waitForExit } from '../../engines/windows/shell.ts';
import type { Win32 } from '../../engines/windows/win32.ts';
import { ownCommand } from '../self.ts';

export function canWriteProgramFiles(): boolean {
  try {
    rmdirSync(mkdtempSync(join(String(process.env.ProgramFiles), 'da-mcp-')));
    return true;
  } catch {
    return false;
  }
}

/** Runs this program again through UAC. An elevated process cannot share our console, so it reports through a file. */
export async function runElevated(
  api: Win32,
  argsFor: (reportFile: string) => string[],
): Promise<{ exitCode: number; output: string }> {
  const folder = mkdtempSync(join(tmpdir(), 'da-mcp-elevated-'));
  const report = join(folder, 'output.txt');
  try {
    writeFileSync(report, '');
    const [file, ...args] = [...ownCommand(), ...argsFor(report)];
    const started = shellExecute(api, { file, args, isElevated: true });
    if ('error' in started) {
      const cause =
        started.error === Win.ERROR_CANCELLED
          ? 'The request for administrator rights was declined'
          : `Windows could not ask for administrator rights (error ${started.error})`;
      throw new Error(`${cause}, so nothing was installed. The built-in engine works without Tesseract.`);
    }
    const exitCode = Number(await waitForExit(api, started.process, () => true));
    return { exitCode, output: readFileSync(report, 'utf8') };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
