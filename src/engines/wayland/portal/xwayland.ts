import { type Rect, union } from '../../../base/geometry.ts';
import { Connection } from '../../x11/connection.ts';
import { WindowEvents } from '../../x11/window-events.ts';
import { WindowTree } from '../../x11/window-tree.ts';
import { X11Windows } from '../../x11/windows.ts';
import { isXWayland } from '../../x11/xwayland.ts';
import type { Compositor } from '../compositor.ts';

export interface XWaylandView {
  readonly windows: X11Windows;
  toLogical(area: Rect): Rect;
  fromLogical(area: Rect): Rect;
}

interface Link {
  readonly x: Connection;
  readonly tree: WindowTree;
  readonly windows: X11Windows;
}

/** The windows of the X11 programs, whose places are known. */
export class XWayland {
  readonly #compositor: Compositor;
  #link: Promise<Link | undefined> | undefined;

  constructor(compositor: Compositor) {
    this.#compositor = compositor;
  }

  /** Undefined if the desktop has no XWayland. */
  async view(): Promise<XWaylandView | undefined> {
    this.#link ??= this.#connect().catch(() => undefined);
    const link = await this.#link;
    if (!link?.x.isAlive) {
      // A compositor may end XWayland along with its last program, and start it again.
      if (link) this.#link = undefined;
      return undefined;
    }
    const [root, outputs] = await Promise.all([link.tree.area(link.x.root), this.#compositor.outputs.list()]);
    // Its screen is the whole layout, magnified where X11 programs scale themselves.
    const whole = union(outputs.map(({ logical }) => logical));
    const unit = root.width / whole.width;
    const mapped = ({ x, y, width, height }: Rect, factor: number): Rect => ({
      x: Math.round(x * factor),
      y: Math.round(y * factor),
      width: Math.round(width * factor),
      height: Math.round(height * factor),
    });
    return {
      windows: link.windows,
      toLogical: (area) => mapped(area, 1 / unit),
      fromLogical: (area) => mapped(area, unit),
    };
  }

  async close(): Promise<void> {
    (await this.#link)?.x.close();
  }

  async #connect(): Promise<Link | undefined> {
    const { DISPLAY, XAUTHORITY } = this.#compositor.environment;
    if (!DISPLAY) return undefined;
    const x = await Connection.open(DISPLAY, XAUTHORITY);
    if (!(await isXWayland(x))) return void x.close();
    const tree = new WindowTree(x, await x.extension('res'));
    return { x, tree, windows: new X11Windows(x, tree, new WindowEvents(x)) };
  }
}
