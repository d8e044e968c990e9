// The recogniser often passes over a point, a minus or an underscore, which makes another number or name.
// These marks are easy to see in the pixels, so each reading is checked for them.
import { bottom, type Rect, right, sharedColumns } from '../../base/geometry.ts';
import { blobsIn } from '../blobs.ts';
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import type { Word } from './recogniser.ts';
import { transcriptOf } from './transcript.ts';

/** In the columns of its run. */
export interface Mark {
  readonly text: '.' | '-' | '_';
  readonly left: number;
  readonly right: number;
}

/** The words from `first` to `last` should have these marks inside them, but have fewer. */
export interface Loss {
  readonly first: number;
  readonly last: number;
  readonly left: number;
  readonly right: number;
  readonly marks: readonly Mark[];
}

/** Shares of the ink's contrast. A thin point needs the first, and one that touches a letter the second. */
const LEVELS = [0.28, 0.5];

function markOf(box: Rect, all: readonly Rect[], { box: line, ascent }: Run): Mark['text'] | undefined {
  if (box.height > Math.max(2, 0.27 * ascent)) return undefined;
  const rise = line.y + ascent - bottom(box);
  const over = all.filter((other) => other !== box && sharedColumns(other, box) > 0);
  const isBar = box.width >= Math.max(3, 1.8 * box.height);
  const isClear = over.every((other) => sharedColumns(other, box) <= 0.35 * box.width);
  if (isBar && rise > 0.15 * ascent && rise < 0.55 * ascent) return isClear && box.width < ascent ? '-' : undefined;
  if (isBar && rise < 0 && box.width > 0.4 * ascent && box.width < 1.1 * ascent) return isClear ? '_' : undefined;
  if (
    rise < 0 ||
    rise > Math.max(1, 0.08 * ascent) ||
    box.width > Math.max(2, 0.3 * ascent) ||
    box.width > box.height + 1 + ascent / 20
  )
    return undefined;
  // A colon, an exclamation mark or a question mark has more above its point. The arm of a 7 or an r only overhangs.
  const isPartOfSign = over.some(
    (other) =>
      other.width <= 0.35 * ascent || bottom(other) < box.y || (other.x < box.x && right(other) > right(box) + 1),
  );
  return isPartOfSign ? undefined : '.';
}

/** From the left. */
export function marksIn(gray: Gray, run: Run): Mark[] {
  const { box, background, ink } = run;
  const marks: Mark[] = [];
  if (run.ascent < 7 || box.width < box.height) return marks;
  for (const level of LEVELS) {
    const boxes = blobsIn(gray, box, background, level * (ink - background)).map((blob) => blob.box);
    for (const one of boxes) {
      const text = markOf(one, boxes, run);
      const mark = text && { text, left: one.x - box.x, right: right(one) - box.x };
      // At the higher level, thin letters fall to pieces, so a mark must have a clear column on one side.
      const isWhole =
        level === LEVELS[0] ||
        (one.width * one.height > 1 && !boxes.some((other) => other !== one && sharedColumns(other, one) > 0));
      if (mark && isWhole && !marks.some((other) => other.left < mark.right && mark.left < other.right))
        marks.push(mark);
    }
  }
  return marks.sort((a, b) => a.left - b.left);
}

/** The first stretch of words that lacks a point or an underscore which the pixels show between two characters. */
export function lostMarks({ box, ascent }: Run, words: readonly Word[], all: readonly Mark[]): Loss | undefined {
  const inner = all.filter(
    (mark) => mark.text !== '-' && mark.left > 0.25 * ascent && mark.right < box.width - 0.3 * ascent,
  );
  const count = (text: string): number => text.match(/[._]|(?<=\d),(?=\d)/g)?.length ?? 0;
  if (
    inner.length <=
    count(
      words
        .map(({ text }) => text)
        .join(' ')
        .replace(/^\.|\.$/g, ''),
    )
  )
    return undefined;
  for (let first = 0; first < words.length; first++) {
    const endOf = (index: number): number => (index + 1 < words.length ? words[index + 1].left - 1 : box.width);
    // A mark that was read as a space lies right before the next word, with no room for a real space after it.
    const isBridged = (index: number): boolean =>
      index + 1 < words.length &&
      inner.some(
        (mark) => Math.abs(words[index + 1].left - mark.right) < 0.35 * ascent && !/[.,_]$/.test(words[index].text),
      );
    let last = first;
    while (isBridged(last)) last++;
    const left = first === 0 ? 0 : Math.max(0, words[first].left - 1);
    const end = endOf(last);
    const marks = inner.filter(
      (mark) => mark.left > left + 0.25 * ascent && mark.right < (last + 1 < words.length ? end - 0.8 * ascent : end),
    );
    const text = words
      .slice(first, last + 1)
      .map((word) => word.text)
      .join('');
    if (marks.length > count(text.replace(/^\.|\.$/g, ''))) return { first, last, left, right: end, marks };
    first = last;
  }
  return undefined;
}

/** The parts of the run before, between and after the marks, to be read apart. */
export function piecesBetween(run: Run, { left, right: end, marks }: Loss): Run[] {
  const starts = [left, ...marks.map((mark) => mark.right)];
  const ends = [...marks.map((mark) => mark.left), end];
  return starts.map((start, at) => ({
    ...run,
    box: { ...run.box, x: run.box.x + start, width: Math.max(1, ends[at] - start) },
  }));
}

/** The whole reading is the better one for the characters, and the pieces tell where the marks go. */
export function restoreMarks(words: readonly Word[], { first, last, marks }: Loss, pieces: readonly Word[][]): Word[] {
  const bare = (some: readonly Word[]): string =>
    some
      .map(({ text }) => text)
      .join('')
      .replace(/[._]|,(?=\D)|^,|,$/g, '');
  const lost = words.slice(first, last + 1);
  const whole = bare(lost);
  // A lone letter is often given in both cases.
  const parts = pieces.map((piece) => bare(piece).replace(/^(\p{L})\1$/iu, '$1'));
  const { confidence } = transcriptOf(lost);
  const piecewise = transcriptOf(pieces.flat()).confidence;
  const isAligned = parts.join('').length === whole.length;
  const isBetweenCharacters = marks.every(
    (_, at) => /[\p{L}\p{N})\]]$/u.test(parts[at]) && /^[\p{L}\p{N}]/u.test(parts[at + 1]),
  );
  if (!isBetweenCharacters || (!isAligned && piecewise < confidence - 0.05)) return [...words];
  const source = isAligned && confidence > piecewise - 0.1 ? whole : parts.join('');
  let offset = 0;
  const spelled = parts.map((part, at) => {
    offset += part.length;
    return source.slice(offset - part.length, offset) + (marks[at]?.text ?? '');
  });
  const ending = /[.,]$/.exec(lost[lost.length - 1].text)?.[0] ?? '';
  const word = {
    text: spelled.join('') + ending,
    confidence: Math.max(confidence, piecewise),
    left: lost[0].left,
    right: lost[lost.length - 1].right,
  };
  return words.toSpliced(first, lost.length, word);
}

/** Gives a number that starts a run the minus that the pixels show before it. */
export function restoreSign(words: readonly Word[], [mark]: readonly Mark[]): Word[] {
  const [first, ...rest] = words;
  const isLost = first && mark?.text === '-' && mark.left <= 1 && /^[~—–_=“"]?[$€£]?\d/.test(first.text);
  return isLost ? [{ ...first, text: first.text.replace(/^[~—–_=“"]?/, '-'), left: 0 }, ...rest] : [...words];
}
