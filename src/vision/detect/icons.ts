// Finds an icon that stands so close to a text that the two were taken for one run.
import type { Gray } from '../gray.ts';
import { aspectOf, type Box, boxOf, heightOf, widthOf } from './box.ts';
import type { EdgeMap } from './edges.ts';
import { isSquarish } from './grouping.ts';
import { baselineOf, columnHasInk, tightened } from './profile.ts';
import { tonesOf } from './tones.ts';

const MIN_SIDE = 8;
const MIN_GAP = 2;
const SAME_TONE = 8;

export interface Parted {
  readonly icon: Box;
  readonly text: Box;
  /** No character looks like it. Otherwise it is still read, as it may be one in another colour. */
  readonly isSure: boolean;
}

/** Cuts a run at the first gap from one of its ends, if that leaves a square there. */
function cutAtGap(map: EdgeMap, run: Box, side: 'left' | 'right'): Omit<Parted, 'isSure'> | undefined {
  const columnAt = (depth: number): number => (side === 'left' ? run.left + depth : run.right - 1 - depth);
  let clear = 0;
  let depth = 0;
  for (; clear < MIN_GAP || depth < MIN_SIDE + MIN_GAP - 1; depth++) {
    if (depth > 1.4 * heightOf(run) + MIN_GAP) return undefined;
    clear = columnHasInk(map, columnAt(depth), run) ? 0 : clear + 1;
  }
  const cut = columnAt(depth - 1);
  const between = (from: number, to: number): Box => boxOf(Math.min(from, to), run.top, Math.max(from, to), run.bottom);
  const [near, far] = side === 'left' ? [run.left, run.right] : [run.right, run.left];
  const icon = tightened(map, between(near, cut));
  if (!icon || !isSquarish(icon) || heightOf(icon) < MIN_SIDE) return undefined;
  // Most such squares are short words, and the next few letters are enough to show that they share a baseline.
  const sample = between(cut, columnAt(Math.min(widthOf(run) - 1, depth + 3 * heightOf(run))));
  if (icon.bottom - 1 === baselineOf(map, sample)) return undefined;
  const text = tightened(map, between(cut, far));
  return text && aspectOf(text) > 1.4 ? { icon, text } : undefined;
}

/** How far each pixel of a box lies from the background, towards the ink. */
function strengthsIn({ data, stride }: Gray, box: Box, background: number, sign: number): number[][] {
  const rows: number[][] = [];
  for (let y = box.top; y < box.bottom; y++)
    rows.push(
      Array.from(data.subarray(y * stride + box.left, y * stride + box.right), (tone) => sign * (tone - background)),
    );
  return rows;
}

function peakIn({ data, stride }: Gray, box: Box, background: number, sign: number): number {
  let peak = 0;
  for (let y = box.top; y < box.bottom; y++)
    for (let x = box.left; x < box.right; x++) peak = Math.max(peak, sign * (data[y * stride + x] - background));
  return peak;
}

/** The side of the largest square that is at least this strong throughout. */
function thicknessOf(rows: readonly number[][], strength: number): number {
  let above: number[] = [];
  let largest = 0;
  for (const row of rows) {
    const sides: number[] = [];
    for (const [x, value] of row.entries())
      sides.push(value < strength ? 0 : 1 + Math.min(sides[x - 1] ?? 0, above[x] ?? 0, above[x - 1] ?? 0));
    largest = Math.max(largest, ...sides);
    above = sides;
  }
  return largest;
}

/** The cross that closes a window or a tab. */
function isCross(rows: readonly number[][], peak: number): boolean {
  const isInked = (across: number, down: number): boolean =>
    rows[Math.floor(down * (rows.length - 1))][Math.floor(across * (rows[0].length - 1))] > peak / 2;
  const ends = [0.15, 0.85];
  return (
    isInked(0.5, 0.5) && ends.every((a) => ends.every((b) => isInked(a, b)) && !isInked(a, 0.5) && !isInked(0.5, a))
  );
}

/** An icon is centred on the line and not set on its baseline. It is also more solid than a letter, or has another tone. */
export function partIcon(gray: Gray, map: EdgeMap, run: Box, side: 'left' | 'right'): Parted | undefined {
  const parts = aspectOf(run) > 2.2 ? cutAtGap(map, run, side) : undefined;
  if (!parts) return undefined;
  const { icon, text } = parts;
  const drop = icon.bottom - 1 - baselineOf(map, text);
  const hangs = icon.top <= text.top && drop + text.top - icon.top > Math.max(1, 0.1 * heightOf(text)) && drop > 0;
  const floats = drop < 0 && icon.top > text.top;
  if (!hangs && !floats) return undefined;
  const { background, ink } = tonesOf(gray, text);
  const sign = Math.sign(ink - background);
  const own = strengthsIn(gray, icon, background, sign);
  const peak = peakIn(gray, icon, background, sign);
  const thickness = thicknessOf(own, peak - SAME_TONE);
  if (hangs && thickness >= Math.max(5, 0.3 * widthOf(icon))) return { icon, text, isSure: true };
  const textPeak = peakIn(gray, text, background, sign);
  // A thin stroke never reaches its full tone, so it can be paler than the text without having another colour.
  const hasOwnTone = peak > 1.3 * textPeak || (peak < 0.75 * textPeak && thickness >= 2);
  return hasOwnTone && (hangs || isCross(own, peak)) ? { icon, text, isSure: floats } : undefined;
}
