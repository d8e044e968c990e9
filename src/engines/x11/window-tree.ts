import type { Attributes, Extensions, Geometry } from 'x11';
import { intersection, moved, type Point, type Rect, union } from '../../base/geometry.ts';
import { type Connection, inBatches, unlessRefused } from './connection.ts';

export const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const SHAPES = { bounding: 0, input: 2 };
const REQUESTS_PER_BATCH = 64;
const POINTER_ROOT = 1;
const LOCAL_CLIENT_PID = 2;

/** What the X server itself knows of windows, with or without a window manager. */
export class WindowTree {
  readonly #x: Connection;
  readonly #resources: Extensions['res'] | undefined;
  #shapes: Promise<Extensions['shape'] | undefined> | undefined;

  constructor(x: Connection, resources: Extensions['res'] | undefined) {
    this.#x = x;
    this.#resources = resources;
  }

  /** Children come bottom first. */
  family(window: number): Promise<{ parent: number; children: number[] }> {
    return this.#x.ask((callback) => this.#x.client.QueryTree(window, callback));
  }

  attributes(window: number): Promise<Attributes> {
    return this.#x.ask((callback) => this.#x.client.GetWindowAttributes(window, callback));
  }

  async area(window: number): Promise<Rect> {
    const x = this.#x;
    const [{ width, height }, { destX, destY }] = await Promise.all([
      x.ask<Geometry>((callback) => x.client.GetGeometry(window, callback)),
      x.ask<{ destX: number; destY: number }>((callback) =>
        x.client.TranslateCoordinates(window, x.root, 0, 0, callback),
      ),
    ]);
    return { x: destX, y: destY, width, height };
  }

  /** The owner as the kernel told the server. A window's own claim is wrong in a sandbox and on another machine. */
  async localPid(window: number): Promise<number | undefined> {
    const resources = this.#resources;
    if (!resources) return undefined;
    const ids = await this.#x
      .ask<{ value: number[] }[]>((callback) =>
        resources.QueryClientIds([{ client: window, mask: LOCAL_CLIENT_PID }], callback),
      )
      .catch(unlessRefused);
    return ids?.[0]?.value[0] || undefined;
  }

  async pid(window: number): Promise<number | undefined> {
    return (await this.localPid(window)) ?? (await this.#x.numbers(window, '_NET_WM_PID'))[0];
  }

  /** The parts of a window that take clicks, or that are drawn, relative to its corner. Undefined if the server cannot tell. */
  async shape(window: number, kind: keyof typeof SHAPES): Promise<Rect[] | undefined> {
    this.#shapes ??= this.#x.extension('shape');
    const shapes = await this.#shapes;
    if (!shapes) return undefined;
    const { rectangles } = await this.#x.ask<{ rectangles: number[][] }>((callback) =>
      shapes.GetRectangles(window, SHAPES[kind], callback),
    );
    return rectangles.map(([x, y, width, height]) => ({ x, y, width, height }));
  }

  /** The box around the parts of a window that take clicks, or around those within a limit. Undefined if there are none. */
  async clickableArea(window: number, limit?: Rect): Promise<Rect | undefined> {
    const [area, ...shapes] = await Promise.all([
      this.area(window),
      this.shape(window, 'bounding'),
      this.shape(window, 'input'),
    ]);
    let box = intersection(area, limit ?? area);
    for (const rects of shapes.filter((shape) => shape !== undefined)) {
      const parts = rects.flatMap((rect) => (box && intersection(box, moved(rect, area.x, area.y))) ?? []);
      box = parts.length > 0 ? union(parts) : undefined;
    }
    return box;
  }

  /** The root's children that are drawn, bottom first. */
  async shownTopLevels(): Promise<{ id: number; bypassesManager: boolean }[]> {
    const { children } = await this.family(this.#x.root);
    const all = await inBatches(children, REQUESTS_PER_BATCH, (id) => this.attributes(id).catch(unlessRefused));
    return children.flatMap((id, index) => {
      const { mapState, klass, overrideRedirect } = all[index] ?? {};
      return mapState === VIEWABLE && klass === INPUT_OUTPUT ? { id, bypassesManager: Boolean(overrideRedirect) } : [];
    });
  }

  /** The root's child that is this window or holds it. */
  async topLevelOf(window: number): Promise<number> {
    const { parent } = await this.family(window);
    return parent === this.#x.root || parent === 0 ? window : this.topLevelOf(parent);
  }

  /** The root's child that a click at this point would reach. It is 0 if there is none. */
  async topLevelAt(point: Point): Promise<number> {
    const x = this.#x;
    const { child } = await x.ask<{ child: number }>((callback) =>
      x.client.TranslateCoordinates(x.root, x.root, Math.round(point.x), Math.round(point.y), callback),
    );
    return child;
  }

  /** The managed window that this one is the frame of, if any. */
  async framedWindow(frame: number): Promise<number | undefined> {
    const { children } = await this.family(frame);
    const states = await Promise.all(children.map((child) => this.#x.numbers(child, 'WM_STATE')));
    return children.find((_, index) => states[index].length > 0);
  }

  /** A window of the EWMH manager's own. A manager that has died leaves its properties on the root, but not this. */
  async managerWindow(): Promise<number | undefined> {
    const [check] = await this.#x.numbers(this.#x.root, '_NET_SUPPORTING_WM_CHECK');
    if (!check) return undefined;
    const confirmation = await this.#x.numbers(check, '_NET_SUPPORTING_WM_CHECK').catch(unlessRefused);
    return confirmation?.[0] === check ? check : undefined;
  }

  /** The window that gets key events unless the keyboard is grabbed. It is 0 if there is none. */
  async focus(): Promise<number> {
    const x = this.#x;
    const { focus } = await x.ask<{ focus: number }>((callback) => x.client.GetInputFocus(callback));
    if (focus !== POINTER_ROOT && focus !== x.root) return focus;
    return (await x.ask<{ child: number }>((callback) => x.client.QueryPointer(x.root, callback))).child;
  }

  /** The focus, then each of its ancestors below the root. */
  async focusChain(): Promise<number[]> {
    const chain: number[] = [];
    for (let window = await this.focus(); window !== 0 && window !== this.#x.root; ) {
      chain.push(window);
      window = (await this.family(window).catch(unlessRefused))?.parent ?? 0;
    }
    return chain;
  }
}
