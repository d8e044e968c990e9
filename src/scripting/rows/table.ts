// Reads the file of `--rows`: CSV or TSV as spreadsheets and people save it. Every cell stays text.
import Papa from 'papaparse';
import { messageOf, quote, UsageError } from '../../base/errors.ts';
import { decodeText } from '../user-file.ts';

export interface Row {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: Readonly<Record<string, string>>;
}

export interface Table {
  readonly headings: readonly string[];
  readonly rows: readonly Row[];
  /** The number of the row that has the headings. */
  readonly headerNumber: number;
}

export interface TableOptions {
  readonly encoding?: string;
  readonly separator?: string;
  /** The number of the row that has the headings. */
  readonly header?: number;
}

interface Line {
  readonly number: number;
  readonly cells: readonly string[];
}

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_LINES = 200;
/** How the zip of .xlsx and .ods, and the older .xls, begin. */
const WORKBOOK_MARKS = ['504b0304', 'd0cf11e0'];

const TOTAL_LABEL = /^(grand |sub-?)?(totals?|totale|sum|summe|gesamt|totaal):?$/i;
const UNIT = /^(\p{Sc}|%|[([].*[)\]])$/u;

const filledCount = ({ cells }: Line): number => cells.filter((cell) => cell.trim() !== '').length;
const usedWidth = ({ cells }: Line): number => cells.findLastIndex((cell) => cell.trim() !== '') + 1;

function decode(bytes: Buffer, encoding: string | undefined): string {
  if (WORKBOOK_MARKS.includes(bytes.toString('hex', 0, 4)))
    throw new UsageError('it is a workbook. Save its sheet as "CSV UTF-8".');
  try {
    // A file that was edited on two systems has both kinds of line end, and DOS ends a file with Ctrl+Z.
    return decodeText(bytes, encoding).replace(/\r\n?/g, '\n').replace('\x1a', '');
  } catch (error) {
    throw new UsageError(`${messageOf(error)} Or name its encoding, as in --encoding windows-1252.`);
  }
}

function parse(text: string, delimiter: string, preview = 0): { lines: Line[]; brokenNumber?: number } {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview });
  const lines = data.map((cells, at) => ({ number: at + 1, cells })).filter((line) => filledCount(line) > 0);
  return { lines, brokenNumber: errors[0] && (errors[0].row ?? 0) + 1 };
}

/** The separator that splits the most lines into one number of cells. Decimal commas never split the headings too. */
function separatorOf(text: string): string {
  const scores = SEPARATORS.map((separator) => {
    const { lines, brokenNumber } = parse(text, separator, SAMPLE_LINES);
    const alike = [...Map.groupBy(lines, ({ cells }) => cells.length)].filter(([width]) => width > 1);
    return Math.max(0, ...alike.map(([, same]) => same.length)) - (brokenNumber ? 0.5 : 0);
  });
  const best = Math.max(...scores);
  return best > 0 ? SEPARATORS[scores.indexOf(best)] : ',';
}

/** Titles and notes above the headings fill fewer cells than they do, or have an empty row below them. */
function headerOf(lines: readonly Line[], givenNumber: number | undefined): Line | undefined {
  if (givenNumber) return lines.find(({ number }) => number === givenNumber);
  const sample = lines.slice(0, SAMPLE_LINES);
  const most = Math.max(...sample.map(filledCount));
  const isHeader = (line: Line, at: number): boolean => {
    const count = filledCount(line);
    const next = sample.slice(at + 1).find((other) => filledCount(other) > count);
    const isSetApart = next !== undefined && next.number - line.number > sample.indexOf(next) - at;
    const isAllAbove = isSetApart && sample.indexOf(next) - at <= 3;
    return count === most || (count > 1 && count > most / 2 && !isAllAbove);
  };
  return sample.find(isHeader) ?? lines[0];
}

function headingsOf(header: Line): string[] {
  const headings = header.cells.map((cell) => cell.replace(/\s+/g, ' ').trim().normalize('NFC'));
  const twice = headings.find((heading, at) => heading !== '' && headings.indexOf(heading) < at);
  if (twice) throw new UsageError(`row ${header.number} has the heading ${quote(twice)} twice. Rename one.`);
  return headings;
}

function rowOf(line: Line, header: Line, headings: readonly string[]): Row {
  const { number, cells } = line;
  const counts = `row ${number} has ${cells.length} cell${cells.length > 1 ? 's' : ''}, but the headings in row ${header.number} have ${headings.length}`;
  if (usedWidth(line) > headings.length)
    throw new UsageError(
      `${counts}. Put quotes around a cell that holds the separator, or name the headings' row with --header.`,
    );
  if (cells.length < usedWidth(header))
    throw new UsageError(`${counts}. Add the missing separators, or delete the row if it is a note.`);
  const named = headings.map((heading, at) => [heading, cells[at]]).filter(([heading]) => heading !== '');
  return { number, cells: Object.fromEntries(named) };
}

/** A sheet may have units below its headings and sums at its end, and neither must be entered as a row. */
function requireOnlyData(rows: readonly Row[]): void {
  const [first, last] = [rows[0], rows[rows.length - 1]].map(({ number, cells }) => {
    const filled = Object.values(cells)
      .map((cell) => cell.trim())
      .filter(Boolean);
    return { number, filled, hasGaps: filled.length < Object.keys(cells).length };
  });
  const refuse = (number: number, what: string): never => {
    throw new UsageError(
      `row ${number} seems to hold ${what}. Delete it or, if it is data, move it among the other rows.`,
    );
  };
  if (first.hasGaps && first.filled.every((cell) => UNIT.test(cell))) refuse(first.number, 'units');
  if (TOTAL_LABEL.test(last.filled[0]) && (last.hasGaps || last.filled.slice(1).every((cell) => !/\p{L}/u.test(cell))))
    refuse(last.number, 'totals');
}

/** Where a space follows every separator among the headings, it is the file's layout and no part of a value. */
function withoutPadding(text: string, separator: string, headerNumber: number | undefined): string {
  const { lines } = parse(text, separator, Math.max(SAMPLE_LINES, headerNumber ?? 0));
  const [, ...later] = headerOf(lines, headerNumber)?.cells ?? [];
  if (later.length === 0 || !later.every((cell) => cell.startsWith(' '))) return text;
  // The parser takes a quote as one only at the very start of a cell.
  const mark = separator.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');
  return text.replace(new RegExp(`(^|${mark}) *("[^"]*(?:""[^"]*)*"|[^${mark}\n]*)`, 'gm'), '$1$2');
}

/** Fails with a `UsageError` whose message follows "FILE cannot be used: ". */
export function readTable(bytes: Buffer, options: TableOptions = {}): Table {
  const whole = decode(bytes, options.encoding);
  // Excel obeys such a first line, and does not show it.
  const [hint = '', hinted] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const separator = options.separator ?? hinted ?? separatorOf(text);
  const { lines, brokenNumber } = parse(withoutPadding(text, separator, options.header), separator);
  if (brokenNumber)
    throw new UsageError(`row ${brokenNumber} has a quote that is not closed. Within quotes, write a quote twice.`);
  if (lines.length === 0) throw new UsageError('it is empty.');
  const header = headerOf(lines, options.header);
  if (!header) throw new UsageError(`row ${options.header} is empty, so it has no headings.`);
  const headings = headingsOf(header);
  const rows = lines
    .filter(({ number, cells }) => number > header.number && cells.join('\0') !== header.cells.join('\0'))
    .map((line) => rowOf(line, header, headings))
    .filter(({ cells }) => Object.values(cells).some((cell) => cell.trim() !== ''));
  if (rows.length === 0) throw new UsageError(`it has no rows below the headings in row ${header.number}.`);
  requireOnlyData(rows);
  return { headings: headings.filter(Boolean), rows, headerNumber: header.number };
}
