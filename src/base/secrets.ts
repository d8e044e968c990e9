import { unescape as unescapeUrl } from 'node:querystring';
import { DaError, quote } from './errors.ts';

const PREFIX = 'DA_MCP_SECRET_';
/** A narrow field, a cut text or a slip of OCR leaves only pieces of a secret. These are looked for. */
const PIECE = 6;
/** A shorter piece that is one plain word, such as "password", is more likely a label. */
const LONGEST_WORD = 9;
const LOOK_ALIKES: Partial<Record<string, string>> = {
  1: 'l',
  i: 'l',
  '|': 'l',
  '!': 'l',
  0: 'o',
  5: 's',
  8: 'b',
  2: 'z',
};
/** An escape, a character as a URL spells it, or any other. */
const SPELLING = /\\+[nrt]?|%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|./gisu;

const isSecretName = (name: string): boolean => name.toUpperCase().startsWith(PREFIX);

export function withoutSecrets(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !isSecretName(name)));
}

interface Letter {
  readonly plain: string;
  readonly start: number;
  readonly end: number;
}

/** Without spacing, case, quoting and the differences that OCR cannot see. */
function lettersOf(text: string): Letter[] {
  return Array.from(text.matchAll(SPELLING)).flatMap(({ 0: spelling, index: start }) => {
    const character = (/^%../.test(spelling) ? unescapeUrl(spelling) : spelling).toLowerCase();
    return /^[\s\\]/.test(character)
      ? []
      : { plain: LOOK_ALIKES[character] ?? character, start, end: start + spelling.length };
  });
}

function maskerOf(name: string, value: string): (text: string) => string {
  const secret = lettersOf(value).map(({ plain }) => plain);
  const size = Math.min(PIECE, secret.length);
  if (size === 0) return (text) => text;
  const offsets = new Map(
    secret.slice(size - 1).map((_, offset) => [secret.slice(offset, offset + size).join(''), offset]),
  );
  return (text) => {
    const letters = lettersOf(text);
    const plain = letters.map((letter) => letter.plain);
    const offsetAt = (at: number): number | undefined => offsets.get(plain.slice(at, at + size).join(''));
    const joins = (at: number): boolean =>
      letters[at]?.start === letters[at - 1]?.end && plain[at] !== '"' && plain[at - 1] !== '"';
    let [masked, done] = ['', 0];
    for (let first = 0; first + size <= letters.length; first++) {
      const offset = offsetAt(first);
      if (offset === undefined) continue;
      let end = first + size;
      while (offsetAt(end - size + 1) !== undefined && end < letters.length) end++;
      const found = text.slice(letters[first].start, letters[end - 1].end);
      const isWord = end - first < secret.length && found.length <= LONGEST_WORD && /^\p{L}\p{Ll}*$/u.test(found);
      const isInWord = size < 4 && /\w/.test(text.charAt(letters[first].start - 1) + text.charAt(letters[end - 1].end));
      if (isWord || isInWord) continue;
      // What adjoins a piece, as far as the secret could reach, is the rest of it misread.
      let start = first;
      while (first - start < offset && joins(start) && letters[start - 1].start >= done) start--;
      while (end - first + offset < secret.length && joins(end)) end++;
      const gap = text.slice(done, letters[start].start);
      masked += done > 0 && gap === '' ? '' : `${gap}[secret ${name}]`;
      [done, first] = [letters[end - 1].end, end - 1];
    }
    return masked + text.slice(done);
  };
}

/** The values of the DA_MCP_SECRET_ variables, which can be typed but never read. */
export class Secrets {
  readonly #values: ReadonlyMap<string, string>;
  readonly #maskers: readonly ((text: string) => string)[];

  constructor(environment: NodeJS.ProcessEnv) {
    const entries = Object.entries(environment).flatMap(([variable, value]) =>
      isSecretName(variable) && value?.trim() ? [[variable.slice(PREFIX.length).toUpperCase(), value] as const] : [],
    );
    this.#values = new Map(entries);
    // One secret may be part of another.
    this.#maskers = entries.sort((a, b) => b[1].length - a[1].length).map(([name, value]) => maskerOf(name, value));
  }

  /** `window` is where it is about to be typed, once that is known. */
  valueOf(name: string, _window?: { readonly app: string; readonly title: string }): string {
    const value = this.#values.get(name.toUpperCase().replace(PREFIX, ''));
    if (value !== undefined) return value;
    throw new DaError(
      'NOT_FOUND',
      `there is no secret ${quote(name)}; the secrets are: ${[...this.#values.keys()].join(', ') || 'none'}`,
      `Ask the user to set ${PREFIX}<NAME> in the server's environment.`,
    );
  }

  /** Masks every string in plain data. */
  mask<T>(value: T): T {
    if (this.#maskers.length === 0 || typeof value !== 'object' || value === null) {
      return typeof value === 'string'
        ? (this.#maskers.reduce<string>((text, masker) => masker(text), value) as T)
        : value;
    }
    if (ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map((member) => this.mask(member)) as T;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.mask(member)])) as T;
  }
}
