// Pairs fields with the texts that name them.
import { bottom, centerOf, grown, type Rect, right, sharedColumns, sharedRows } from '../../base/geometry.ts';
import type { Gray } from '../gray.ts';
import { textOf } from '../ocr/transcript.ts';
import type { Phrase } from '../phrases.ts';
import { isWall } from './frames.ts';

export interface Label {
  readonly phrase: Phrase;
  readonly side: 'left' | 'above';
  /** A line runs between the two, as in a form laid out in a grid. */
  readonly isWalledOff?: boolean;
}

interface Choices {
  readonly frame: Rect;
  readonly left?: Label;
  readonly above?: Label;
}

/** In sizes of the text. A page of settings has its names at one side and its fields at the other. */
const MAX_DISTANCE = 45;

export const hasColon = ({ readings: [words] }: Phrase): boolean => /[:：]\s*\*?$/.test(textOf(words));

function nearest(phrases: readonly Phrase[], edgeOf: (box: Rect) => number): Phrase | undefined {
  return phrases.reduce<Phrase | undefined>((a, b) => (a && edgeOf(a.box) >= edgeOf(b.box) ? a : b), undefined);
}

function labelToLeft(gray: Gray, frame: Rect, phrases: readonly Phrase[], frames: readonly Rect[]): Label | undefined {
  const inRow = phrases.filter(({ box, size }) => {
    const { y } = centerOf(box);
    return right(box) <= frame.x + 3 && frame.x - right(box) < MAX_DISTANCE * size && y > frame.y && y < bottom(frame);
  });
  // A tall field's label stands by its first line or its middle.
  const firstLine = inRow.filter(({ box, size }) => box.y < frame.y + 2 * size);
  const phrase = nearest(firstLine.length > 0 ? firstLine : inRow, right);
  if (!phrase) return undefined;
  const { box, size } = phrase;
  if (frames.some((other) => other.x >= right(box) - 3 && other.x < frame.x - 3 && sharedRows(other, box) > 0))
    return undefined;
  const rows = grown(box, Math.ceil(size / 2));
  for (let x = right(box) + 1; x < frame.x - 5; x++)
    if (isWall(gray, x, rows))
      return frame.x - x < 1.5 * size ? { phrase, side: 'left', isWalledOff: true } : undefined;
  return { phrase, side: 'left' };
}

function labelAbove(frame: Rect, phrases: readonly Phrase[]): Label | undefined {
  const over = phrases.filter(({ box, size }) => {
    const gap = frame.y - bottom(box);
    return gap >= -3 && gap < 1.9 * size && sharedColumns(box, frame) > 0;
  });
  const isFlush = ({ box, size }: Phrase): boolean => Math.abs(box.x - frame.x) < 1.3 * size;
  const isCentred = ({ box, size }: Phrase): boolean => Math.abs(centerOf(box).x - centerOf(frame).x) < 0.5 * size;
  const phrase = nearest(over.filter(isFlush), bottom) ?? nearest(over.filter(isCentred), bottom);
  return phrase && { phrase, side: 'above' };
}

/** A field with text on both sides follows the colon, then the other fields of its column, then the distance. */
function choose({ frame, left, above }: Choices, all: readonly Choices[]): Label | undefined {
  if (!left || !above) return left ?? above;
  if (hasColon(left.phrase) !== hasColon(above.phrase)) return hasColon(left.phrase) ? left : above;
  if (left.isWalledOff) return above;
  const column = all.filter((other) => Math.abs(other.frame.x - frame.x) <= 3);
  const votes = column.reduce((sum, other) => sum + Number(Boolean(other.left)) - Number(Boolean(other.above)), 0);
  if (votes !== 0) return votes > 0 ? left : above;
  return frame.x - right(left.phrase.box) < 6 * left.phrase.size ? left : above;
}

/** The label of each frame. `phrases` are those outside any field or button. */
export function labelsOf(gray: Gray, frames: readonly Rect[], phrases: readonly Phrase[]): (Label | undefined)[] {
  // A lone letter is more often an icon than a name.
  const isName = (phrase: Phrase): boolean =>
    /\p{L}.|.\p{L}|\p{Lo}/u.test(textOf(phrase.readings[0])) ||
    (phrase.confidence > 0.85 && /^[A-Z]$/.test(textOf(phrase.readings[0])));
  const names = frames.length > 0 ? phrases.filter(isName) : [];
  const all = frames.map((frame) => ({
    frame,
    left: labelToLeft(gray, frame, names, frames),
    above: labelAbove(frame, names),
  }));
  return all.map((choices) => choose(choices, all));
}
