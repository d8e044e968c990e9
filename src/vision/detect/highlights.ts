// A selection or a badge fits its text so closely that both come out as one run, with two backgrounds.
import { type Gray, grayAt } from '../gray.ts';
import { type Box, heightOf } from './box.ts';

const SAME_TONE = 5;
const MIN_HIGHLIGHT_CONTRAST = 20;

interface Stretch {
  readonly left: number;
  readonly right: number;
  readonly tone: number;
}

/** The longest part of a row that has one tone, other than the background's. */
function longestFill({ data, stride }: Gray, y: number, { left, right }: Box, background: number): Stretch {
  let best = { left, right: left, tone: background };
  for (let start = left, x = left + 1; x <= right; x++) {
    const tone = data[y * stride + start];
    if (x < right && Math.abs(data[y * stride + x] - tone) <= SAME_TONE) continue;
    if (x - start > best.right - best.left && Math.abs(tone - background) >= MIN_HIGHLIGHT_CONTRAST)
      best = { left: start, right: x, tone };
    start = x;
  }
  return best;
}

/** Shrinks a box to the pixels that differ from a tone, with the extra row and column that edges have. */
function aroundInk(gray: Gray, box: Box, tone: number): Box[] {
  const ink = { left: box.right, top: box.bottom, right: box.left, bottom: box.top };
  for (let y = box.top; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++) {
      const isRoundCorner = Math.min(x - box.left, box.right - 1 - x) + Math.min(y - box.top, box.bottom - 1 - y) < 2;
      if (isRoundCorner || Math.abs(grayAt(gray, x, y) - tone) < MIN_HIGHLIGHT_CONTRAST) continue;
      ink.left = Math.min(ink.left, x);
      ink.top = Math.min(ink.top, y);
      ink.right = Math.max(ink.right, Math.min(box.right, x + 2));
      ink.bottom = Math.max(ink.bottom, Math.min(box.bottom, y + 2));
    }
  }
  return ink.right > ink.left && heightOf(ink) >= 5 ? [ink] : [];
}

/** Cuts a run into the text before, in and after a highlight. A run without one stays whole. */
export function splitAtHighlight(gray: Gray, box: Box): Box[] {
  const height = heightOf(box);
  if (height < 10 || box.right - box.left < height) return [box];
  const background = grayAt(gray, box.left - 1, box.top - 1);
  const longest = (rows: readonly number[]): Stretch & { y: number } =>
    rows
      .map((y) => ({ ...longestFill(gray, y, box, background), y }))
      .reduce((a, b) => (b.right - b.left > a.right - a.left ? b : a));
  const upper = longest([box.top, box.top + 1]);
  const lower = longest([box.bottom - 1, box.bottom - 2, box.bottom - 3]);
  const fill = upper.right - upper.left >= lower.right - lower.left ? upper : lower;
  if (fill.right - fill.left < 1.1 * height) return [box];

  // An underline or the bar of a T is as long, but does not fill the rows across from it.
  const fills = (y: number): boolean => {
    let count = 0;
    for (let x = fill.left; x < fill.right; x++) if (Math.abs(grayAt(gray, x, y) - fill.tone) <= SAME_TONE) count++;
    return count > 0.6 * (fill.right - fill.left);
  };
  const top = [box.top, box.top + 1, box.top + 2].find(fills);
  const last = [box.bottom - 1, box.bottom - 2, box.bottom - 3].find(fills);
  if (top === undefined || last === undefined) return [box];

  const isFilled = (x: number, y: number): boolean => Math.abs(grayAt(gray, x, y) - fill.tone) <= SAME_TONE;
  const end = (start: number, step: number, rows: readonly number[]): number => {
    let x = start;
    while (x >= box.left && x < box.right && rows.some((y) => isFilled(x, y))) x += step;
    return x;
  };
  // Ascenders and descenders break the first or the last row, and a round end goes on beyond both.
  const left = end(fill.left, -1, [top, last]) + 1;
  const right = end(fill.right - 1, 1, [top, last]);
  const middle = [(top + last) >> 1];
  const beside = (from: number, to: number): Box[] =>
    to - from < 0.6 * height
      ? []
      : aroundInk(gray, { ...box, left: from, right: to }, background).flatMap((part) => splitAtHighlight(gray, part));
  return [
    ...beside(box.left, end(left - 1, -1, middle)),
    ...aroundInk(gray, { left, top, right, bottom: last + 1 }, fill.tone),
    ...beside(end(right, 1, middle) + 1, box.right),
  ];
}
