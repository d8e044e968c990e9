// Tells content that has scrolled from a hover, a fading scroll bar, or the glow at the end of a list.
import type { Frame } from '../../base/frame.ts';
import type { Rect } from '../../base/geometry.ts';
import { changeBetween } from '../../vision/change.ts';

interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** If this many lines of pixels have shifted by the same distance, the content has scrolled. */
const MIN_MOVED_LINES = 4;
/** Where nothing is recognised at a new place, a change of this share of the lines is a jump of a page or more. */
const MIN_REPLACED_SHARE = 0.25;
/** A scroll bar or a list's glow is at the edge of what changes, so only the middle is compared. */
const EDGE_SHARE = 0.08;
const MIN_SIDE = 24;

/** One number for each row of the area, or for each column. */
function lineHashes({ area: whole, pixels }: Frame, area: Rect, isVertical: boolean): number[] {
  const [count, length] = isVertical ? [area.height, area.width] : [area.width, area.height];
  const [lineStep, pixelStep] = isVertical ? [whole.width, 1] : [1, whole.width];
  const corner = (area.y - whole.y) * whole.width + area.x - whole.x;
  const edge = Math.floor(length * EDGE_SHARE);
  return Array.from({ length: count }, (_, line) => {
    let hash = 0;
    for (let at = edge; at < length - edge; at++)
      hash = Math.imul(hash, 31) + (pixels[corner + line * lineStep + at * pixelStep] & 0xffffff);
    return hash | 0;
  });
}

/** The stretch of the screen along the axis in which content has scrolled, if any has. */
export function scrolledStretch(before: Frame, after: Frame, isVertical: boolean): Stretch | undefined {
  const area = changeBetween(before, after, () => true)?.area;
  if (!area || Math.min(area.width, area.height) < MIN_SIDE / 3 || Math.max(area.width, area.height) < MIN_SIDE)
    return undefined;
  const [old, fresh] = [before, after].map((frame) => lineHashes(frame, area, isVertical));
  const places = Map.groupBy(old.keys(), (line) => old[line]);
  const shifts = new Map<number, Stretch & { count: number }>();
  for (const [line, hash] of fresh.entries()) {
    const [place, another] = places.get(hash) ?? [];
    if (place === undefined || another !== undefined || place === line) continue;
    const { from = Math.min(line, place), count = 0 } = shifts.get(line - place) ?? {};
    shifts.set(line - place, { from, to: Math.max(line, place), count: count + 1 });
  }
  const start = isVertical ? area.y : area.x;
  const moved = [...shifts.values()].filter(({ count }) => count >= MIN_MOVED_LINES);
  if (moved.length > 0)
    return {
      from: start + Math.min(...moved.map(({ from }) => from)),
      to: start + Math.max(...moved.map(({ to }) => to)),
    };
  const replaced = fresh.filter((hash, line) => hash !== old[line]).length;
  const [length, breadth] = isVertical ? [after.area.height, area.width] : [after.area.width, area.height];
  const isReplaced = replaced >= MIN_REPLACED_SHARE * length && breadth >= MIN_SIDE;
  return isReplaced ? { from: start, to: start + fresh.length } : undefined;
}
