import type { Frame } from './frame.ts';
import { bottom, fromEdges, intersection, type Rect, right } from './geometry.ts';

/** A mid grey, which reads as neither a dark window nor an empty page. */
const BLANK = 0x808080;

const blankedFrames = new WeakSet<Frame>();

/** What is left of an area once the holes are cut out of it. */
export function subtract(area: Rect, holes: readonly Rect[]): Rect[] {
  const around = (part: Rect, hole: Rect): Rect[] => {
    const cut = intersection(part, hole);
    if (!cut) return [part];
    return [
      fromEdges(part.x, part.y, right(part), cut.y),
      fromEdges(part.x, bottom(cut), right(part), bottom(part)),
      fromEdges(part.x, cut.y, cut.x, bottom(cut)),
      fromEdges(right(cut), cut.y, right(part), bottom(cut)),
    ].filter(({ width, height }) => width > 0 && height > 0);
  };
  return holes.reduce((parts, hole) => parts.flatMap((part) => around(part, hole)), [area]);
}

/** Paints over every pixel that these areas of the screen touch. */
export function blank(frame: Frame, areas: readonly Rect[]): void {
  const { area, pixels } = frame;
  for (const hidden of areas) {
    const part = intersection(area, hidden);
    if (!part) continue;
    blankedFrames.add(frame);
    for (let y = Math.floor(part.y); y < bottom(part); y++) {
      const origin = (y - area.y) * area.width - area.x;
      pixels.fill(BLANK, origin + Math.floor(part.x), origin + Math.ceil(right(part)));
    }
  }
}

/** Whether `blank` has painted over any of this frame. */
export const hasBlanks = (frame: Frame): boolean => blankedFrames.has(frame);
