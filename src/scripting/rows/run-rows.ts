// Runs a script for each row, and keeps the journal, the report and the pictures of failures in one folder.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UsageError } from '../../base/errors.ts';
import { tryLock } from '../../base/lock.ts';
import type { ScriptRunner } from '../script-runner.ts';
import { type Entry, Journal, type KeyedRow, withKeys } from './journal.ts';
import { listRows, mayBeEntered, planRun, type ResumeOptions } from './plan.ts';
import { Report } from './report.ts';
import type { Table } from './table.ts';

const MAX_LABEL_LENGTH = 40;
const JOURNAL_FILE = 'journal.jsonl';
const CUT_SHORT = 'The run ended during this row';

/** Progress goes to stderr, so that stdout holds only what the script logs. */
const say = (line: string): void => console.error(line);

function labelOf({ number, cells }: KeyedRow): string {
  const [first = ''] = Object.values(cells).filter(Boolean);
  return `row ${number} (${JSON.stringify(first.slice(0, MAX_LABEL_LENGTH))})`;
}

/** The folder is named after both files, so a corrected copy of either would pass for a job that has not begun. */
function requireNoRunBeside(folder: string, rows: readonly KeyedRow[]): void {
  const parent = dirname(folder);
  for (const name of readdirSync(parent).filter((each) => each.endsWith('.run'))) {
    const { entries } = new Journal(join(parent, name, JOURNAL_FILE));
    if (rows.some(({ key }) => mayBeEntered(entries.get(key))))
      throw new UsageError(
        `${folder} has no run to resume, but some of these rows were entered under another name. ` +
          `Add --output ${join(parent, name)} to go on with that run, or leave out --resume to enter them all.`,
      );
  }
}

class RowsRun {
  readonly #runner: ScriptRunner;
  readonly #folder: string;
  readonly #rows: readonly KeyedRow[];
  readonly #journal: Journal;
  readonly #report: Report;
  readonly #rowsWithNotes: number[] = [];

  constructor(runner: ScriptRunner, table: Table, folder: string) {
    this.#runner = runner;
    this.#folder = folder;
    this.#rows = withKeys(table.rows);
    this.#journal = new Journal(join(folder, JOURNAL_FILE));
    this.#report = new Report(join(folder, 'report.csv'), table.headings, say);
  }

  async run(options: ResumeOptions): Promise<boolean> {
    const { isResumed, toRun, toMarkDone } = planRun(this.#rows, this.#journal.entries, options);
    if (!isResumed) this.#journal.clear();
    else if (this.#journal.entries.size === 0) requireNoRunBeside(this.#folder, this.#rows);
    for (const { key, number } of toMarkDone)
      this.#journal.add({ key, row: number, outcome: 'done', message: 'Marked as done by --mark-done' });
    this.#rewriteReport(new Set(toRun));
    if (isResumed) say(`${this.#rowsThatAre('done').length} rows are done already.`);
    try {
      for (const [index, row] of toRun.entries()) {
        const goesOn = await this.#enter(row, `[${index + 1}/${toRun.length}]`);
        if (!goesOn) break;
      }
    } finally {
      this.#journal.close();
    }
    this.#rewriteReport();
    return this.#summarise();
  }

  async #enter(row: KeyedRow, progress: string): Promise<boolean> {
    const { key, number } = row;
    this.#journal.add({ key, row: number, outcome: 'unsure', message: CUT_SHORT });
    const { verdict: outcome, endsRun, notes, message: ending } = await this.#runner.run(row.cells);
    const message = [ending, ...notes].filter(Boolean).join(' ') || undefined;
    if (outcome === 'done' && notes.length > 0) this.#rowsWithNotes.push(number);
    let entry: Entry = { key, row: number, outcome, message };
    this.#journal.add(entry);
    const image = outcome !== 'done' && (await this.#runner.picture());
    if (image) {
      const picture = `row-${number}.${image.format}`;
      writeFileSync(join(this.#folder, picture), image.data, { mode: 0o600 });
      entry = { ...entry, picture };
      this.#journal.add(entry);
    }
    this.#report.add(row, entry);
    say(`${progress} ${labelOf(row)} ${outcome}${message ? `: ${message}` : ''}`);
    return !endsRun;
  }

  #rowsThatAre(outcome: Entry['outcome'] | undefined): KeyedRow[] {
    return this.#rows.filter(({ key }) => this.#journal.entries.get(key)?.outcome === outcome);
  }

  #rewriteReport(leftOut: ReadonlySet<KeyedRow> = new Set()): void {
    const outcomes = this.#rows.flatMap((row) => {
      const entry = this.#journal.entries.get(row.key);
      return entry && !leftOut.has(row) ? [[row, entry] as const] : [];
    });
    this.#report.replace(outcomes);
  }

  #summarise(): boolean {
    const done = this.#rowsThatAre('done').length;
    const failed = this.#rowsThatAre('failed').map(({ number }) => number);
    const left = this.#rowsThatAre(undefined).length;
    say(`${done} of ${this.#rows.length} rows are done. The report is ${this.#report.file}`);
    if (failed.length > 0) say(`Failed: ${listRows(failed)}. --resume tries those again.`);
    if (left > 0) say(`${left} rows were not started. --resume goes on with them.`);
    if (this.#rowsWithNotes.length > 0)
      say(`The report has notes on ${listRows(this.#rowsWithNotes)}, such as what could not be confirmed.`);
    for (const row of this.#rowsThatAre('unsure')) {
      const { message } = this.#journal.entries.get(row.key) ?? {};
      const cause =
        message === CUT_SHORT
          ? `A run ended while ${labelOf(row)} was under way`
          : `The outcome of ${labelOf(row)} is unsure (${message})`;
      say(
        `${cause}, so it is not repeated. Look whether it was entered, then add --mark-done ${row.number} or --redo ${row.number}.`,
      );
    }
    return done === this.#rows.length;
  }
}

/** True if every row is done at the end. */
export async function runRows(
  runner: ScriptRunner,
  table: Table,
  folder: string,
  options: ResumeOptions,
): Promise<boolean> {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UsageError(`The report has no place (${messageOf(error)}). Name a folder with --output.`);
  }
  const unlock = await tryLock(`run-${hash('sha256', realpathSync(folder)).slice(0, 32)}`);
  if (!unlock) throw new UsageError(`Another run is working on these rows, in ${folder}. Wait for it, or end it.`);
  try {
    say(`${table.rows.length} rows, with the columns of row ${table.headerNumber}: ${table.headings.join(', ')}`);
    return await new RowsRun(runner, table, folder).run(options);
  } finally {
    unlock();
  }
}
