import type { Attributes, Extensions, Geometry } from 'x11';
import type { Rect } from '../../base/geometry.ts';
import { type Connection, unlessRefused } from './connection.ts';

const POINTER_ROOT = 1;
const LOCAL_CLIENT_PID = 2;

/** What the X server itself knows of windows, with or without a window manager. */
export class WindowTree {
  readonly #x: Connection;
  readonly #resources: Extensions['res'] | undefined;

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

  /** The window that gets key events, then each of its ancestors below the root. */
  async focusChain(): Promise<number[]> {
    const x = this.#x;
    const { focus } = await x.ask<{ focus: number }>((callback) => x.client.GetInputFocus(callback));
    if (focus === POINTER_ROOT || focus === x.root) {
      const { child } = await x.ask<{ child: number }>((callback) => x.client.QueryPointer(x.root, callback));
      return child ? [child] : [];
    }
    const chain: number[] = [];
    for (let window = focus; window !== 0 && window !== x.root; ) {
      chain.push(window);
      window = (await this.family(window).catch(unlessRefused))?.parent ?? 0;
    }
    return chain;
  }
}
