import { isRecord } from '../../base/json.ts';

export type Table = Record<string, unknown>;

export interface ConfigFormat {
  /** Throws an error that names the line. */
  parse(text: string): unknown;
  /** The text with one value changed or, if that is undefined, removed. Everything else stays as it is written. */
  set(text: string, path: readonly string[], value: unknown): string;
}

export const lineEndOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';

/** A copy of the data with one value changed or removed. */
export function withValue(data: unknown, [key, ...deeper]: readonly string[], value: unknown): Table {
  const table = { ...(isRecord(data) ? data : {}) };
  table[key] = deeper.length > 0 ? withValue(table[key], deeper, value) : value;
  if (table[key] === undefined) delete table[key];
  return table;
}
