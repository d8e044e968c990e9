// Finds one secret in text that is exact, such as a file, a title or a field's value.

export interface Span {
  readonly start: number;
  readonly end: number;
  /** The secret's name. */
  readonly name: string;
}

/** A shorter secret, such as a PIN, counts only as a whole word, since it also occurs inside others by chance. */
const MIN_LENGTH_INSIDE_WORDS = 6;
/** A secret this long is also found regrouped or in capitals, as programs show card numbers and licence keys. */
export const MIN_LENGTH_REFORMATTED = 8;
/** A piece shorter than this tells little, and is often some other text. */
export const MIN_PIECE_LENGTH = 6;
/** A long secret, such as a key file, is looked for in stretches, which keeps each pattern small. */
const MAX_STRETCH_LENGTH = 64;
const MAX_WORD_LENGTH = 9;

const SEPARATOR = String.raw`(?:[\s+-]|\\{1,4}[nrt]|%(?:20|0[aAdD9]|2[dD]))`;
const ENTITIES: Partial<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;|&#39;',
};

/** A word such as "password" is more likely a label than a piece of a secret. */
export const isPlainWord = (text: string): boolean => text.length <= MAX_WORD_LENGTH && /^\p{L}\p{Ll}*$/u.test(text);

/** Leaves out what programs add or change when they show a value. */
const compact = (text: string): string => text.replace(/[\s-]+/g, '').toLowerCase();

/** A pattern for a character as itself, and as JSON, a URL, XML or a shell would write it. */
function spellingsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  if (/\s/.test(character)) return SEPARATOR;
  const hex = (code: number, digits: number): string =>
    code
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const literal = String.raw`\\{0,3}\u{${character.codePointAt(0)?.toString(16)}}`;
  const inUrl = [...Buffer.from(character)].map((byte) => `%${hex(byte, 2)}`).join('');
  const escaped = character
    .split('')
    .map((unit) => String.raw`\\{1,2}u${hex(unit.charCodeAt(0), 4)}`)
    .join('');
  return `(?:${[ENTITIES[character] ?? [], inUrl, escaped, literal].flat().join('|')})`;
}

export function inStretches<T>(items: readonly T[]): T[][] {
  const count = Math.ceil(items.length / MAX_STRETCH_LENGTH);
  const edge = (index: number): number => Math.round((items.length * index) / count);
  return Array.from({ length: count }, (_, index) => items.slice(edge(index), edge(index + 1)));
}

function patternsOf(value: string): RegExp[] {
  if (compact(value).length < MIN_LENGTH_REFORMATTED) {
    const whole = [...value].map(spellingsOf).join('');
    const isShort = value.length < MIN_LENGTH_INSIDE_WORDS;
    return [new RegExp(isShort ? String.raw`(?<![\p{L}\p{N}])(?:${whole}){1,4}(?![\p{L}\p{N}])` : whole, 'gu')];
  }
  const characters = Array.from(value.matchAll(/(.)((?:[\s-]+(?=.))?)/gsu), ([, character, gap]) => ({
    spellings: spellingsOf(character),
    gap: `${SEPARATOR}{0,${2 * gap.length + 3}}`,
  }));
  return inStretches(characters).map((stretch) => {
    const parts = stretch.flatMap(({ spellings, gap }) => [spellings, gap]).slice(0, -1);
    return new RegExp(parts.join(''), isPlainWord(value) ? 'gu' : 'giu');
  });
}

export class Secret {
  readonly name: string;
  readonly value: string;
  #patterns: RegExp[] | undefined;

  constructor(name: string, value: string) {
    this.name = name;
    this.value = value;
  }

  /** Where the secret occurs in a text. The spans are in no order, and may overlap. */
  find(text: string): Span[] {
    this.#patterns ??= patternsOf(this.value.trim());
    const spans = this.#findCut(text);
    for (const pattern of this.#patterns) {
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        spans.push(this.#span(match.index, match[0].length));
        // A secret that repeats itself may start again inside this match. The step must not split a character.
        pattern.lastIndex = match.index + [...match[0]][0].length;
      }
    }
    return spans;
  }

  /** Finds its beginning before an ellipsis, and its end after one. */
  #findCut(text: string): Span[] {
    return Array.from(text.matchAll(/…|\.{3,}/g)).flatMap(({ 0: ellipsis, index }) => {
      const after = index + ellipsis.length;
      const spans: Span[] = [];
      for (const spelling of [this.value, JSON.stringify(this.value).slice(1, -1)]) {
        for (let length = MIN_PIECE_LENGTH; length <= Math.min(spelling.length, MAX_STRETCH_LENGTH); length++) {
          const head = spelling.slice(0, length);
          const tail = spelling.slice(-length);
          if (text.endsWith(head, index) && !isPlainWord(head)) spans.push(this.#span(index - length, length));
          if (text.startsWith(tail, after) && !isPlainWord(tail)) spans.push(this.#span(after, length));
        }
      }
      return spans;
    });
  }

  #span(start: number, length: number): Span {
    return { start, end: start + length, name: this.name };
  }
}
