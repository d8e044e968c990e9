import { type Gray, grayAt, median } from '../gray.ts';
import { type Box, widthOf } from './box.ts';

export interface Tones {
  readonly background: number;
  readonly ink: number;
  /** The share of the rim that has the background's tone. */
  readonly calm: number;
}

/** Takes the background from around a box, and the ink from what differs most from it inside. */
export function tonesOf(gray: Gray, box: Box): Tones {
  const { left, top, right, bottom } = box;
  const rim: number[] = [];
  const step = Math.ceil(widthOf(box) / 48);
  for (let x = left; x < right; x += step) rim.push(grayAt(gray, x, top - 1), grayAt(gray, x, bottom));
  for (let y = top; y < bottom; y += step) rim.push(grayAt(gray, left - 1, y), grayAt(gray, right, y));
  const background = median(rim);

  let [darkest, lightest, balance] = [background, background, 0];
  for (let y = top; y < bottom; y++) {
    for (let at = y * gray.stride + left; at < y * gray.stride + right; at++) {
      const value = gray.data[at];
      if (value < darkest) darkest = value;
      if (value > lightest) lightest = value;
      balance += (value - background) * Math.abs(value - background);
    }
  }
  const ink = balance < 0 ? darkest : lightest;
  const tolerance = Math.max(4, Math.abs(ink - background) / 5);
  return {
    background,
    ink,
    calm: rim.filter((value) => Math.abs(value - background) <= tolerance).length / rim.length,
  };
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
