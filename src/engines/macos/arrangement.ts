// macOS places everything in points, and each display has its own number of pixels to a point.
import { DaError } from '../../base/errors.ts';
import { bottom, centerOf, clamp, fromEdges, type Point, type Rect, right, sameRect } from '../../base/geometry.ts';
import type { Display } from '../../desktop/engine.ts';
import type { Frameworks } from './frameworks.ts';
import { Pool, pumpRunLoop } from './objects.ts';

const MAX_DISPLAYS = 32;

export interface Monitor extends Display {
  /** In points. */
  readonly bounds: Rect;
}

type Space = 'area' | 'bounds';

function project({ x, y }: Point, from: Rect, to: Rect): Point {
  return { x: to.x + ((x - from.x) * to.width) / from.width, y: to.y + ((y - from.y) * to.height) / from.height };
}

function projectRect(rect: Rect, from: Rect, to: Rect): Rect {
  const [start, end] = [rect, { x: right(rect), y: bottom(rect) }].map((corner) => project(corner, from, to));
  return fromEdges(Math.round(start.x), Math.round(start.y), Math.round(end.x), Math.round(end.y));
}

const pixelWithin = ({ x, y }: Point, area: Rect): Point => ({
  x: clamp(Math.floor(x), area.x, right(area) - 1),
  y: clamp(Math.floor(y), area.y, bottom(area) - 1),
});

/** The displays at one moment, and the mapping between points and physical pixels. */
export class Arrangement {
  readonly monitors: readonly Monitor[];

  /** Every display keeps its own pixels. Origins are spread by the largest scale, so that no two overlap. */
  constructor(displays: readonly Omit<Monitor, 'area'>[]) {
    const spread = Math.max(...displays.map(({ scaleFactor }) => scaleFactor));
    this.monitors = displays.map((display) => {
      const { bounds, scaleFactor } = display;
      const [x, y] = [bounds.x, bounds.y].map((points) => Math.round(points * spread));
      const [width, height] = [bounds.width, bounds.height].map((points) => Math.round(points * scaleFactor));
      return { ...display, area: { x, y, width, height } };
    });
  }

  static read(api: Frameworks): Arrangement {
    pumpRunLoop(api);
    const ids = new Uint32Array(MAX_DISPLAYS);
    const count = new Uint32Array(1);
    api.CGGetActiveDisplayList(ids.length, ids, count);
    const displays = Pool.run(api, (pool) =>
      [...ids.subarray(0, count[0])].flatMap((id) => {
        const mode = pool.adopt(api.CGDisplayCopyDisplayMode(id));
        if (!mode || api.CGDisplayMirrorsDisplay(id)) return [];
        const bounds = api.CGDisplayBounds(id);
        return {
          name: `Display ${id}`,
          primary: bounds.x === 0 && bounds.y === 0,
          bounds,
          scaleFactor: api.CGDisplayModeGetPixelWidth(mode) / api.CGDisplayModeGetWidth(mode) || 1,
          rotation: api.CGDisplayRotation(id),
        };
      }),
    );
    if (displays.length > 0) return new Arrangement(displays);
    throw new DaError(
      'NO_DISPLAY',
      'macOS reports no display that is awake',
      "Wake it, as `caffeinate -u -t 1` does, and run the server in the user's desktop session.",
    );
  }

  /** The display under the middle of a rectangle in points, or the nearest. */
  monitorOf(bounds: Rect): Monitor {
    return this.#nearest(centerOf(bounds), 'bounds');
  }

  fillsDisplay(bounds: Rect): boolean {
    return this.monitors.some((monitor) => sameRect(monitor.bounds, bounds));
  }

  /** A pixel between displays goes to the nearest one's edge. */
  toPoint(pixel: Point): Point {
    const { area, bounds } = this.#nearest(pixel, 'area');
    return project(pixelWithin(pixel, area), area, bounds);
  }

  toPixel(point: Point): Point {
    const { area, bounds } = this.#nearest(point, 'bounds');
    return pixelWithin(project(point, bounds, area), area);
  }

  toArea(rect: Rect, { area, bounds }: Monitor = this.monitorOf(rect)): Rect {
    return projectRect(rect, bounds, area);
  }

  toBounds(rect: Rect): Rect {
    const { area, bounds } = this.#nearest(centerOf(rect), 'area');
    return projectRect(rect, area, bounds);
  }

  #nearest(point: Point, space: Space): Monitor {
    const distance = (monitor: Monitor): number => {
      const { x, y } = pixelWithin(point, monitor[space]);
      return Math.hypot(x - Math.floor(point.x), y - Math.floor(point.y));
    };
    return this.monitors.reduce((best, monitor) => (distance(monitor) < distance(best) ? monitor : best));
  }
}
