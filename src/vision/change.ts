import { bytesOf, type Frame } from '../base/frame.ts';
import { areaOf, fromEdges, type Point, type Rect, union } from '../base/geometry.ts';

export interface Change {
  readonly area: Rect;
  readonly pixels: number;
  /** The area in small pieces, less those in which nothing changed. */
  readonly parts: readonly Rect[];
}

const TILE = 16;
const MAX_CARET_HEIGHT = 96;

const isSameColour = (a: number, b: number): boolean => ((a ^ b) & 0xffffff) === 0;

/** A bar, a block or an underline that flips as a whole. A glyph that turns into another changes each pixel differently. */
function isCaret({ area, pixels }: Change, before: Frame, after: Frame): boolean {
  const { width, height } = area;
  const hasItsShape = (width <= 0.7 * height && height <= MAX_CARET_HEIGHT) || (height <= 4 && width <= 32);
  if (!hasItsShape || pixels < 0.7 * areaOf(area)) return false;
  const stride = after.area.width;
  const corner = (area.y - after.area.y) * stride + area.x - after.area.x;
  let alike = 0;
  for (let top = corner; top < corner + width; top++) {
    if (isSameColour(before.pixels[top], after.pixels[top])) continue;
    for (let at = top; at < top + height * stride; at += stride)
      if (isSameColour(before.pixels[at], before.pixels[top]) && isSameColour(after.pixels[at], after.pixels[top]))
        alike++;
  }
  // A block shows the letter under it.
  return alike >= 0.45 * areaOf(area);
}

/** Where two frames of one area differ, apart from a blinking caret and from places that do not `count`. */
export function changeBetween(before: Frame, after: Frame, counts: (point: Point) => boolean): Change | undefined {
  const { x: originX, y: originY, width, height } = after.area;
  const old = before.pixels;
  const fresh = after.pixels;
  const oldBytes = bytesOf(old);
  const freshBytes = bytesOf(fresh);
  const parts: Rect[] = [];
  let pixels = 0;
  for (let top = 0; top < height; top += TILE) {
    const end = Math.min(height, top + TILE);
    if (oldBytes.compare(freshBytes, top * width * 4, end * width * 4, top * width * 4, end * width * 4) === 0)
      continue;
    for (let left = 0; left < width; left += TILE) {
      let minX = width;
      let minY = height;
      let maxX = 0;
      let maxY = 0;
      let count = 0;
      for (let y = top; y < end; y++) {
        for (let x = left, last = Math.min(width, left + TILE); x < last; x++) {
          if (isSameColour(old[y * width + x], fresh[y * width + x])) continue;
          minX = Math.min(minX, x);
          maxX = Math.max(maxX, x);
          minY = Math.min(minY, y);
          maxY = y;
          count++;
        }
      }
      if (count === 0 || !counts({ x: originX + minX, y: originY + minY })) continue;
      parts.push(fromEdges(originX + minX, originY + minY, originX + maxX + 1, originY + maxY + 1));
      pixels += count;
    }
  }
  const change = parts.length > 0 ? { area: union(parts), pixels, parts } : undefined;
  return change && !isCaret(change, before, after) ? change : undefined;
}
