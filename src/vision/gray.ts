import { crc32 } from 'node:zlib';
import { bytesOf, type Frame } from '../base/frame.ts';
import type { Rect, Size } from '../base/geometry.ts';

/** Brightness alone. Rows are padded to whole 32-bit words, so that flat stretches can be skipped four at a time. */
export interface Gray extends Size {
  readonly stride: number;
  readonly data: Uint8Array;
}

/** From row `top` up to, but not including, row `bottom`. */
export interface Band {
  readonly top: number;
  readonly bottom: number;
}

export const strideFor = (width: number): number => (width + 3) & ~3;

/** An image that workers can read without a copy. */
export function sharedGray({ width, height }: Size): Gray {
  const stride = strideFor(width);
  return { width, height, stride, data: new Uint8Array(new SharedArrayBuffer(stride * height)) };
}

function convertRow(pixels: Uint32Array, start: number, width: number, row: Uint8Array): void {
  for (let x = 0; x < width; x++) {
    const pixel = pixels[start + x];
    row[x] = (((pixel >> 16) & 0xff) * 77 + ((pixel >> 8) & 0xff) * 141 + (pixel & 0xff) * 38) >> 8;
  }
  row.fill(row[width - 1], width);
}

/** For each image, the checksums of the rows of the frame that it was last made from. */
const checksumsOf = new WeakMap<Gray, number[]>();

/** Brings `gray` up to date with a frame of its size, and returns the rows that changed. */
export function updateGray(gray: Gray, { pixels }: Frame): Band[] {
  const { width, height, stride } = gray;
  const checksums = checksumsOf.get(gray) ?? [];
  checksumsOf.set(gray, checksums);
  const data = bytesOf(gray.data);
  const row = Buffer.allocUnsafeSlow(stride);
  const changed: Band[] = [];
  for (let y = 0; y < height; y++) {
    // A checksum takes a fraction of the time of a conversion, and none of the memory of a kept frame.
    const checksum = crc32(pixels.subarray(y * width, (y + 1) * width));
    if (checksum === checksums[y]) continue;
    checksums[y] = checksum;
    convertRow(pixels, y * width, width, row);
    if (row.compare(data, y * stride, (y + 1) * stride) === 0) continue;
    row.copy(data, y * stride);
    const top = changed.at(-1)?.bottom === y ? Number(changed.pop()?.top) : y;
    changed.push({ top, bottom: y + 1 });
  }
  return changed;
}

/** The brightness at a point, or at the nearest one inside the image. */
export function grayAt({ data, stride, width, height }: Gray, x: number, y: number): number {
  return data[(y < 0 ? 0 : y >= height ? height - 1 : y) * stride + (x < 0 ? 0 : x >= width ? width - 1 : x)];
}

export function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1];
}

/** Flat themes draw their controls with very little contrast. */
export const FAINT_STEP = 4;

/** Whether a pixel differs from the one above it. */
export const stepsDown = (gray: Gray, x: number, y: number): boolean =>
  Math.abs(grayAt(gray, x, y) - grayAt(gray, x, y - 1)) >= FAINT_STEP;

/** Whether a pixel differs from the one on its left. */
export const stepsAcross = (gray: Gray, x: number, y: number): boolean =>
  Math.abs(grayAt(gray, x, y) - grayAt(gray, x - 1, y)) >= FAINT_STEP;

const toneCounts = new Uint16Array(256);

/** The median brightness of an area, from a few hundred of its pixels. */
export function usualTone(gray: Gray, { x, y, width, height }: Rect): number {
  const rowStep = Math.ceil(height / 16);
  const columnStep = Math.ceil(width / 24);
  let count = 0;
  toneCounts.fill(0);
  for (let row = 0; row < height; row += rowStep)
    for (let column = 0; column < width; column += columnStep, count++) toneCounts[grayAt(gray, x + column, y + row)]++;
  let tone = 0;
  for (let below = toneCounts[0]; below <= count >> 1 && tone < 255; ) below += toneCounts[++tone];
  return tone;
}
