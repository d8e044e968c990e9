import type { Frame } from '../base/frame.ts';
import type { Rect } from '../base/geometry.ts';
import type { Picture } from './picture.ts';

/** Counts pixels whose every channel is within `tolerance` of a colour. */
export function countColour({ pixels }: Frame, [red, green, blue]: readonly number[], tolerance: number): number {
  let count = 0;
  for (let index = 0; index < pixels.length; index++) {
    const pixel = pixels[index];
    const isNear =
      Math.abs(((pixel >> 16) & 0xff) - red) <= tolerance &&
      Math.abs(((pixel >> 8) & 0xff) - green) <= tolerance &&
      Math.abs((pixel & 0xff) - blue) <= tolerance;
    if (isNear) count++;
  }
  return count;
}

/** The share of pixels in which some channel differs by more than `tolerance`. The pictures have one size. */
export function differingShare({ rgb: a }: Picture, { rgb: b }: Picture, tolerance: number): number {
  if (Buffer.compare(a, b) === 0) return 0;
  let count = 0;
  for (let at = 0; at < a.length; at += 3) {
    const differs =
      Math.abs(a[at] - b[at]) > tolerance ||
      Math.abs(a[at + 1] - b[at + 1]) > tolerance ||
      Math.abs(a[at + 2] - b[at + 2]) > tolerance;
    if (differs) count++;
  }
  return (count * 3) / a.length;
}

/** The part of a picture at an offset. */
export function cropPicture({ rgb, width: stride }: Picture, { x, y, width, height }: Rect): Picture {
  const part = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * stride + x) * 3;
    part.set(rgb.subarray(start, start + width * 3), row * width * 3);
  }
  return { width, height, rgb: part };
}
