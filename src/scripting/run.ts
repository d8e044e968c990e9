// `da-mcp run`.
import { basename, parse } from 'node:path';
import type { ReadAsset } from '../base/assets.ts';
import { UsageError } from '../base/errors.ts';
import { createLog } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import { closeBeforeExit } from '../cli/shutdown.ts';
import { MAX_SCRIPT_LENGTH } from '../tools/script/list.ts';
import type { ResumeOptions } from './rows/plan.ts';
import { runRows } from './rows/run-rows.ts';
import { readTable, type TableOptions } from './rows/table.ts';
import { ScriptRunner } from './script-runner.ts';
import { decodeText, readUserFile } from './user-file.ts';

const MAX_ROWS_BYTES = 50 * 2 ** 20;

export interface RunOptions extends ResumeOptions, TableOptions {
  readonly rows?: string;
  readonly output?: string;
}

async function runOnce(runner: ScriptRunner): Promise<boolean> {
  const { verdict, message, notes } = await runner.run();
  for (const note of notes) console.error(note);
  if (message) (verdict === 'done' ? console.log : console.error)(message);
  return verdict === 'done';
}

export async function run(
  file: string,
  options: RunOptions,
  settings: Settings,
  readAsset: ReadAsset,
): Promise<number> {
  const { rows, output, resume, restart, redo, markDone } = options;
  if (rows === undefined && (resume ?? restart ?? redo ?? markDone ?? output) !== undefined)
    throw new UsageError('--resume, --restart, --redo, --mark-done and --output need --rows.');
  // The first line of an executable script is no part of a function's body.
  const code = readUserFile(file, MAX_SCRIPT_LENGTH, decodeText).replace(/^#!/, '//');
  const table =
    rows === undefined ? undefined : readUserFile(rows, MAX_ROWS_BYTES, (bytes) => readTable(bytes, options));

  const log = createLog(settings.log, settings.logFormat);
  const runner = new ScriptRunner(basename(file), code, settings, readAsset, log);
  closeBeforeExit(runner.pipeline, log);
  try {
    const folder = output ?? `${rows}.${parse(file).name}.run`;
    const isDone = await (table ? runRows(runner, table, folder, options) : runOnce(runner));
    // A private desktop ends with the run, so its programs get the time to finish what the last key began.
    if (settings.headless) await runner.pipeline.call('da_wait_for_idle', {}).catch(() => undefined);
    return isDone ? 0 : 1;
  } finally {
    await runner.pipeline.close();
  }
}
