import { DaError } from '../base/errors.ts';
import {
  bottom,
  clamp,
  contains,
  describeRect,
  fromEdges,
  intersection,
  type Point,
  type Rect,
  right,
  type Size,
  union,
} from '../base/geometry.ts';
import type { Display } from './engine.ts';

export type ScaleSetting = 'fit' | number;

/** The smallest reduction at which no client shrinks the image again. */
export function fitScale({ width, height }: Size): number {
  return Math.max(
    1,
    Math.max(width, height) / 1568,
    Math.min(width, height) / 768,
    Math.sqrt((width * height) / 1_150_000),
  );
}

/** The displays at one moment, and the mapping between their physical pixels and the shared coordinate space. */
export class Layout {
  readonly displays: readonly Display[];
  readonly primary: Display;
  readonly scale: number;
  readonly whole: Rect;
  readonly #setting: ScaleSetting;

  constructor(displays: readonly Display[], setting: ScaleSetting) {
    this.displays = displays;
    this.primary = displays.find((display) => display.primary) ?? displays[0];
    this.scale = setting === 'fit' ? fitScale(this.primary.area) : setting;
    this.whole = union(displays.map((display) => display.area));
    this.#setting = setting;
  }

  /** Equal for two layouts in which coordinates mean the same. */
  get fingerprint(): string {
    return [this.primary, ...this.displays].map((display) => describeRect(display.area)).join();
  }

  display(id: number): Display {
    const display = this.displays.at(id);
    if (display && id >= 0) return display;
    const known = this.displays.map(({ name }, index) => `${index} (${name})`).join(', ');
    throw new DaError('DISPLAY_NOT_FOUND', `there is no display ${id}`, `Use one of ${known}.`);
  }

  toShared({ x, y }: Point): Point {
    const origin = this.primary.area;
    // Adding 0 turns -0 into 0.
    return { x: Math.round((x - origin.x) / this.scale) + 0, y: Math.round((y - origin.y) / this.scale) + 0 };
  }

  rectToShared(rect: Rect): Rect {
    const start = this.toShared(rect);
    const end = this.toShared({ x: right(rect), y: bottom(rect) });
    return fromEdges(start.x, start.y, Math.max(end.x, start.x + 1), Math.max(end.y, start.y + 1));
  }

  /** The physical pixel under a point of the shared space. */
  toPhysical(point: Point): Point {
    return this.pixelAt(this.#unscaled(point), point);
  }

  /** Rounds a physical point to a pixel of its display. `asGiven` is how the caller wrote it. */
  pixelAt(point: Point, asGiven: Point): Point {
    const area = this.displays.find((display) => contains(display.area, point))?.area;
    if (!area) throw this.#outOfBounds(`the point ${asGiven.x},${asGiven.y}`);
    return {
      x: clamp(Math.round(point.x), area.x, right(area) - 1),
      y: clamp(Math.round(point.y), area.y, bottom(area) - 1),
    };
  }

  /** The physical pixels of a region of the shared space, clipped to the screen. */
  regionToPhysical(region: Rect): Rect {
    const start = this.#unscaled(region);
    const end = this.#unscaled({ x: right(region), y: bottom(region) });
    const x = Math.round(start.x);
    const y = Math.round(start.y);
    const area = fromEdges(x, y, Math.max(x + 1, Math.round(end.x)), Math.max(y + 1, Math.round(end.y)));
    return this.clip(area, `the region ${describeRect(region)}`);
  }

  /** A physical area with those of its numbers replaced that are given in the shared space. Some of it stays on a display. */
  placed(area: Rect, { x, y, width, height }: Partial<Rect>): Rect {
    const physical = (given: number | undefined, origin: number, old: number): number =>
      given === undefined ? old : Math.round(origin + given * this.scale);
    const origin = this.primary.area;
    const rect = {
      x: physical(x, origin.x, area.x),
      y: physical(y, origin.y, area.y),
      width: physical(width, 0, area.width),
      height: physical(height, 0, area.height),
    };
    this.clip(rect, `the place ${describeRect(this.rectToShared(rect))}`);
    return rect;
  }

  clip(area: Rect, what: string): Rect {
    const parts = this.partsOf(area);
    if (parts.length === 0) throw this.#outOfBounds(what);
    return union(parts);
  }

  /** What each display shows of an area. */
  partsOf(area: Rect): Rect[] {
    return this.displays.flatMap((display) => intersection(display.area, area) ?? []);
  }

  /** The size of a screenshot of `area`. A zoom keeps all the detail that a client would pass on. */
  pictureSize(area: Rect, isZoom: boolean): Size {
    const fit = fitScale(area);
    const scale = this.#setting === 'fit' ? fit : isZoom ? Math.min(fit, this.scale) : this.scale;
    return { width: Math.max(1, Math.round(area.width / scale)), height: Math.max(1, Math.round(area.height / scale)) };
  }

  #unscaled({ x, y }: Point): Point {
    return { x: this.primary.area.x + x * this.scale, y: this.primary.area.y + y * this.scale };
  }

  #outOfBounds(what: string): DaError {
    const bounds = this.displays.map((display) => describeRect(this.rectToShared(display.area))).join(' or ');
    return new DaError('OUT_OF_BOUNDS', `${what} is on no display`, `Stay within ${bounds}.`);
  }
}
