// Decides which rows a run enters. Where that could enter one twice, it refuses.
import { UsageError } from '../../base/errors.ts';
import type { Entry, KeyedRow } from './journal.ts';

const MAX_NUMBERS_LISTED = 10;

export interface ResumeOptions {
  readonly resume?: boolean;
  readonly restart?: boolean;
  /** The numbers of rows to enter again, whatever became of them. */
  readonly redo?: readonly number[];
  /** The numbers of rows that the user has found to be entered. */
  readonly markDone?: readonly number[];
}

export interface Plan {
  /** Whether the earlier run's entries still count. */
  readonly isResumed: boolean;
  readonly toRun: readonly KeyedRow[];
  readonly toMarkDone: readonly KeyedRow[];
}

export function listRows(numbers: readonly number[]): string {
  const more = numbers.length > MAX_NUMBERS_LISTED ? ` and ${numbers.length - MAX_NUMBERS_LISTED} more` : '';
  return `row${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, MAX_NUMBERS_LISTED).join(', ')}${more}`;
}

export const mayBeEntered = (entry: Entry | undefined): boolean => entry !== undefined && entry.outcome !== 'failed';

export function planRun(rows: readonly KeyedRow[], entries: ReadonlyMap<string, Entry>, options: ResumeOptions): Plan {
  const { redo = [], markDone = [] } = options;
  const isResumed = options.resume === true || redo.length + markDone.length > 0;
  if (!isResumed) {
    const entered = rows.filter(({ key }) => mayBeEntered(entries.get(key)));
    const isFinished = rows.every(({ key }) => entries.get(key)?.outcome === 'done');
    if (options.restart || entered.length === 0 || isFinished) return { isResumed, toRun: rows, toMarkDone: [] };
    throw new UsageError(
      `An earlier run has already entered or begun ${entered.length} of these ${rows.length} rows. Add --resume to go on, or --restart to enter them all again.`,
    );
  }

  const unknown = [...redo, ...markDone].filter((number) => !rows.some((row) => row.number === number));
  if (unknown.length > 0) throw new UsageError(`The file has no data in ${listRows(unknown)}.`);
  const toMarkDone = rows.filter(({ number }) => markDone.includes(number));
  const open = rows.filter((row) => !mayBeEntered(entries.get(row.key)) && !toMarkDone.includes(row));
  const keys = new Set(rows.map(({ key }) => key));
  const missing = [...entries.values()].filter((entry) => mayBeEntered(entry) && !keys.has(entry.key));
  const isUnseen = open.some(({ key, number }) => !entries.has(key) && !redo.includes(number));
  // A finished row that was edited would pass for a new one.
  if (missing.length > 0 && isUnseen)
    throw new UsageError(
      `What was entered from ${listRows(missing.map(({ row }) => row))} is no longer in the file, so an edited row could be entered twice. ` +
        'Undo the change, or keep only the rows that are still to do and use --restart.',
    );
  const toRun = new Set([...open, ...rows.filter(({ number }) => redo.includes(number))]);
  return { isResumed, toRun: rows.filter((row) => toRun.has(row)), toMarkDone };
}
