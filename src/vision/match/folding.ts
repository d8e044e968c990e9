// Reduces text to what OCR can be trusted with, so that a query and a reading can be compared.
import { LRUCache } from 'lru-cache';

/** Small marks that OCR drops, adds or mistakes for one another. Inside a number they count. */
const LIGHT_MARK = /[\s。、，：；！？（）「」.,:;'"`´‘’“”„«»‹›…·•_()[\]{}!?¿¡~^°\p{Pd}−]/u;
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;
/** Scripts without spaces, in which a word may start anywhere. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]/u;
const BRACKETED_AMOUNT = /^\(\p{Sc}?\d[\d, ]*[.,]\d+\)/u;
const LOOKALIKES: Record<string, string> = {
  l: 'i',
  '1': 'i',
  '|': 'i',
  ı: 'i',
  '0': 'o',
  ø: 'o',
  ß: 'b',
  ł: 'i',
  æ: 'ae',
  œ: 'oe',
  '×': 'x',
  ё: 'e',
  一: 'ー',
  // These Cyrillic letters are drawn as Latin ones are, at least as capitals.
  ...Object.fromEntries([...'аеорсхувкмнт'].map((letter, at) => [letter, 'aeopcxybkmht'[at]])),
};

export interface Glyph {
  /** One UTF-16 unit of the folded text. */
  readonly unit: string;
  /** Its place in the characters that were folded. */
  readonly index: number;
  readonly startsToken: boolean;
  /** A capital inside a word, before which OCR may have lost a space. */
  readonly startsHump?: boolean;
  readonly isAccented: boolean;
  /** Stands for the space between two numbers. */
  readonly isNumberBreak?: true;
}

const isDigit = (character: string | undefined): boolean =>
  character !== undefined && character >= '0' && character <= '9';

/** The form that a light mark keeps in a number, such as its decimal point or its sign. */
function numericMark(characters: readonly string[], index: number): string | undefined {
  const [before, mark, after] = [characters[index - 1], characters[index], characters[index + 1]];
  const isDash = /[\p{Pd}−]/u.test(mark);
  const startsWord = before === undefined || /[\s(]/.test(before);
  // An amount is negative with a sign before its currency or after its digits, and in brackets.
  if (isDash && startsWord && /\p{Sc}/u.test(after ?? '') && isDigit(characters[index + 2])) return '-';
  if (isDash && isDigit(before) && after === undefined) return '-';
  if (mark === '(' && BRACKETED_AMOUNT.test(characters.slice(index, index + 24).join(''))) return '(';
  if (!isDigit(after)) return undefined;
  if (isDigit(before)) return isDash ? '-' : mark === ':' ? ':' : mark === '.' || mark === ',' ? '.' : undefined;
  if (before !== undefined && !/[\s($€£]/.test(before)) return undefined;
  return isDash ? '-' : mark === '.' ? '.' : undefined;
}

/** What folding needs to know of a character, whatever stands around it. */
interface Traits {
  readonly isLight: boolean;
  readonly units: string;
  readonly isAccented: boolean;
  readonly isCurrency: boolean;
  /** It makes one word with its neighbours. */
  readonly isInWord: boolean;
  readonly isCapital: boolean;
  readonly isSmall: boolean;
}

/** More than any screen has different characters. */
const MAX_KNOWN_CHARACTERS = 10_000;
const knownTraits = new Map<string, Traits>();

function traitsOf(character: string): Traits {
  const known = knownTraits.get(character);
  if (known) return known;
  const plain = character
    .normalize('NFKD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .toLowerCase();
  const traits = {
    isLight: LIGHT_MARK.test(character),
    units: [...plain].map((part) => LOOKALIKES[part] ?? part).join(''),
    isAccented: /\p{sc=Latin}\p{M}/u.test(character.normalize('NFD')),
    isCurrency: /\p{Sc}/u.test(character),
    isInWord: WORD_CHARACTER.test(character) && !UNSPACED.test(character),
    isCapital: /\p{Lu}/u.test(character),
    isSmall: /\p{Ll}/u.test(character),
  };
  if (knownTraits.size < MAX_KNOWN_CHARACTERS) knownTraits.set(character, traits);
  return traits;
}

export function fold(characters: readonly string[]): Glyph[] {
  const glyphs: Glyph[] = [];
  let isInToken = false;
  let lastKept = -1;
  for (let index = 0; index < characters.length; index++) {
    const character = characters[index];
    const { isLight, units: plain, isAccented, isCurrency, isInWord, isCapital } = traitsOf(character);
    const mark = isLight && character !== ' ' ? numericMark(characters, index) : undefined;
    if (isLight && !mark) {
      // An apostrophe stays inside its word: "Don" is no part of "Don't".
      isInToken &&= /['’]/.test(character) && /\p{L}/u.test(characters[index + 1] ?? '');
      continue;
    }
    if (isDigit(character) && isDigit(characters[lastKept]) && lastKept < index - 1) {
      // In monospace text, OCR sees a space after the comma of a number.
      const unit = { ',': '.', '.': '.', ':': ':' }[characters[lastKept + 1]] ?? ' ';
      glyphs.push({ unit, index, startsToken: true, isAccented: false, isNumberBreak: true });
    }
    // A dash or a colon between numbers parts them, as in a date; a point or a sign belongs to its number.
    const isSignedCurrency = isCurrency && lastKept === index - 1 && /[-(]/.test(glyphs.at(-1)?.unit ?? '');
    const joins: boolean = mark
      ? mark === '.' || !isDigit(characters[index - 1]) || index === characters.length - 1
      : isSignedCurrency || isInWord;
    const units = mark ?? plain;
    const startsHump = isCapital && traitsOf(characters[index + 1] ?? '').isSmall;
    for (let at = 0; at < units.length; at++)
      glyphs.push({ unit: units[at], index, startsToken: at === 0 && !(joins && isInToken), startsHump, isAccented });
    isInToken = joins;
    lastKept = index;
  }
  return glyphs;
}

export const unitsOf = (glyphs: readonly Glyph[]): string => glyphs.map(({ unit }) => unit).join('');

const MAX_CACHED_TEXTS = 10_000;
const MAX_CACHED_LENGTH = 400;
const foldedTexts = new LRUCache<string, string>({ max: MAX_CACHED_TEXTS });

/** The text without case, spacing and the differences that OCR cannot see. */
export function foldText(text: string): string {
  const known = foldedTexts.get(text);
  if (known !== undefined) return known;
  const folded = unitsOf(fold([...text.normalize('NFC')]));
  if (text.length <= MAX_CACHED_LENGTH) foldedTexts.set(text, folded);
  return folded;
}

export const numbersIn = (text: string): string =>
  text
    .match(/-?\d+(?:[.,]\d+)*/g)
    ?.join(' ')
    .replaceAll(',', '.') ?? '';
