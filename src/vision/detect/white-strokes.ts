// Captions on wallpaper are thin white strokes. Little in a photograph is both that thin and that white.
import type { Gray } from '../gray.ts';
import type { Box } from './box.ts';

/** A stroke is narrower than twice this. */
const REACH = 3;
const MIN_TONE = 120;
/** Over a nearly white wallpaper, noise must not pass for a stroke. */
const MIN_RANGE = 70;

/** From 0 to 1: how far a pixel is on the way to white from the darker pixels on both its sides. */
export function whiteStrokeAt({ data, stride }: Gray, at: number): number {
  const tone = data[at];
  if (tone < MIN_TONE || at < REACH * (stride + 1) || at >= data.length - REACH * (stride + 1)) return 0;
  let ground = tone;
  for (let direction = 0; direction < 4; direction++) {
    const step = direction === 0 ? 1 : stride + direction - 2;
    const before = Math.min(data[at - step], data[at - 2 * step], data[at - 3 * step]);
    const after = Math.min(data[at + step], data[at + 2 * step], data[at + 3 * step]);
    ground = Math.min(ground, Math.max(before, after));
  }
  // A shadow darkens the ground, which would make the wallpaper between the letters look like ink.
  ground = Math.max(ground, MIN_TONE - 20);
  return Math.max(0, tone - ground) / Math.max(MIN_RANGE, 255 - ground);
}

/** An image that is black but for the clear white strokes inside some areas. */
export function whiteStrokes(gray: Gray, areas: readonly Box[]): Gray {
  const { width, height, stride } = gray;
  const data = new Uint8Array(stride * height);
  // Areas overlap, so each row is done once, from the first of them to the last.
  const lefts = new Int32Array(height).fill(width);
  const rights = new Int32Array(height);
  for (const { left, top, right, bottom } of areas) {
    for (let y = top; y < bottom; y++) {
      lefts[y] = Math.min(lefts[y], left);
      rights[y] = Math.max(rights[y], right);
    }
  }
  for (let y = 0; y < height; y++) {
    for (let at = y * stride + lefts[y]; at < y * stride + rights[y]; at++) {
      const tone = gray.data[at];
      if (
        tone < 160 ||
        (tone === gray.data[at - 2] && tone === gray.data[at + 2] && tone === gray.data[at - 2 * stride])
      )
        continue;
      const stroke = whiteStrokeAt(gray, at);
      if (stroke > 0.4) data[at] = 255 * stroke;
    }
  }
  return { width, height, stride, data };
}
