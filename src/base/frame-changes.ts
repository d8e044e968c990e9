import { bytesOf, type Frame } from './frame.ts';
import { fromEdges, type Rect } from './geometry.ts';

/**
 * The areas in which `part` differs from the same place in `whole`, from top to bottom. Changes with fewer than
 * `minGapRows` unchanged rows between them share one area.
 */
export function changedAreas(whole: Frame, part: Frame, minGapRows: number): Rect[] {
  const { x, y, width, height } = part.area;
  const oldBytes = bytesOf(whole.pixels);
  const newBytes = bytesOf(part.pixels);
  const bands: { left: number; top: number; right: number; bottom: number }[] = [];
  for (let row = 0; row < height; row++) {
    const oldStart = (y + row - whole.area.y) * whole.area.width + x - whole.area.x;
    const newStart = row * width;
    if (oldBytes.compare(newBytes, 4 * newStart, 4 * (newStart + width), 4 * oldStart, 4 * (oldStart + width)) === 0)
      continue;
    let band = bands.at(-1);
    if (!band || row - band.bottom >= minGapRows) {
      band = { left: width, top: row, right: 0, bottom: row };
      bands.push(band);
    }
    // Only the columns outside the band so far can widen it.
    let left = 0;
    while (left < band.left && whole.pixels[oldStart + left] === part.pixels[newStart + left]) left++;
    let right = width;
    while (right > band.right && whole.pixels[oldStart + right - 1] === part.pixels[newStart + right - 1]) right--;
    Object.assign(band, { left, right, bottom: row + 1 });
  }
  return bands.map(({ left, top, right, bottom }) => fromEdges(x + left, y + top, x + right, y + bottom));
}
