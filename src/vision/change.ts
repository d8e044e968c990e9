import { bytesOf, type Frame } from '../base/frame.ts';
import { areaOf, fromEdges, type Point, type Rect, union } from '../base/geometry.ts';

export interface Change {
  readonly area: Rect;
  readonly pixels: number;
}

const TILE = 16;
const LONGEST_CARET = 96;

/** A bar, a block or an underline that flips as a whole. No glyph or control fills its box like that. */
function isCaret({ area, pixels }: Change): boolean {
  const { width, height } = area;
  const isUpright = width <= 0.7 * height && height <= LONGEST_CARET;
  const isUnderline = height <= 4 && width <= 32;
  return (isUpright && width <= 3) || ((isUpright || isUnderline) && pixels >= 0.85 * areaOf(area));
}

/** Where two frames of one area differ, apart from a blinking caret and from places that do not `count`. */
export function changeBetween(before: Frame, after: Frame, counts: (point: Point) => boolean): Change | undefined {
  const { x: originX, y: originY, width, height } = after.area;
  const [old, fresh] = [before.pixels, after.pixels];
  const [oldBytes, freshBytes] = [bytesOf(old), bytesOf(fresh)];
  const parts: Rect[] = [];
  let pixels = 0;
  for (let top = 0; top < height; top += TILE) {
    const end = Math.min(height, top + TILE);
    if (oldBytes.compare(freshBytes, top * width * 4, end * width * 4, top * width * 4, end * width * 4) === 0)
      continue;
    for (let left = 0; left < width; left += TILE) {
      let [minX, minY, maxX, maxY, count] = [width, height, 0, 0, 0];
      for (let y = top; y < end; y++) {
        for (let x = left, last = Math.min(width, left + TILE); x < last; x++) {
          if (((old[y * width + x] ^ fresh[y * width + x]) & 0xffffff) === 0) continue;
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
  const change = parts.length > 0 ? { area: union(parts), pixels } : undefined;
  return change && !isCaret(change) ? change : undefined;
}
