import { LRUCache } from 'lru-cache';
import { DaError, quote } from '../base/errors.ts';
import { contains, type Point, type Rect, type Size, sameRect } from '../base/geometry.ts';
import type { Picture } from '../vision/picture.ts';
import type { Desktop } from './desktop.ts';
import type { WindowInfo } from './engine.ts';
import type { Layout } from './layout.ts';

export interface Capture {
  /** The physical pixels that it shows. */
  readonly area: Rect;
  /** The size at which the client got it. */
  readonly size: Size;
  readonly layout: Layout;
  readonly window?: WindowInfo;
}

const NAME_FORM = /^img\d+-[0-9a-f]{4}$/;
const MAX_CAPTURES = 1000;
const MAX_PIXEL_BYTES = 128 * 2 ** 20;
const MAX_PICTURES = 8;

export const isCaptureName = (text: string): boolean => NAME_FORM.test(text);

/** Screenshots by name. A name never comes to mean another picture, so clients can share one store. */
export class Captures {
  // The suffix keeps a name from before a restart from matching a new capture.
  readonly #suffix = Math.floor(0x10000 * (1 + Math.random()))
    .toString(16)
    .slice(1);
  readonly #captures = new LRUCache<string, Capture>({ max: MAX_CAPTURES });
  readonly #pictures = new LRUCache<string, Picture>({
    max: MAX_PICTURES,
    maxSize: MAX_PIXEL_BYTES,
    sizeCalculation: (picture) => Math.min(picture.rgb.length, MAX_PIXEL_BYTES),
  });
  #count = 0;

  add(capture: Capture, picture: Picture): string {
    const name = `img${++this.#count}-${this.#suffix}`;
    this.#captures.set(name, capture);
    this.#pictures.set(name, picture);
    return name;
  }

  get(name: string, layout: Layout): Capture {
    const capture = this.#captures.get(name);
    if (!capture) throw staleCapture(`this server has no capture named ${quote(name)}`);
    if (capture.layout.fingerprint !== layout.fingerprint)
      throw staleCapture(`the displays have changed since ${name} was taken`);
    return capture;
  }

  picture(name: string): Picture {
    const picture = this.#pictures.get(name);
    if (!picture) throw staleCapture(`the pixels of ${name} are no longer kept`);
    return picture;
  }

  /** The physical pixels under points of the shared space or, with a name, of that picture. */
  async locate(desktop: Desktop, layout: Layout, points: readonly Point[], name: string | undefined): Promise<Point[]> {
    if (name === undefined) return points.map((point) => layout.toPhysical(point));
    const { area, size, window } = this.get(name, layout);
    if (window) {
      const now = (await (await desktop.need('windows')).list()).find(({ id }) => id === window.id);
      if (!now?.isVisible || !sameRect(now.area, window.area))
        throw staleCapture(`the window in ${name} has moved or gone`);
    }
    return points.map((point) => {
      if (!contains({ x: 0, y: 0, ...size }, point)) {
        throw new DaError(
          'OUT_OF_BOUNDS',
          `the point ${point.x},${point.y} is outside ${name}`,
          `Stay within its ${size.width}x${size.height} pixels.`,
        );
      }
      const x = area.x + (point.x * area.width) / size.width;
      const y = area.y + (point.y * area.height) / size.height;
      return layout.pixelAt({ x, y }, point);
    });
  }
}

function staleCapture(cause: string): DaError {
  return new DaError('STALE', cause, 'Take a new da_screenshot and use the name in its caption.');
}
