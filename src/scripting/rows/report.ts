// The outcome of each row, as a CSV file for people.
import { appendFileSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { messageOf } from '../../base/errors.ts';
import type { Entry } from './journal.ts';
import type { Row } from './table.ts';

const BYTE_ORDER_MARK = '\uFEFF';
/** What a spreadsheet would run as a formula, or turn into a number that has lost its zeros or its last digits. */
const NEEDS_APOSTROPHE = /^\s*[=+\-@]|^[\t\r]|^0\d+$|^\d{12,}$|^\d+e\d+$/i;

export const csvLine = (cells: readonly unknown[]): string =>
  `${Papa.unparse([cells], { escapeFormulae: NEEDS_APOSTROPHE })}\r\n`;

export class Report {
  readonly file: string;
  readonly #headings: readonly string[];
  readonly #warn: (message: string) => void;

  constructor(file: string, headings: readonly string[], warn: (message: string) => void) {
    this.file = file;
    this.#headings = headings;
    this.#warn = warn;
  }

  replace(outcomes: readonly (readonly [Row, Entry])[]): void {
    const header = csvLine(['Row', 'Outcome', 'Message', 'Picture', ...this.#headings]);
    const lines = outcomes.map(([row, entry]) => this.#line(row, entry));
    this.#write(() => writeFileSync(this.file, BYTE_ORDER_MARK + header + lines.join(''), { mode: 0o600 }));
  }

  add(row: Row, entry: Entry): void {
    this.#write(() => appendFileSync(this.file, this.#line(row, entry)));
  }

  #line({ number, cells }: Row, { outcome, message = '', picture = '' }: Entry): string {
    return csvLine([number, outcome, message, picture, ...this.#headings.map((heading) => cells[heading])]);
  }

  /** Excel locks a file that it shows. That must not end the run, and the report is written anew at the end. */
  #write(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#warn(`The report could not be written: ${messageOf(error)}`);
    }
  }
}
