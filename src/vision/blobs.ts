import { bottom, fromEdges, type Rect, right } from '../base/geometry.ts';
import type { Gray } from './gray.ts';

/** Marked pixels that touch, corners included. */
export interface Blob {
  readonly box: Rect;
  readonly pixels: number;
  /** Where each of its rows starts and ends, from the top. */
  readonly rows: readonly { readonly left: number; readonly right: number }[];
}

let marks = new Uint8Array(0);
let queue = new Int32Array(0);

/** Marks the pixels that differ from a tone by `contrast` or more in its direction. A blank border saves bounds checks. */
function markPixels({ data, stride, width, height }: Gray, area: Rect, tone: number, contrast: number): number {
  const size = (area.width + 2) * (area.height + 2);
  if (marks.length < size) {
    marks = new Uint8Array(2 * size);
    queue = new Int32Array(2 * size);
  }
  const low = contrast > 0 ? Math.ceil(tone + contrast) : 0;
  const high = contrast > 0 ? 255 : Math.floor(tone + contrast);
  const left = Math.max(0, area.x);
  const end = Math.min(width, right(area));
  let count = 0;
  for (let y = Math.max(0, area.y); y < Math.min(height, bottom(area)); y++) {
    const row = (y - area.y + 1) * (area.width + 2) + 1 - area.x;
    for (let x = left; x < end; x++) {
      const value = data[y * stride + x];
      if (value < low || value > high) continue;
      marks[row + x] = 1;
      count++;
    }
  }
  return count;
}

/** The blobs of pixels that are lighter than `tone` by `contrast`, or darker if that is negative. From the top down. */
export function blobsIn(gray: Gray, area: Rect, tone: number, contrast: number): Blob[] {
  const stride = area.width + 2;
  const blobs: Blob[] = [];
  let first = 0;
  // Every mark is cleared as it is taken, so the buffer is blank again at the end.
  for (let remaining = area.width > 0 ? markPixels(gray, area, tone, contrast) : 0; remaining > 0; ) {
    first = marks.indexOf(1, first);
    const top = (first / stride) | 0;
    const rows: { left: number; right: number }[] = [];
    let left = right(area);
    let end = area.x;
    let pixels = 0;
    queue[pixels++] = first;
    marks[first] = 0;
    for (let next = 0; next < pixels; next++) {
      const at = queue[next];
      const row = (at / stride) | 0;
      const x = area.x + at - row * stride - 1;
      if (row - top === rows.length) rows.push({ left: x, right: x + 1 });
      const span = rows[row - top];
      span.left = Math.min(span.left, x);
      span.right = Math.max(span.right, x + 1);
      left = Math.min(left, x);
      end = Math.max(end, x + 1);
      for (let middle = at - stride; middle <= at + stride; middle += stride) {
        for (let other = middle - 1; other <= middle + 1; other++) {
          if (marks[other] === 0) continue;
          marks[other] = 0;
          queue[pixels++] = other;
        }
      }
    }
    remaining -= pixels;
    const y = area.y + top - 1;
    blobs.push({ box: fromEdges(left, y, end, y + rows.length), pixels, rows });
  }
  return blobs;
}
