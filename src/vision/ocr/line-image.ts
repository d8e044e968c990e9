// Turns a run into what the recogniser was trained on: one line of dark text on white.
import type { Size } from '../../base/geometry.ts';
import type { Run } from '../detect/runs.ts';
import { whiteStrokeAt } from '../detect/white-strokes.ts';
import type { Gray } from '../gray.ts';

export interface LineImage extends Size {
  readonly data: Uint8Array;
  /** Column `margin + x * scale` shows column `x` of the run. */
  readonly margin: number;
  readonly scale: number;
}

export interface Look {
  /** The rows from the top of a capital to the baseline. */
  readonly ascent: number;
  /** Below 1, the image is made narrower, which saves time in proportion. */
  readonly squeeze: number;
  /** Above 1, faint parts of strokes count as full ink. */
  readonly gain: number;
  /** For characters that fill a square and have no baseline: the rows that they take up in a taller image. */
  readonly square: number;
}

export const QUICK_LOOK: Look = { ascent: 18, squeeze: 0.8, gain: 1.1, square: 34 };
export const CAREFUL_LOOKS: readonly Look[] = [
  { ascent: 24, squeeze: 1.05, gain: 1, square: 40 },
  { ascent: 19, squeeze: 1.25, gain: 1.3, square: 29 },
];

const HEIGHT = 36;
/** What the Chinese and Korean models were trained on. */
const CJK_HEIGHT = 48;
const MARGIN = 4;
const MAX_WIDTH = 30_000;

/** Ink from 0 to 1, with a blank border of two pixels. */
function inkOf(gray: Gray, { box, background, ink, isWhiteCaption }: Run, gain: number, isCjk: boolean): Float32Array {
  const { data, stride } = gray;
  const width = box.width + 4;
  const values = new Float32Array(width * (box.height + 4));
  const levels = new Uint16Array(17);
  for (let y = 0; y < box.height; y++) {
    const from = (box.y + y) * stride + box.x;
    const row = values.subarray((y + 2) * width + 2, (y + 3) * width - 2);
    levels.fill(0);
    for (let x = 0; x < box.width; x++) {
      const share = isWhiteCaption ? whiteStrokeAt(gray, from + x) : (data[from + x] - background) / (ink - background);
      row[x] = Math.min(1, Math.max(0, share));
      levels[Math.floor(row[x] * 16)]++;
    }
    // What nearly a whole row shares is an underline, a grid line or a gradient.
    let floor = 0;
    if (box.width > (isCjk ? 6 : 2.5) * box.height)
      for (let below = levels[0]; below < 0.18 * box.width; ) below += levels[++floor];
    for (let x = 0; x < box.width; x++) row[x] = Math.max(0, row[x] - floor / 16) * gain;
  }
  return values;
}

const cubic = (distance: number): number =>
  distance < 1
    ? (1.5 * distance - 2.5) * distance ** 2 + 1
    : distance < 2
      ? ((2.5 - 0.5 * distance) * distance - 4) * distance + 2
      : 0;

/** Resamples each row, and returns the result transposed, so that a second call does the columns. */
function resampleRows(
  source: Float32Array,
  width: number,
  newWidth: number,
  scale: number,
  offset: number,
): Float32Array {
  const height = source.length / width;
  const result = new Float32Array(newWidth * height);
  const spread = Math.max(1, 1 / scale);
  for (let x = 0; x < newWidth; x++) {
    const centre = (x + 0.5 - offset) / scale - 0.5;
    const last = Math.min(width - 1, Math.floor(centre + 2 * spread));
    for (let tap = Math.max(0, Math.ceil(centre - 2 * spread)); tap <= last; tap++) {
      const weight = cubic(Math.abs(tap - centre) / spread) / spread;
      for (let y = 0; y < height; y++) result[x * height + y] += weight * source[y * width + tap];
    }
  }
  return result;
}

export function lineImage(gray: Gray, run: Run, look: Look, isCjk: boolean): LineImage {
  const { box } = run;
  const height = isCjk ? CJK_HEIGHT : HEIGHT;
  const tallness = isCjk ? look.square / box.height : Math.min(look.ascent / run.ascent, (HEIGHT - 2) / box.height);
  const scale = Math.min(
    tallness * (isCjk ? 1 : Math.max(look.squeeze, box.width < 1.4 * box.height ? 1 : 0)),
    MAX_WIDTH / box.width,
  );
  const width = Math.ceil(box.width * scale) + 2 * MARGIN;
  const top = isCjk
    ? (height - look.square + tallness) / 2
    : Math.min((HEIGHT - 1.15 * run.ascent * tallness) / 2, HEIGHT - 1 - box.height * tallness);
  const columns = resampleRows(inkOf(gray, run, look.gain, isCjk), box.width + 4, width, scale, MARGIN - 2 * scale);
  const ink = resampleRows(columns, box.height + 4, height, tallness, top - 2 * tallness);
  const data = new Uint8ClampedArray(ink.length);
  for (let at = 0; at < ink.length; at++) data[at] = 255 - 255 * ink[at];
  return { width, height, data: new Uint8Array(data.buffer), margin: MARGIN, scale };
}
