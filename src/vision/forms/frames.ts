// Takes a drawn frame apart: its border, its buttons, and the well that holds the text.
import { bottom, centerOf, fromEdges, type Rect, right } from '../../base/geometry.ts';
import { type Gray, grayAt, stepsAcross, stepsDown, usualTone } from '../gray.ts';
import { type Arrows, arrowsIn } from './arrows.ts';

function shareOf(from: number, to: number, test: (at: number) => boolean): number {
  const step = Math.ceil((to - from) / 40);
  let count = 0;
  for (let at = from; at < to; at += step) if (test(at)) count++;
  return count / Math.ceil((to - from) / step);
}

/** Whether a column has an edge in all the rows of an area, apart from those of round corners. */
export function isWall(gray: Gray, x: number, { y, height }: Rect): boolean {
  const corner = Math.min(12, Math.floor(height / 5));
  return (
    stepsAcross(gray, x, y + (height >> 1)) &&
    shareOf(y + corner, y + height - corner, (row) => stepsAcross(gray, x, row)) > 0.9
  );
}

/** Whether an outline is one slice of something taller, such as a row of a list or a bar of a window. */
export function isSlice(gray: Gray, outline: Rect): boolean {
  const goesOn = (x: number, y: number): boolean =>
    [-1, 0, 1].some((dx) => shareOf(y, y + 9, (row) => stepsAcross(gray, x + dx, row)) > 0.85);
  return [outline.y - 10, bottom(outline) + 1].some((y) => goesOn(outline.x, y) && goesOn(right(outline), y));
}

/** An area less the lines of its border. */
export function insideOf(gray: Gray, area: Rect): Rect {
  const depth = Math.min(8, Math.max(3, Math.floor(area.height / 6)));
  const innermost = (edge: number, step: number, isLine: (at: number) => boolean): number => {
    let offset = depth;
    while (offset > 0 && !isLine(edge + step * offset)) offset--;
    return edge + step * offset;
  };
  const isRule = (y: number): boolean =>
    shareOf(area.x + 2 * depth, right(area) - 2 * depth, (x) => stepsDown(gray, x, y)) > 0.9;
  const rows = fromEdges(area.x, innermost(area.y, 1, isRule), right(area), innermost(bottom(area), -1, isRule));
  // The stem of a first letter may be nearly as tall as the well, but never reaches both its ends.
  const isSide = (x: number): boolean =>
    isWall(gray, x, rows) &&
    (rows.height > 26 || stepsAcross(gray, x, rows.y + 2) || stepsAcross(gray, x, bottom(rows) - 2));
  return fromEdges(innermost(area.x, 1, isSide), rows.y, innermost(right(area), -1, isSide), bottom(rows));
}

/** The arrows in a frame's end or in a button joined to it, and the frame with that button. */
function arrowsOf(gray: Gray, frame: Rect): { arrows?: Arrows; frame: Rect } {
  const { height } = frame;
  const end = right(frame);
  const inside = arrowsIn(gray, frame, Math.max(frame.x + 4, end - Math.ceil(2.2 * height)), end);
  if (inside) return { arrows: inside, frame };
  const hasEdge = (y: number): boolean =>
    [-2, -1, 0, 1, 2].some((dy) => shareOf(end + 3, end + 9, (x) => stepsDown(gray, x, y + dy)) > 0.9);
  if (!hasEdge(frame.y) && !hasEdge(bottom(frame))) return { frame };
  for (let far = end + 8; far < Math.min(gray.width, end + 2.3 * height); far++) {
    const isEnd = isWall(gray, far, frame) && !isWall(gray, far + 1, frame);
    const beside = isEnd ? arrowsIn(gray, frame, end - 1, far) : undefined;
    if (beside) return { arrows: beside, frame: { ...frame, width: far - frame.x } };
  }
  return { frame };
}

/** Where the well ends: before the arrows, or at the side of a button in the frame's end. */
function wellEnd(gray: Gray, frame: Rect, arrows: Rect | undefined): number {
  if (!arrows) {
    for (
      let x = right(frame) - Math.ceil(1.4 * frame.height);
      frame.width > 4 * frame.height && x < right(frame) - 10;
      x++
    )
      if (isWall(gray, x, frame) && [frame.y + 4, bottom(frame) - 4].every((y) => stepsAcross(gray, x, y))) return x;
    return right(frame);
  }
  let end = arrows.x - (arrows.width < 6 ? 6 : 2);
  for (let x = arrows.x - 1; x > arrows.x - Math.max(8, 0.55 * frame.height); x--)
    if (isWall(gray, x, frame)) end = Math.min(end, x - 1);
  return end;
}

export function partsOf(gray: Gray, outline: Rect): { frame: Rect; well: Rect; arrows?: Arrows } {
  const { arrows, frame } = arrowsOf(gray, outline);
  return { frame, arrows, well: insideOf(gray, { ...frame, width: wellEnd(gray, frame, arrows?.box) - frame.x }) };
}

export interface Surface {
  /** Lighter than its surroundings on a light theme, and a little unlike them on a dark one. */
  readonly isWell: boolean;
  /** Has a colour of its own, as a highlighted row, a swatch or an accented button has. */
  readonly isColoured: boolean;
  readonly isWhite: boolean;
  readonly hasBorder: boolean;
  /** Has one tone from top to bottom, as few buttons do. */
  readonly isFlat: boolean;
}

export function surfaceOf(gray: Gray, frame: Rect, well: Rect): Surface {
  const margin = Math.floor(well.height / 7);
  const toneOfRow = (y: number): number => usualTone(gray, { ...well, y, height: 1 });
  const inner = toneOfRow(well.y + margin);
  const outer = usualTone(gray, fromEdges(frame.x - 5, frame.y, frame.x - 3, bottom(frame)));
  const x = Math.round(centerOf(well).x);
  const border = Array.from({ length: well.y - frame.y + 2 }, (_, row) => grayAt(gray, x, frame.y - 2 + row));
  const isWhite = inner > 235;
  // Motif's wells are pale grey on a middling grey.
  const isPale = isWhite || (inner > 215 && outer > 150);
  const isColoured = !isPale && Math.abs(inner - outer) > 48;
  const isDarkWell = inner < 128 && outer < 128 && Math.abs(inner - outer) >= 4;
  return {
    isWell: !isColoured && (isDarkWell || (inner > 128 && (inner >= outer + 4 || inner >= 250))),
    isColoured,
    isWhite,
    hasBorder: border.some((tone) => tone < Math.min(inner, outer) - 5 || tone > Math.max(inner, outer) + 5),
    isFlat: Math.abs(inner - toneOfRow(bottom(well) - 1 - margin)) <= 3,
  };
}

/** The open list of a drop-down: a panel that hangs from it or stands on it, with no lines across. */
export function openListOf(gray: Gray, select: Rect): Rect | undefined {
  const hasSideAt = (x: number, y: number): boolean => [-2, -1, 0, 1, 2].some((dx) => stepsAcross(gray, x + dx, y));
  const isLine = (y: number): boolean =>
    shareOf(select.x + 4, right(select) - 20, (x) => {
      const [above, tone, below] = [-2, 0, 2].map((dy) => grayAt(gray, x, y + dy));
      return tone < Math.min(above, below) - 15 || tone > Math.max(above, below) + 15;
    }) > 0.9;
  for (const step of [1, -1]) {
    const start = step > 0 ? bottom(select) + 4 : select.y - 5;
    let y = start;
    while (y > 0 && y < gray.height && hasSideAt(select.x, y) && !isLine(y)) y += step;
    const list = { ...select, y: Math.min(start, y), height: Math.abs(y - start) };
    const hasRightSide = shareOf(list.y, bottom(list), (row) => hasSideAt(right(select), row)) > 0.9;
    if (list.height > 1.3 * select.height && hasRightSide) return list;
  }
  return undefined;
}
