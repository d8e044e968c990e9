import { isDeepStrictEqual } from 'node:util';
import { parse, patch, stringify } from '@decimalturn/toml-patch';
import { messageOf } from '../../base/errors.ts';
import { isRecord } from '../../base/json.ts';
import { type ConfigFormat, lineEndOf, type Table, withValue } from './formats.ts';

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
  path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), data);

function parses(text: string): boolean {
  try {
    return isRecord(parse(text));
  } catch {
    return false;
  }
}

/** The text before a table, that table with those inside it, and the rest, which keeps the comments that lead up to it. */
function splitAround(text: string, path: readonly string[]): [string, string, string] {
  const headers = [...text.matchAll(/^[ \t]*\[+([^\]\n]+)\]/gm)];
  const isOwn = ([, name]: RegExpExecArray): boolean =>
    `${name.replace(/["'\s]/g, '')}.`.startsWith(`${path.join('.')}.`);
  const start = headers.find(isOwn)?.index ?? text.length;
  const next = headers.find((header) => header.index > start && !isOwn(header))?.index ?? text.length;
  const lines = text.slice(start, next).split(/(?<=\n)/);
  const own = lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join('');
  return [text.slice(0, start), own, text.slice(start + own.length)];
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

  // The library's patches tidy white space and line ends all over a file, so they get only the entry's own tables where they can.
  set(text, path, value) {
    const data = parse(text);
    const entryPath = path.slice(0, 2);
    const entry = valueAt(data, entryPath);
    if (entry === undefined && isRecord(value) && parses(text + appendix(text, path, value)))
      return text + appendix(text, path, value);
    const [before, own, after] = splitAround(text, entryPath);
    const isApart = parses(own) && isDeepStrictEqual(valueAt(parse(own), entryPath), entry);
    if (!isApart) return patch(text, withValue(data, path, value));
    if (value !== undefined || path.length > 2) return before + patch(own, withValue(parse(own), path, value)) + after;
    return before.replace(own.endsWith('\n') ? /(?<=\n)\r?\n$/ : /(\r?\n){1,2}$/, '') + after;
  },
};
