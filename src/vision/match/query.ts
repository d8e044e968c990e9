import { DaError, quote } from '../../base/errors.ts';
import { fold, type Glyph, numbersIn, unitsOf } from './folding.ts';

export interface Query {
  readonly text: string;
  readonly folded: string;
  /** Finds it in folded text. */
  readonly pattern: RegExp;
  readonly numbers: string;
  /** Has several words. */
  readonly isPhrase: boolean;
  /** How many letters may be wrong. */
  readonly allowedEdits: number;
}

/** What the English model, which knows only é, makes of other accented letters. */
const MISREAD_ACCENTS: Record<string, string> = {
  a: 'a|e|d|4|3',
  o: 'o|e|d|6|i',
  u: 'u|ii|ti|i|o',
  c: 'c|g|¢c?',
  n: 'n|fi|f|ii',
  e: 'e|6|&',
  i: 'i|f',
};

function patternOf({ unit, isAccented, isNumberBreak }: Glyph): string {
  if (isNumberBreak) return '[ .:-]?';
  if (isAccented && MISREAD_ACCENTS[unit]) return `(?:${MISREAD_ACCENTS[unit]})`;
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function parseQuery(text: string, isFuzzy = false): Query {
  const glyphs = fold([...text.normalize('NFC')]);
  if (glyphs.length === 0) {
    throw new DaError(
      'INVALID_ARGUMENT',
      `${quote(text)} has nothing that OCR can find`,
      'Give text with a letter or a digit, or look for an icon with da_ocr.',
    );
  }
  const folded = unitsOf(glyphs);
  return {
    text,
    folded,
    pattern: new RegExp(glyphs.map(patternOf).join(''), 'y'),
    numbers: numbersIn(text),
    isPhrase: /\S\s+\S/.test(text),
    allowedEdits: isFuzzy && folded.length >= 4 ? Math.min(4, 1 + Math.floor(folded.length / 6)) : 0,
  };
}
