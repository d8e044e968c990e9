// The recogniser runs narrow digits together, so that 11 becomes 1, n or nothing. The pixels show that it has done so.
import { blobsIn } from '../blobs.ts';
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import { type Transcript, textOf, transcriptOf } from './transcript.ts';

/** In heights of the text. In a longer run, the neighbours of a digit tell the recogniser what it is. */
const MAX_LENGTH = 7;
/** A single shape that is no wider than this is an icon or one character. */
const MAX_ICON_LENGTH = 1.4;
const MIN_TALL_SHARE = 0.8;
const MAX_MARK_SHARE = 0.4;
const SHORT_LETTER = /[acemnorsuvwxz]/;
const NUMBER = /^[-+(]?\d[\d.,:/-]*\)?$/;
const SURE_LETTERS = 0.84;
const SURE_FIGURES = 0.7;
/** Two wide looks are taken unless the first is as sure as this. */
export const SURE_NUMBER = 0.8;

/** The shapes of a short run that has only digits or capitals, and points between them. */
export interface Figures {
  /** Characters that touch count as one. */
  readonly count: number;
  readonly hasMark: boolean;
  readonly endsWithMark: boolean;
}

/** Undefined for any other run. */
export function figuresIn(gray: Gray, { box, ascent, background, ink, isAmidClutter }: Run): Figures | undefined {
  if (isAmidClutter || box.width > MAX_LENGTH * box.height) return undefined;
  const shapes = blobsIn(gray, box, background, 0.4 * (ink - background))
    .map((blob) => blob.box)
    .sort((a, b) => a.x - b.x);
  const tall = shapes.filter(({ height }) => height >= MIN_TALL_SHARE * ascent);
  const hasOnlyMarksBeside = shapes.every((shape) => tall.includes(shape) || shape.height <= MAX_MARK_SHARE * ascent);
  const isSeveral = tall.length > 1 || box.width > MAX_ICON_LENGTH * box.height;
  return tall.length > 0 && hasOnlyMarksBeside && isSeveral
    ? { count: tall.length, hasMark: tall.length < shapes.length, endsWithMark: shapes.at(-1) !== tall.at(-1) }
    : undefined;
}

/** Whether a text has too few characters for the shapes, lacks their point, or ends in a comma that is not there. */
function isAtOdds(text: string, { count, hasMark, endsWithMark }: Figures): boolean {
  const characters = text.replace(/[\s.,-]/g, '');
  return characters.length < count || (hasMark && /^\d+$/.test(text)) || (!endsWithMark && text.endsWith(','));
}

/** Whether a first reading needs a wider look. Small letters that touch a capital pass for one tall shape. */
export function isInDoubt({ words, confidence }: Transcript, figures: Figures): boolean {
  const text = textOf(words);
  return isAtOdds(text, figures) || confidence < (SHORT_LETTER.test(text) ? SURE_LETTERS : SURE_FIGURES);
}

/** Whether a reading is a number that these shapes could spell. */
export function isNumberFor({ words }: Transcript, figures: Figures): boolean {
  return NUMBER.test(textOf(words)) && !isAtOdds(textOf(words), figures);
}

/** Among nothing but digits, an l is a 1. */
export const withOnes = ({ words }: Transcript): Transcript =>
  transcriptOf(
    words.map((word) => (/^[\dl.,]{2,}$/.test(word.text) ? { ...word, text: word.text.replaceAll('l', '1') } : word)),
  );
