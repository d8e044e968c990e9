import { areaOf, type Rect } from './geometry.ts';

/** Raw screen pixels, row by row, each `0x??RRGGBB`. The top byte means nothing. */
export interface Frame {
  readonly area: Rect;
  readonly pixels: Uint32Array;
}

export function bytesOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** Copies the part `area` of one frame into the same place of another. */
export function copyArea(from: Frame, to: Frame, area: Rect): void {
  const offset = ({ area: { x, y, width } }: Frame, row: number): number => (row - y) * width + area.x - x;
  for (let row = area.y; row < area.y + area.height; row++) {
    const start = offset(from, row);
    to.pixels.set(from.pixels.subarray(start, start + area.width), offset(to, row));
  }
}

export const copyOf = ({ area, pixels }: Frame): Frame => ({ area, pixels: pixels.slice() });

export const blackFrame = (area: Rect): Frame => ({ area, pixels: new Uint32Array(areaOf(area)) });

/** A copy of one part of a frame. */
export function cropFrame(frame: Frame, area: Rect): Frame {
  const part = blackFrame(area);
  copyArea(frame, part, area);
  return part;
}
