// A spreadsheet says that it has a million rows, and does not tell how many are in use, so that is found by sampling.
import type { Control } from '../../../desktop/accessibility.ts';
import type { Accessible } from './accessible.ts';
import type { Node } from './node.ts';
import { range } from './ranges.ts';
import { AtRole } from './vocabulary.ts';

const COLUMNS_AT_ONCE = 8;
const SAMPLE_ROWS = 24;
/** Each sampled row lies this many times as far down as the last. */
const SAMPLE_GROWTH = 1.6;
const SAMPLES_AT_ONCE = 8;
const MAX_EMPTY_SAMPLES = 5;

export const isSheet = ({ role, parent }: Node): boolean =>
  role === AtRole.table && parent?.role === AtRole.documentSpreadsheet;

/** The cell that an address such as `B12` stands for. */
export function cellWithAddress(text: string): Control['cell'] {
  const [, letters, digits] = /^([a-z]{1,3})([1-9]\d{0,6})$/i.exec(text.trim()) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

export async function isFilled(cell: Accessible | undefined): Promise<boolean> {
  return Boolean(await cell?.property<number>('Text.CharacterCount'));
}

async function anyFilled(sheet: Accessible, rows: readonly number[], columns: readonly number[]): Promise<boolean> {
  const cells = rows.flatMap((row) => columns.map((column) => sheet.cellAt(row, column).then(isFilled)));
  return (await Promise.all(cells)).includes(true);
}

/** Judged by the first columns. A few rows that stand far below the rest can be missed. */
export async function usedRows(sheet: Accessible, rowCount: number): Promise<number> {
  const columns = range(0, COLUMNS_AT_ONCE);
  const samples: number[] = [];
  for (let row = 0; row < rowCount; row = Math.floor(row * SAMPLE_GROWTH) + 1) samples.push(row);
  let last = -1;
  // Making a cell is slow, so the sampling ends once several samples in a run are empty.
  for (let first = 0; first < samples.length && first - last <= MAX_EMPTY_SAMPLES; first += SAMPLES_AT_ONCE) {
    const rows = samples.slice(first, first + SAMPLES_AT_ONCE);
    const found = (await Promise.all(rows.map((row) => anyFilled(sheet, [row], columns)))).lastIndexOf(true);
    if (found >= 0) last = first + found;
  }
  if (last < 0) return 0;
  let filled = samples[last];
  let empty = samples[last + 1] ?? rowCount;
  while (empty - filled > 1) {
    const middle = (filled + empty) >> 1;
    // Two rows are asked, so that one blank line between two blocks does not pass for the end.
    if (await anyFilled(sheet, range(middle, Math.min(middle + 2, empty)), columns)) filled = middle;
    else empty = middle;
  }
  return filled + 1;
}

/** Judged by the first rows and by some spread over the rest. It ends at the first two blocks of empty columns. */
export async function usedColumns(sheet: Accessible, rows: number, columnCount: number): Promise<number> {
  const spread = range(1, SAMPLE_ROWS + 1).map((step) => Math.max(0, Math.ceil((rows * step) / SAMPLE_ROWS) - 1));
  const samples = [...new Set([...range(0, SAMPLE_ROWS / 2), ...spread])];
  let used = 0;
  for (let first = 0; first < Math.min(columnCount, used + 2 * COLUMNS_AT_ONCE); first += COLUMNS_AT_ONCE) {
    const columns = range(first, Math.min(columnCount, first + COLUMNS_AT_ONCE));
    const last = (await Promise.all(columns.map((column) => anyFilled(sheet, samples, [column])))).lastIndexOf(true);
    if (last >= 0) used = first + last + 1;
  }
  return used;
}
