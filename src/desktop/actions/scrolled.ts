// Tells content that has scrolled from a hover, a fading scroll bar, or the glow at the end of a list.
import type { Frame } from '../../base/frame.ts';
import type { Rect } from '../../base/geometry.ts';
import { changeBetween } from '../../vision/change.ts';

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

export function hasScrolled(before: Frame, after: Frame, isVertical: boolean): boolean {
  const area = changeBetween(before, after, () => true)?.area;
  if (!area || Math.min(area.width, area.height) < MIN_SIDE / 3 || Math.max(area.width, area.height) < MIN_SIDE)
    return false;
  const [old, fresh] = [before, after].map((frame) => lineHashes(frame, area, isVertical));
  const places = Map.groupBy(old.keys(), (line) => old[line]);
  const shifts = new Map<number, number>();
  for (const [line, hash] of fresh.entries()) {
    const [place, another] = places.get(hash) ?? [];
    if (place !== undefined && another === undefined && place !== line)
      shifts.set(line - place, (shifts.get(line - place) ?? 0) + 1);
  }
  if (Math.max(0, ...shifts.values()) >= MIN_MOVED_LINES) return true;
  const replaced = fresh.filter((hash, line) => hash !== old[line]).length;
  const [length, breadth] = isVertical ? [after.area.height, area.width] : [after.area.width, area.height];
  return replaced >= MIN_REPLACED_SHARE * length && breadth >= MIN_SIDE;
}
