import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { messageOf } from '../../base/errors.ts';
import { type ConfigFormat, isTable, lineEndOf, type Table, withValue } from './formats.ts';

/** A table under a header of its own, with the tables inside it on one line each. */
function section(text: string, path: readonly string[], table: Table): string {
  const body = stringify(table, { inlineTableStart: 0, trailingNewline: 1, newLine: '\n' });
  return `${text === '' ? '' : '\n'}[${path.join('.')}]\n${body}`.replaceAll('\n', lineEndOf(text));
}

/** A file that does not end its last line stays that way. */
function appendix(text: string, path: readonly string[], table: Table): string {
  const added = section(text, path, table);
  return /[^\r\n]$/.test(text) ? lineEndOf(text) + added.trimEnd() : added;
}

const valueAt = (data: unknown, path: readonly string[]): unknown =>
  path.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), data);

function parses(text: string): boolean {
  try {
    return isTable(parse(text));
  } catch {
    return false;
  }
}

export const TOML_FORMAT: ConfigFormat = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      const { line } = error as { line?: number };
      throw new Error(`line ${line ?? '?'}: ${messageOf(error).trim().split('\n').at(-1)}`);
    }
  },

  set(text, path, value) {
    const data = parse(text);
    const old = valueAt(data, path);
    // The library's patches move blank lines about, so a whole entry is added and taken away as plain text where it can be.
    if (old === undefined && isTable(value) && path.length === 2 && parses(text + appendix(text, path, value)))
      return text + appendix(text, path, value);
    const header = text.lastIndexOf(`[${path.join('.')}]`);
    if (value === undefined && isTable(old) && header >= 0) {
      const rests = [0, 1, 2].map((breaks) => text.slice(0, Math.max(0, header - breaks * lineEndOf(text).length)));
      const rest = rests.find((candidate) => candidate + appendix(candidate, path, old) === text);
      if (rest !== undefined) return rest;
    }
    return patch(text, withValue(data, path, value));
  },
};
