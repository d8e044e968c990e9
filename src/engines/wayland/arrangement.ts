// A compositor lays its outputs out in logical units, whose size differs from one output to the next.
// Engines speak in pixels, so each output gets its own pixels, in the same order and without overlap.
import { DaError } from '../../base/errors.ts';
import { bottom, centerOf, clamp, fromEdges, type Point, type Rect, right, type Size } from '../../base/geometry.ts';
import type { Display, WindowInfo } from '../../desktop/engine.ts';

export interface Output {
  /** Its `wl_output`. */
  readonly id: number;
  readonly name: string;
  readonly logical: Rect;
  /** Its size in pixels, after any rotation. */
  readonly pixels: Size;
  /** Quarter turns anticlockwise, plus 4 if it is mirrored. */
  readonly transform: number;
  /** What programs are told to draw at, rounded up. */
  readonly wholeScale: number;
}

export interface PlacedOutput extends Output {
  readonly area: Rect;
  /** Pixels in one logical unit. */
  readonly scale: number;
}

/** An offset that stays inside a pixel, whether a program rounds positions or truncates them. */
const INTO_PIXEL = 0.25;

/** Where each output starts on one axis: right after the outputs that end before it, or in step with one beside it. */
function startsAlong(outputs: readonly Output[], start: 'x' | 'y', length: 'width' | 'height'): number[] {
  const starts = new Map<Output, number>();
  for (const output of outputs.toSorted((a, b) => a.logical[start] - b.logical[start])) {
    const bounds = [...starts].map(([{ logical, pixels }, at]) => {
      const offset = output.logical[start] - logical[start];
      const within = Math.min(offset, logical[length]);
      return at + Math.round((within * pixels[length]) / logical[length]) + offset - within;
    });
    starts.set(output, Math.max(0, ...bounds));
  }
  return outputs.map((output) => starts.get(output) ?? 0);
}

function clampedTo(rect: Rect, { x, y }: Point): Point {
  return { x: clamp(x, rect.x, right(rect) - 1), y: clamp(y, rect.y, bottom(rect) - 1) };
}

function distance(rect: Rect, point: Point): number {
  const nearest = clampedTo(rect, point);
  return Math.hypot(nearest.x - point.x, nearest.y - point.y);
}

export class Arrangement {
  readonly outputs: readonly PlacedOutput[];

  constructor(all: readonly Output[]) {
    // Of outputs that mirror each other, one is enough.
    const outputs = all.filter(
      (output) => output === all.find(({ logical: { x, y } }) => x === output.logical.x && y === output.logical.y),
    );
    if (outputs.length === 0)
      throw new DaError('NO_DISPLAY', 'the compositor has no output', 'Connect a display, or switch one on.');
    const lefts = startsAlong(outputs, 'x', 'width');
    const tops = startsAlong(outputs, 'y', 'height');
    this.outputs = outputs.map((output, index) => ({
      ...output,
      area: { x: lefts[index], y: tops[index], ...output.pixels },
      scale: output.pixels.width / output.logical.width,
    }));
  }

  /** Wayland has no primary output, so the one nearest the origin stands for it. */
  displays(): Display[] {
    const primary = this.#nearest('logical', { x: 0, y: 0 });
    return this.outputs.map((output) => ({
      name: output.name,
      primary: output === primary,
      area: output.area,
      scaleFactor: output.scale === 1 ? output.wholeScale : Math.round(output.scale * 100) / 100,
      rotation: ((4 - (output.transform % 4)) % 4) * 90,
    }));
  }

  /** The output that shows a pixel, and the logical offset into it. A pixel between outputs goes to the nearest. */
  locate(pixel: Point): { output: PlacedOutput; offset: Point } {
    const output = this.#nearest('area', pixel);
    const { area, logical } = output;
    const { x, y } = clampedTo(area, pixel);
    const offset = {
      x: ((x - area.x + INTO_PIXEL) * logical.width) / area.width,
      y: ((y - area.y + INTO_PIXEL) * logical.height) / area.height,
    };
    return { output, offset };
  }

  pointToPixels(point: Point): Point {
    const { area, logical, scale } = this.#nearest('logical', point);
    return {
      x: area.x + Math.floor((point.x - logical.x) * scale),
      y: area.y + Math.floor((point.y - logical.y) * scale),
    };
  }

  /** A rectangle is measured by the output that has its middle. */
  toPixels(rect: Rect): NonNullable<WindowInfo['content']> {
    const { area, logical, scale } = this.#nearest('logical', centerOf(rect));
    return { area: rescaled(rect, logical, area, scale), scale };
  }

  toLogical(rect: Rect): Rect {
    const { area, logical, scale } = this.#nearest('area', centerOf(rect));
    return rescaled(rect, area, logical, 1 / scale);
  }

  #nearest(space: 'area' | 'logical', point: Point): PlacedOutput {
    return this.outputs.reduce((a, b) => (distance(b[space], point) < distance(a[space], point) ? b : a));
  }
}

function rescaled(rect: Rect, from: Point, to: Point, scale: number): Rect {
  const along = (axis: 'x' | 'y', value: number): number => to[axis] + Math.round((value - from[axis]) * scale);
  return fromEdges(along('x', rect.x), along('y', rect.y), along('x', right(rect)), along('y', bottom(rect)));
}
