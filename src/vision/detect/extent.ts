// Grows a run over the ink that was too small or too entangled to be a member: dots, commas, a letter on a border.
import { type Box, heightOf } from './box.ts';
import { type EdgeMap, SIDE_EDGE } from './edges.ts';
import { columnHasInk, countInRow, isBarrier } from './profile.ts';

/** Ink that goes on above and below the line belongs to something larger. */
function crossesLine(map: EdgeMap, x: number, { top, bottom }: Box): boolean {
  const left = Math.max(0, x - 1);
  const right = Math.min(map.width, x + 2);
  return (
    countInRow(map, top - 2, left, right, SIDE_EDGE) > 0 && countInRow(map, bottom + 1, left, right, SIDE_EDGE) > 0
  );
}

function reach(map: EdgeMap, run: Box, step: 1 | -1, isTaken: (x: number) => boolean): number {
  const height = heightOf(run);
  const widestGap = Math.max(2, 0.34 * height);
  const start = step > 0 ? run.right - 1 : run.left;
  let last = start;
  let beforeGap = start;
  for (let x = start + step; x >= 0 && x < map.width && Math.abs(x - last) <= widestGap; x += step) {
    if (isBarrier(map, x, run)) break;
    if (!columnHasInk(map, x, run)) continue;
    if (Math.abs(x - last) > 1) beforeGap = last;
    if (isTaken(x) || crossesLine(map, x, run) || Math.abs(x - start) > 4 * height) return beforeGap;
    last = x;
  }
  return last;
}

/** Takes in accents and tails, provided that a clear row parts them from whatever comes next. */
function rise(map: EdgeMap, run: Box, step: 1 | -1, gapRows: number): number {
  const limit = Math.ceil(0.42 * heightOf(run)) + 1;
  const start = step > 0 ? run.bottom - 1 : run.top;
  let last = start;
  for (let y = start + step; Math.abs(y - start) <= limit + 1; y += step) {
    if (countInRow(map, y, run.left, run.right, SIDE_EDGE) > 0) last = y;
    else if (last !== start || Math.abs(y - start) > gapRows) return last;
  }
  return start;
}

/** `isTaken` tells of a column whether another run owns its ink. */
export function fullExtent(map: EdgeMap, run: Box, isTaken: (x: number) => boolean): Box {
  const wide = { ...run, left: reach(map, run, -1, isTaken), right: reach(map, run, 1, isTaken) + 1 };
  return { ...wide, top: rise(map, wide, -1, Math.round(0.15 * heightOf(run))), bottom: rise(map, wide, 1, 0) + 1 };
}
