import { openSync, writeSync } from 'node:fs';
import { messageOf } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { runInView, shown } from '../install/commands.ts';
import { findTesseract } from '../install/tesseract/locate.ts';
import { installCommands } from '../install/tesseract/managers.ts';
import { installPacks } from '../install/tesseract/packs.ts';
import { withTransfer } from './terminal.ts';

export interface TesseractOptions {
  readonly lang?: string;
  readonly dryRun?: boolean;
  /** Given to the elevated run, which writes its output there. */
  readonly reportTo?: string;
}

const WHAT_IT_ADDS =
  'It adds a second OCR engine and its language packs; the built-in engine stays the default. To select it, set DA_MCP_OCR_BACKEND=cli.';

function runAll(commands: readonly string[][], fd?: number): number {
  for (const command of commands) {
    const exitCode = runInView(command, { fd });
    if (exitCode !== 0) return exitCode;
  }
  return 0;
}

function runAsElevated(reportFile: string): number {
  const fd = openSync(reportFile, 'r+');
  try {
    return runAll(installCommands(), fd);
  } catch (error) {
    writeSync(fd, messageOf(error));
    return 1;
  }
}

async function runWithRights(commands: readonly string[][]): Promise<number> {
  if (process.platform !== 'win32') return runAll(commands);
  const { canWriteProgramFiles, runElevated } = await import('../install/tesseract/elevation.ts');
  if (canWriteProgramFiles()) return runAll(commands);
  console.log('This needs administrator rights, so Windows will ask for them.');
  const { loadWin32 } = await import('../engines/windows/win32.ts');
  const { exitCode, output } = await runElevated(loadWin32(), (report) => ['install-tesseract', '--report-to', report]);
  console.log(output.trimEnd());
  return exitCode;
}

export async function installTesseract(
  { lang, dryRun = false, reportTo }: TesseractOptions,
  settings: Settings,
): Promise<number> {
  if (reportTo) return runAsElevated(reportTo);
  if (lang) {
    await withTransfer(settings, (transfer) => installPacks(lang, settings, dryRun, transfer, console.log));
    if (!dryRun) console.log(`Both OCR engines can now read it: pass lang "${lang}" to the text tools.`);
    return 0;
  }
  if (!(await findTesseract(settings))) {
    const commands = installCommands();
    console.log(`${dryRun ? 'Would run' : 'Running'}:\n${commands.map((command) => `  ${shown(command)}`).join('\n')}`);
    if (dryRun) return 0;
    const exitCode = await runWithRights(commands);
    if (exitCode !== 0) {
      console.error(`The installation failed with exit code ${exitCode}.`);
      return exitCode;
    }
  }
  const program = await findTesseract(settings);
  if (!program)
    throw new Error(
      'The package manager has finished, but tesseract cannot be found. Name it in DA_MCP_TESSERACT_BIN.',
    );
  console.log(`Tesseract is installed at ${program}.\n${WHAT_IT_ADDS}`);
  return 0;
}
