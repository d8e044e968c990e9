// Questions about the edges in a row, a column or a box.
import { type Box, heightOf } from './box.ts';
import { type EdgeMap, INK, SIDE_EDGE, VERTICAL_RULE } from './edges.ts';

export function countInRow(
  { data, stride, height }: EdgeMap,
  y: number,
  left: number,
  right: number,
  flag: number,
): number {
  if (y < 0 || y >= height) return 0;
  let count = 0;
  for (let at = y * stride + left; at < y * stride + right; at++) if (data[at] & flag) count++;
  return count;
}

export function columnHasInk({ data, stride }: EdgeMap, x: number, { top, bottom }: Box): boolean {
  for (let y = top; y < bottom; y++) if (data[y * stride + x] & INK) return true;
  return false;
}

/** A straight edge that passes right through a line of text: a cell's border, or the end of a selection. */
export function isBarrier({ data, stride, height }: EdgeMap, x: number, { top, bottom }: Box): boolean {
  if (data[((top + bottom) >> 1) * stride + x] & VERTICAL_RULE) return true;
  for (let y = Math.max(0, top - 2); y < Math.min(height, bottom + 2); y++) {
    if (!(data[y * stride + x] & (SIDE_EDGE | VERTICAL_RULE))) return false;
  }
  return true;
}

/** How many side edges each row of a box has. */
export function rowProfile(map: EdgeMap, box: Box): number[] {
  const profile: number[] = [];
  for (let y = box.top; y < box.bottom; y++) profile.push(countInRow(map, y, box.left, box.right, SIDE_EDGE));
  return profile;
}

/** The row just under the bodies of the letters. */
export function baselineOf(map: EdgeMap, box: Box): number {
  const profile = rowProfile(map, box);
  const dense = 0.4 * Math.max(...profile);
  const baseline = profile.findLastIndex((count) => count >= dense) + 1;
  // No descender is this long, so the sparse rows belong to a 7, a T or a P.
  return box.top + (baseline < 0.62 * heightOf(box) ? heightOf(box) - 1 : baseline);
}

/** Shrinks a box to the ink in it. */
export function tightened(map: EdgeMap, box: Box): Box | undefined {
  const tight = { ...box };
  while (tight.top < tight.bottom && countInRow(map, tight.top, box.left, box.right, INK) === 0) tight.top++;
  if (tight.top === tight.bottom) return undefined;
  while (countInRow(map, tight.bottom - 1, box.left, box.right, INK) === 0) tight.bottom--;
  while (!columnHasInk(map, tight.left, tight)) tight.left++;
  while (!columnHasInk(map, tight.right - 1, tight)) tight.right--;
  return tight;
}
