import type { Frame } from '../base/frame.ts';
import { bottom, clamp, grown, type Rect, right } from '../base/geometry.ts';

const SIDE = 8;
const SAMPLES = 3;
const MIN_INK_CONTRAST = 40;
const MAX_MEAN_DIFFERENCE = 22;

/** A small picture of an icon's ink, the same on a lighter or a darker ground. */
export function shapeOf({ area, pixels }: Frame, box: Rect): Uint8Array {
  const steps = SIDE * SAMPLES;
  const sums = new Array<number>(SIDE * SIDE).fill(0);
  for (let down = 0; down < steps; down++) {
    const y = clamp(Math.floor(box.y + ((down + 0.5) * box.height) / steps) - area.y, 0, area.height - 1);
    for (let across = 0; across < steps; across++) {
      const pixel =
        pixels[
          y * area.width + clamp(Math.floor(box.x + ((across + 0.5) * box.width) / steps) - area.x, 0, area.width - 1)
        ];
      sums[Math.floor(down / SAMPLES) * SIDE + Math.floor(across / SAMPLES)] +=
        ((pixel >> 16) & 0xff) + ((pixel >> 8) & 0xff) + (pixel & 0xff);
    }
  }
  const darkest = Math.min(...sums);
  const lightest = Math.max(...sums);
  return Uint8Array.from(sums, (sum) => (255 * (sum - darkest)) / (lightest - darkest || 1));
}

export function isSameShape(a: Uint8Array, b: Uint8Array): boolean {
  return a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) <= MAX_MEAN_DIFFERENCE * a.length;
}

/** Upright, and of one colour throughout. */
export function isBlockCaret(frame: Frame, box: Rect): boolean {
  const { width, height } = box;
  return width >= 6 && width <= 0.75 * height && shapeOf(frame, grown(box, -2)).every((value) => value === 0);
}

/** The parts of a box between its `count - 1` widest stretches of blank columns, and the narrowest of those. */
export function partsOf({ area, pixels }: Frame, box: Rect, count: number): { parts: Rect[]; gap: number } {
  const green = (x: number, y: number): number => (pixels[(y - area.y) * area.width + x - area.x] >> 8) & 0xff;
  const gaps: { x: number; width: number }[] = [];
  for (let x = Math.ceil(box.x), start = x; x < right(box); x++) {
    let isBlank = true;
    for (let y = Math.ceil(box.y); isBlank && y < bottom(box); y++)
      isBlank = Math.abs(green(x, y) - green(x, Math.ceil(box.y) - 1)) < MIN_INK_CONTRAST;
    if (isBlank) continue;
    if (x > start && start > box.x) gaps.push({ x: start, width: x - start });
    start = x + 1;
  }
  const widest = gaps.sort((a, b) => b.width - a.width).slice(0, count - 1);
  const gap = widest.length === count - 1 ? widest[count - 2].width : 0;
  const edges = [box.x, ...widest.sort((a, b) => a.x - b.x).flatMap(({ x, width }) => [x, x + width]), right(box)];
  return {
    gap,
    parts: Array.from({ length: widest.length + 1 }, (_, at) => ({
      ...box,
      x: edges[2 * at],
      width: edges[2 * at + 1] - edges[2 * at],
    })),
  };
}
