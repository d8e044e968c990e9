// Finds the drawn rectangle around a text: a button, a field, a cell or a menu's panel.
import { bottom, centerOf, fromEdges, type Rect, right } from '../../base/geometry.ts';
import { FAINT_STEP, type Gray, grayAt, stepsAcross, stepsDown } from '../gray.ts';
import type { Phrase } from '../phrases.ts';

/** The first row from `start` on at which an edge runs along the whole text. */
export function rowEdge(gray: Gray, { box }: Phrase, start: number, step: number, reach: number): number | undefined {
  const stride = Math.max(1, Math.floor(box.width / 12));
  for (let y = start; Math.abs(y - start) <= reach && y > 0 && y < gray.height; y += step) {
    let x = box.x + 1;
    while (x < right(box) - 1 && stepsDown(gray, x, y)) x += stride;
    if (x >= right(box) - 1) return y;
  }
  return undefined;
}

function isWall(gray: Gray, x: number, top: number, end: number): boolean {
  for (let y = top; y < end; y++) if (!stepsAcross(gray, x, y)) return false;
  return true;
}

interface Side {
  readonly x: number;
  /** The side goes on past the top or the bottom, as in a grid. */
  readonly overshoots: boolean;
}

/** Walks between the top and bottom edges until a wall crosses, or both edges curve into one. */
function findSide(gray: Gray, start: number, step: number, top: number, end: number, reach: number): Side | undefined {
  const middle = (top + end) >> 1;
  for (let x = start; Math.abs(x - start) < reach && x > 0 && x < gray.width; x += step) {
    if (isWall(gray, x, top + 1, end - 1)) {
      return { x, overshoots: isWall(gray, x, top - 6, top - 2) && isWall(gray, x, end + 2, end + 6) };
    }
    if (stepsDown(gray, x, top) && stepsDown(gray, x, end)) continue;
    const radius = (end - top) / 2 + 2;
    for (let side = x - step; Math.abs(side - x) <= radius; side += step) {
      if (
        isWall(gray, side, middle - 1, middle + 2) &&
        !stepsDown(gray, side + step, top) &&
        !stepsDown(gray, side + step, end)
      )
        return { x: side, overshoots: false };
    }
    return undefined;
  }
  return undefined;
}

export interface Enclosure {
  readonly box: Rect;
  readonly isCell: boolean;
  /** A line of its own, not just a change of fill. */
  readonly hasBorder: boolean;
  /** How much lighter it is inside than outside. */
  readonly lift: number;
}

export function enclosureOf(gray: Gray, phrase: Phrase): Enclosure | undefined {
  const { box, size } = phrase;
  const top = rowEdge(gray, phrase, box.y - 1, -1, 1.7 * size);
  // An underline is passed over; it does not reach beyond its text.
  let end = top === undefined ? undefined : rowEdge(gray, phrase, bottom(box), 1, 1.7 * size);
  while (
    end !== undefined &&
    !stepsDown(gray, box.x - 2, end) &&
    !stepsDown(gray, right(box) + 1, end) &&
    end < bottom(box) + 4
  ) {
    end = rowEdge(gray, phrase, end + 1, 1, 1.7 * size);
  }
  if (top === undefined || end === undefined) return undefined;
  const left = findSide(gray, box.x, -1, top, end, 40 * size);
  const rightSide = left && findSide(gray, right(box) - 1, 1, top, end, 120 * size);
  if (!left || !rightSide) return undefined;

  const x = Math.round(centerOf(box).x);
  const inside = grayAt(gray, box.x - 2, Math.round(centerOf(box).y));
  const outside = grayAt(gray, x, top - 2 - Math.ceil(size / 8));
  const line = [1, 2].map((distance) => grayAt(gray, x, top - distance));
  return {
    box: fromEdges(left.x, top, rightSide.x, end),
    isCell: left.overshoots || rightSide.overshoots,
    hasBorder: line.some(
      (tone) => tone < Math.min(inside, outside) - FAINT_STEP || tone > Math.max(inside, outside) + FAINT_STEP,
    ),
    lift: inside - outside,
  };
}

/** The panel around several rows: the nearest walls on both sides that run past all of them, and how far they go. */
export function panelAround(gray: Gray, rows: Rect, size: number): Rect | undefined {
  const wall = (start: number, step: number, reach: number): number | undefined => {
    for (let x = start; Math.abs(x - start) < reach && x > 0 && x < gray.width; x += step) {
      let gaps = 0;
      for (let y = rows.y; y < bottom(rows) && gaps < rows.height / 6; y += 2) if (!stepsAcross(gray, x, y)) gaps += 2;
      if (gaps < rows.height / 6) return x;
    }
    return undefined;
  };
  const left = wall(rows.x - 1, -1, 4.5 * size);
  const rightWall = left && wall(right(rows), 1, 30 * size);
  if (!left || !rightWall) return undefined;
  const extent = (start: number, step: number): number => {
    let y = start;
    const goesOn = (row: number): boolean =>
      [left, rightWall].every((x) => stepsAcross(gray, x, row) || stepsAcross(gray, x, row + 2 * step));
    while (y > 0 && y < gray.height && goesOn(y)) y += step;
    return y;
  };
  return fromEdges(left, extent(rows.y, -1), rightWall, extent(bottom(rows), 1));
}
