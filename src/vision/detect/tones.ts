import { type Gray, grayAt, median } from '../gray.ts';
import { type Box, widthOf } from './box.ts';

export interface Tones {
  readonly background: number;
  readonly ink: number;
  /** The share of the rim that has the background's tone. */
  readonly calm: number;
}

const histogram = new Uint32Array(256);

/** The background is the commonest tone in and around a box, and the ink is what differs most from it. */
export function tonesOf(gray: Gray, box: Box): Tones {
  const { left, top, right, bottom } = box;
  histogram.fill(0);
  for (let y = top; y < bottom; y++) for (let at = y * gray.stride + left; at < y * gray.stride + right; at++) histogram[gray.data[at]]++;
  const rim: number[] = [];
  const step = Math.ceil(widthOf(box) / 48);
  for (let x = left; x < right; x += step) rim.push(grayAt(gray, x, top - 1), grayAt(gray, x, bottom - 1), grayAt(gray, x, bottom));
  for (let y = top; y < bottom; y += step) rim.push(grayAt(gray, left - 1, y), grayAt(gray, right - 1, y));

  // Lines may lie along the rim and bold ink may fill the box, but rarely both.
  const countNear = (tone: number, tolerance: number): number => histogram.subarray(Math.max(0, tone - tolerance), tone + tolerance + 1).reduce((sum, count) => sum + count, 0);
  const area = widthOf(box) * (bottom - top);
  const [outer, inner] = [median(rim), histogram.indexOf(Math.max(...histogram))];
  const background = countNear(outer, 6) < 0.4 * countNear(inner, 6) && countNear(outer, 6) < 0.2 * area ? inner : outer;

  let [darker, lighter] = [0, 0];
  for (let tone = 0; tone < 256; tone++) {
    const energy = histogram[tone] * (tone - background) ** 2;
    if (tone < background) darker += energy;
    else lighter += energy;
  }
  const [darkest, lightest] = [histogram.findIndex(Boolean), histogram.findLastIndex(Boolean)];
  const ink = darker > lighter ? darkest : lightest;
  const tolerance = Math.max(4, Math.ceil(Math.abs(ink - background) / 5));
  const calm = Math.max(rim.filter((tone) => Math.abs(tone - background) <= tolerance).length / rim.length, countNear(background, 3) / area > 0.3 ? 0.8 : 0);
  // White captions on a picture have a shadow, which may outweigh them.
  const isShadowed = lightest >= 225 && lightest - background >= 25 && background - darkest >= 25 && countNear(background, 3) < 0.25 * area && lighter > darker / 12;
  return isShadowed ? { background: Math.max(background, 160), ink: lightest, calm: 0 } : { background, ink, calm };
}

/** The same for the same pixels anywhere on the screen. */
export function fingerprintOf({ data, stride }: Gray, box: Box, { background }: Tones): number {
  let low = widthOf(box) ^ 0x9e3779b9;
  let high = background ^ 0x85ebca6b;
  for (let y = box.top; y < box.bottom; y++) {
    for (let at = y * stride + box.left; at < y * stride + box.right; at++) {
      low = Math.imul(low ^ data[at], 0x01000193);
      high = Math.imul(high + data[at], 0x2c1b3c6d) ^ (high >>> 15);
    }
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
