// What has become of each row, kept on disk so that a run can go on after it was killed.
import { hash } from 'node:crypto';
import { closeSync, existsSync, fdatasyncSync, openSync, readFileSync, rmSync, truncateSync, writeSync } from 'node:fs';
import * as z from 'zod';
import { UsageError } from '../../base/errors.ts';
import type { Row } from './table.ts';

const HEADER = JSON.stringify({ format: 'da-mcp-run', version: 1 });

const entrySchema = z.object({
  key: z.string(),
  row: z.number(),
  /** A row is `unsure` from just before its script starts until its outcome is known. */
  outcome: z.enum(['unsure', 'done', 'failed']),
  message: z.string().optional(),
  picture: z.string().optional(),
});

export type Entry = z.output<typeof entrySchema>;

export interface KeyedRow extends Row {
  readonly key: string;
}

/** A row is known by its content, so sorting the file, adding rows or correcting a failed one confuses nothing. */
export function withKeys(rows: readonly Row[]): KeyedRow[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const content = Object.entries(row.cells).filter(([, cell]) => cell !== '');
    const sorted = JSON.stringify(content.sort(([a], [b]) => (a < b ? -1 : 1)));
    const digest = hash('sha256', sorted).slice(0, 24);
    counts.set(digest, (counts.get(digest) ?? 0) + 1);
    return { ...row, key: `${digest}-${counts.get(digest)}` };
  });
}

export class Journal {
  /** The latest entry of each row, by its key. */
  readonly entries = new Map<string, Entry>();
  readonly #file: string;
  #descriptor: number | undefined;
  /** A power cut can leave half a line after this, whose row was then never started, or is still listed as unsure. */
  #wholeLength = 0;

  constructor(file: string) {
    this.#file = file;
    if (existsSync(file)) this.#load();
  }

  /** Only `unsure` is waited for until it is on the disk. A power cut that loses an outcome leaves its row unsure. */
  add(entry: Entry): void {
    if (this.#descriptor === undefined && existsSync(this.#file)) truncateSync(this.#file, this.#wholeLength);
    this.#descriptor ??= openSync(this.#file, 'a', 0o600);
    const opening = this.#wholeLength > 0 ? '' : `${HEADER}\n`;
    this.#wholeLength += writeSync(this.#descriptor, `${opening}${JSON.stringify(entry)}\n`);
    if (entry.outcome === 'unsure') fdatasyncSync(this.#descriptor);
    this.entries.set(entry.key, entry);
  }

  clear(): void {
    this.close();
    rmSync(this.#file, { force: true });
    this.entries.clear();
    this.#wholeLength = 0;
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #load(): void {
    const bytes = readFileSync(this.#file);
    this.#wholeLength = bytes.lastIndexOf('\n') + 1;
    const [header = HEADER, ...lines] = bytes.toString('utf8', 0, this.#wholeLength).split('\n').slice(0, -1);
    try {
      if (header !== HEADER) throw new Error('The format is unknown.');
      for (const entry of lines.map((line) => entrySchema.parse(JSON.parse(line)))) this.entries.set(entry.key, entry);
    } catch {
      throw new UsageError(`${this.#file} is damaged or from a newer da-mcp. Delete it to run every row again.`);
    }
  }
}
