// Sorts what was read into text and pictures, and joins the runs that are one piece of text.

import { bottom, centerOf, contains, type Rect, right, sharedRows, union } from '../base/geometry.ts';
import { MAX_GLYPH_HEIGHT } from './detect/grouping.ts';
import type { Run } from './detect/runs.ts';
import { type Gray, grayAt } from './gray.ts';
import { CJK } from './languages/catalogue.ts';
import type { Word } from './ocr/recogniser.ts';
import { type Transcript, textOf, transcriptOf } from './ocr/transcript.ts';

export interface Line {
  readonly run: Run;
  /** Absent for what was taken for a picture. */
  readonly transcript?: Transcript;
  /** The pack that read it, unless that is English. */
  readonly language?: string;
}

export interface PlacedWord {
  readonly text: string;
  readonly box: Rect;
}

export interface Phrase {
  readonly box: Rect;
  /** The likeliest first. */
  readonly readings: readonly (readonly PlacedWord[])[];
  readonly confidence: number;
  /** About the size of the font, whichever letters the text has. */
  readonly size: number;
  /** The row just under the bodies of its letters. */
  readonly baseline: number;
  readonly background: number;
}

const lettersIn = (text: string): number => text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;

function isText({ run, transcript }: Line): boolean {
  if (!transcript) return false;
  const text = textOf(transcript.words);
  const letters = lettersIn(text);
  const { confidence } = transcript;
  // Far fewer letters than there is room for: a row of icons, or a pattern.
  if (text.length < 0.4 * (run.box.width / run.box.height)) return false;
  if (run.isAmidClutter) return letters >= 3 ? confidence >= 0.55 : letters === 2 && confidence >= 0.85;
  // An empty checkbox.
  if (/^[口囗ロ回]$/.test(text)) return false;
  // Many icons look like an ideograph.
  if (CJK.test(text)) return confidence >= (letters > 2 ? 0.35 : letters === 2 ? 0.45 : 0.78);
  if (letters === 0) return /^[+×=%$€£#@&?<>*/]+$/.test(text) && confidence >= 0.8;
  // A chevron.
  if (/^v+$/i.test(text) && run.box.width > 1.1 * run.box.height) return false;
  const isLikelyShort = /^(\d+|\p{Lu}\d*)$/u.test(text) && run.box.width < (0.1 + 0.75 * letters) * run.box.height;
  return confidence >= (letters > 3 || isLikelyShort ? 0.35 : letters > 2 ? 0.5 : 0.7);
}

/** An icon or a border that stayed attached to a line reads as a short, unsure word at its end. */
function isStray(word: Word): boolean {
  return (
    word.text.length <= 2 &&
    !CJK.test(word.text) &&
    (/^[®©@°»«|[\]~¥§™_—=]+$/.test(word.text) ? word.confidence < 0.9 : word.confidence < 0.4)
  );
}

/** Gives the words of a run their places. */
export function placeWords(box: Rect, words: readonly Word[]): PlacedWord[] {
  return words.map(({ text, left, right: end }) => ({
    // The engine gives both cases of a lone letter that has one shape for both.
    text: box.width < 1.4 * box.height ? text.replace(/^([copsuvwxyz])\1+$/i, '$1') : text,
    box: { ...box, x: box.x + left, width: Math.max(1, end - left) },
  }));
}

function phraseOf(run: Run, { words: best, alternatives = [] }: Transcript): Phrase {
  const trimmed = (words: readonly Word[]): readonly Word[] => {
    const first = words.findIndex((word) => !isStray(word));
    const last = words.findLastIndex((word) => !isStray(word));
    return first < 0 ? words : words.slice(first, last + 1);
  };
  const words = trimmed(best);
  const readings = [words, ...(words.length < best.length ? [best] : []), ...alternatives.map(trimmed)].map((reading) =>
    placeWords(run.box, reading),
  );
  const isLowercaseOnly = /^[^\p{Lu}\p{N}bdfhijkltбйфё]+$/u.test(textOf(words));
  return {
    box: words.length < best.length ? union(readings[0].map(({ box }) => box)) : run.box,
    readings,
    confidence: transcriptOf(words).confidence,
    size: CJK.test(textOf(words)) ? run.box.height : run.ascent * (isLowercaseOnly ? 1.7 : 1.3),
    baseline: run.box.y + run.ascent,
    background: run.background,
  };
}

/** A label's tails may reach lower than the border of the field beside it. */
function rowsOfBoth(first: Phrase, second: Phrase): Rect {
  const both = union([first.box, second.box]);
  return { ...both, height: Math.min(bottom(first.box), bottom(second.box)) - both.y };
}

/** Whether the strip between two phrases shows nothing but their background, from above the text to below it. */
function isClearBetween(gray: Gray, first: Phrase, second: Phrase): boolean {
  const both = rowsOfBoth(first, second);
  for (let x = right(first.box) - 1; x <= second.box.x; x++) {
    const differs = (y: number): boolean => Math.abs(grayAt(gray, x, y) - first.background) > 10;
    if (differs(both.y - 1) && differs(both.y + (both.height >> 1)) && differs(bottom(both))) return false;
  }
  return true;
}

/** A field's border is darker or lighter than the backgrounds on both its sides. The edge of a selection is not. */
function hasBorderBetween(gray: Gray, first: Phrase, second: Phrase): boolean {
  const both = rowsOfBoth(first, second);
  const darkest = Math.min(first.background, second.background) - 10;
  const lightest = Math.max(first.background, second.background) + 10;
  for (let x = right(first.box) - 1; x <= second.box.x; x++) {
    const tones = [both.y - 1, both.y + (both.height >> 1), bottom(both)].map((y) => grayAt(gray, x, y));
    if (Math.max(...tones) < darkest || Math.min(...tones) > lightest) return true;
  }
  return false;
}

/** Many icons read as a letter, but no letter is as wide and reaches as far. */
function isIconBeside({ box, readings: [words] }: Phrase, text: Phrase): boolean {
  const isSquare = box.width > 0.8 * box.height && box.width < 1.4 * box.height;
  return (
    isSquare &&
    /^\P{Lo}{1,2}$/u.test(textOf(words)) &&
    box.height > 0.88 * text.size &&
    Math.abs(box.width / box.height - 1) < (textOf(words).length > 1 ? 0.12 : 0.4)
  );
}

/** The cross on a button that closes something reads as an x, but floats above the baseline of the text after it. */
const isCrossBefore = ({ box, readings: [words] }: Phrase, text: Phrase): boolean =>
  /^x$/i.test(textOf(words)) && Math.abs(box.width - box.height) <= 1 && bottom(box) <= text.baseline;

function continues(gray: Gray, first: Phrase, second: Phrase): boolean {
  const size = Math.max(first.size, second.size);
  const gap = second.box.x - right(first.box);
  if (isIconBeside(first, second) || isIconBeside(second, first) || isCrossBefore(first, second)) return false;
  if (gap < -2 || gap > 0.85 * size || Math.min(first.size, second.size) < 0.7 * size) return false;
  if (sharedRows(first.box, second.box) < 0.6 * Math.min(first.box.height, second.box.height)) return false;
  // The end of a selection changes the background in the middle of a text.
  return Math.abs(first.background - second.background) > 30
    ? gap < 0.5 * size && !hasBorderBetween(gray, first, second)
    : isClearBetween(gray, first, second);
}

function joined(first: Phrase, second: Phrase): Phrase {
  const count = Math.max(first.readings.length, second.readings.length);
  const reading = (phrase: Phrase, index: number): readonly PlacedWord[] =>
    phrase.readings[index] ?? phrase.readings[0];
  return {
    ...first,
    box: union([first.box, second.box]),
    readings: Array.from({ length: count }, (_, index) => [...reading(first, index), ...reading(second, index)]),
    confidence:
      (first.confidence * first.box.width + second.confidence * second.box.width) /
      (first.box.width + second.box.width),
  };
}

/** Drops the letters of a heading that were found on their own too. */
function withoutFragments(lines: readonly Line[]): Line[] {
  const headings = lines.filter(
    (line) => line.run.box.height > MAX_GLYPH_HEIGHT / 2 && isText(line) && Number(line.transcript?.confidence) > 0.7,
  );
  const areaOf = ({ run: { box } }: Line): number => box.width * box.height;
  return lines.filter(
    (line) =>
      !headings.some((heading) => areaOf(heading) > areaOf(line) && contains(heading.run.box, centerOf(line.run.box))),
  );
}

/** A line outlasts every frame that leaves its pixels alone. Null stands for a picture. */
const phraseByLine = new WeakMap<Line, Phrase | null>();

function phraseIn(line: Line): Phrase | null {
  if (!phraseByLine.has(line))
    phraseByLine.set(line, line.transcript && isText(line) ? phraseOf(line.run, line.transcript) : null);
  return phraseByLine.get(line) ?? null;
}

export function findPhrases(gray: Gray, lines: readonly Line[]): { phrases: Phrase[]; pictures: Run[] } {
  const pictures: Run[] = [];
  const done: Phrase[] = [];
  let open: Phrase[] = [];
  for (const line of withoutFragments(lines).toSorted(
    (a, b) => a.run.box.x - b.run.box.x || a.run.box.y - b.run.box.y,
  )) {
    const phrase = phraseIn(line);
    if (!phrase) {
      pictures.push(line.run);
      continue;
    }
    const isPast = (other: Phrase): boolean => line.run.box.x - right(other.box) > 2 * other.size;
    done.push(...open.filter(isPast));
    open = open.filter((other) => !isPast(other));
    const before = open.findIndex((other) => continues(gray, other, phrase));
    if (before < 0) open.push(phrase);
    else open[before] = joined(open[before], phrase);
  }
  return { phrases: [...done, ...open], pictures };
}
