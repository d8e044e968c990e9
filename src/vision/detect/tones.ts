import type { Gray } from '../gray.ts';
import { type Box, widthOf } from './box.ts';

export interface Tones {
  readonly background: number;
  readonly ink: number;
  /** The share of the rim that has the background's tone. */
  readonly flatness: number;
}

/** How many pixels have each tone. */
class Histogram {
  readonly counts = new Int32Array(256);
  total = 0;

  clear(): void {
    this.counts.fill(0);
    this.total = 0;
  }

  /** Takes every `step`th row. */
  add({ data, stride, width, height }: Gray, left: number, top: number, right: number, bottom: number, step = 1): void {
    const { counts } = this;
    const from = Math.max(0, left);
    const to = Math.min(width, right);
    for (let y = Math.max(0, top); y < Math.min(height, bottom); y += step) {
      for (let at = y * stride + from; at < y * stride + to; at++) counts[data[at]]++;
      this.total += Math.max(0, to - from);
    }
  }

  shareNear(tone: number, tolerance: number): number {
    let count = 0;
    for (let other = Math.max(0, tone - tolerance); other <= Math.min(255, tone + tolerance); other++)
      count += this.counts[other];
    return count / this.total;
  }

  /** The tone with this many pixels at or below it. */
  toneAt(rank: number): number {
    let tone = 0;
    for (let count = this.counts[0]; count < rank; ) count += this.counts[++tone];
    return tone;
  }

  commonest(): number {
    let best = 0;
    for (let tone = 1; tone < 256; tone++) if (this.counts[tone] > this.counts[best]) best = tone;
    return best;
  }

  /** The squared distances from a tone of all pixels from there to `end`. */
  energy(tone: number, end: number): number {
    let sum = 0;
    for (let other = Math.min(tone, end); other <= Math.max(tone, end); other++)
      sum += this.counts[other] * (other - tone) * (other - tone);
    return sum;
  }
}

const inside = new Histogram();
const rim = new Histogram();
/** Under a shadowed caption, anything up to this tone is wallpaper. */
const BRIGHT_WALLPAPER = 160;

/** The background is the usual tone around a box, and the ink is what differs most from it inside. */
export function tonesOf(gray: Gray, { left, top, right, bottom }: Box): Tones {
  inside.clear();
  inside.add(gray, left, top, right, bottom, bottom - top > 40 ? 2 : 1);
  rim.clear();
  rim.add(gray, left, top - 1, right, top);
  rim.add(gray, left, bottom - 1, right, bottom + 1);
  rim.add(gray, left - 1, top, left, bottom);
  rim.add(gray, right - 1, top, right, bottom);

  // The rim's tone is the background, unless a line runs along it. Then the commonest tone inside is.
  const outer = rim.toneAt(rim.total >> 1);
  const inner = inside.commonest();
  const background = inside.shareNear(outer, 6) < Math.min(0.2, 0.4 * inside.shareNear(inner, 6)) ? inner : outer;
  const darkest = inside.toneAt(1);
  const lightest = inside.toneAt(inside.total);
  const darker = inside.energy(background, 0);
  const lighter = inside.energy(background, 255);
  const flat = inside.shareNear(background, 3);

  // White captions on a picture have a shadow, which may outweigh them.
  if (
    lightest >= 225 &&
    lightest - background >= 25 &&
    background - darkest >= 25 &&
    flat < 0.25 &&
    lighter > darker / 12
  ) {
    return { background: Math.max(background, BRIGHT_WALLPAPER), ink: lightest, flatness: 0.1 };
  }
  const ink = darker > lighter ? darkest : lightest;
  const tolerance = Math.max(4, Math.ceil(Math.abs(ink - background) / 5));
  return { background, ink, flatness: Math.max(rim.shareNear(background, tolerance), flat > 0.3 ? 0.8 : 0.1) };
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
