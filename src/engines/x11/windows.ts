import { bottom, fromEdges, type Rect, right } from '../../base/geometry.ts';
import type { Popup, StopWatching, WindowChange, WindowInfo, Windows } from '../../desktop/engine.ts';
import { CatchUp } from './catch-up.ts';
import { type Connection, unlessRefused } from './connection.ts';
import type { ManagerBacklog } from './manager-backlog.ts';
import { changeWindow, FROM_PAGER, placeWindow } from './window-changes.ts';
import type { WindowEvents } from './window-events.ts';
import type { WindowTree } from './window-tree.ts';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const REVERT_TO_POINTER_ROOT = 1;
const ALL_DESKTOPS = 0xffffffff;
const STRING = 31;

/** The x11 package goes through all open requests for each reply, so many at once would take quadratic time. */
const [REQUESTS_AT_ONCE, WINDOWS_AT_ONCE] = [64, 6];

async function inBatches<T>(ids: readonly number[], size: number, ask: (id: number) => Promise<T>): Promise<T[]> {
  const answers: T[] = [];
  for (let at = 0; at < ids.length; at += size) answers.push(...(await Promise.all(ids.slice(at, at + size).map(ask))));
  return answers;
}

/** Extents come as left, right, top, bottom. */
function grown(area: Rect, [left = 0, rightSide = 0, top = 0, bottomSide = 0]: readonly number[]): Rect {
  return fromEdges(area.x - left, area.y - top, right(area) + rightSide, bottom(area) + bottomSide);
}

/** Windows as the window manager lists them (EWMH), or the root's children where there is none. */
export class X11Windows implements Windows {
  readonly #x: Connection;
  readonly #tree: WindowTree;
  readonly #events: WindowEvents;
  readonly #catchUp: CatchUp;
  readonly #backlog: ManagerBacklog | undefined;

  constructor(x: Connection, tree: WindowTree, events: WindowEvents, backlog?: ManagerBacklog) {
    this.#backlog = backlog;
    this.#catchUp = new CatchUp(x, tree, events);
    this.#x = x;
    this.#tree = tree;
    this.#events = events;
  }

  async list(): Promise<WindowInfo[]> {
    await this.#backlog?.untilClicksHandled();
    const [isManaged, stacking, focusChain] = await Promise.all([
      this.hasManager(),
      this.#x.numbers(this.#x.root, '_NET_CLIENT_LIST_STACKING'),
      this.#tree.focusChain(),
    ]);
    const ids = isManaged && stacking.length > 0 ? stacking : await this.#unlistedWindows(isManaged);
    const windows = await inBatches(ids, WINDOWS_AT_ONCE, (id) =>
      this.#describe(id, focusChain.includes(id)).catch(unlessRefused),
    );
    return windows.filter((window) => window !== undefined).reverse();
  }

  async popups(): Promise<Popup[]> {
    const ids = await this.#viewableChildren(this.#x.root, true);
    const popups = await Promise.all(
      ids
        .map(async (id) => {
          // Frames and compositors' overlays bypass the manager too, but name no type or class.
          const [area, pid, types, names] = await Promise.all([
            this.#tree.area(id),
            this.#pid(id),
            this.#x.numbers(id, '_NET_WM_WINDOW_TYPE'),
            this.#x.numbers(id, 'WM_CLASS'),
          ]);
          return types.length + names.length > 0 ? [{ area, pid }] : [];
        })
        .map((popup) => popup.catch(unlessRefused)),
    );
    return popups.flatMap((popup) => popup ?? []).reverse();
  }

  async activate(id: number): Promise<void> {
    const x = this.#x;
    if (await this.hasManager()) {
      const [desktop = ALL_DESKTOPS] = (await x.numbers(id, '_NET_WM_DESKTOP').catch(unlessRefused)) ?? [];
      if (desktop !== ALL_DESKTOPS)
        x.client.SendClientMessage(x.root, x.root, await x.atom('_NET_CURRENT_DESKTOP'), 32, [desktop]);
      x.client.SendClientMessage(x.root, id, await x.atom('_NET_ACTIVE_WINDOW'), 32, [FROM_PAGER]);
    } else {
      x.client.MapWindow(id);
      x.client.RaiseWindow(id);
      x.client.SetInputFocus(id, REVERT_TO_POINTER_ROOT);
    }
    await x.sync();
  }

  async place(id: number, area: Rect): Promise<void> {
    const inner = grown(
      area,
      (await this.#margins(id)).map((margin) => -margin),
    );
    await placeWindow(this.#x, id, inner, await this.hasManager());
  }

  async change(id: number, change: WindowChange): Promise<void> {
    await changeWindow(this.#x, id, change, await this.hasManager());
  }

  async focused(): Promise<number | undefined> {
    return (await this.#x.ask<{ focus: number }>((callback) => this.#x.client.GetInputFocus(callback))).focus;
  }

  async focusSettled(): Promise<void> {
    this.#backlog?.noteClick();
    await this.#backlog?.untilClicksHandled();
  }

  async caughtUp(limitMs: number): Promise<void> {
    await this.#backlog?.untilClicksHandled();
    await this.#catchUp.waitBriefly(limitMs);
  }

  watch(onChange: () => void): StopWatching {
    return this.#events.listen(({ name }) => name !== 'DamageNotify' && onChange());
  }

  /** A manager that has died leaves its properties on the root, but not its check window. */
  async hasManager(): Promise<boolean> {
    const [check] = await this.#x.numbers(this.#x.root, '_NET_SUPPORTING_WM_CHECK');
    if (!check) return false;
    return (await this.#x.numbers(check, '_NET_SUPPORTING_WM_CHECK').catch(unlessRefused))?.[0] === check;
  }

  async #unlistedWindows(isManaged: boolean): Promise<number[]> {
    if (isManaged) return this.#x.numbers(this.#x.root, '_NET_CLIENT_LIST');
    // A manager from before EWMH puts each window in a frame, and marks it with WM_STATE.
    const frames = (await this.#tree.family(this.#x.root)).children;
    const framed = await inBatches(frames, WINDOWS_AT_ONCE, (frame) => this.#framedWindow(frame).catch(unlessRefused));
    const bare = await this.#viewableChildren(this.#x.root, false);
    return frames.flatMap((frame, index) => framed[index] ?? (bare.includes(frame) ? frame : []));
  }

  async #framedWindow(frame: number): Promise<number | undefined> {
    const { children } = await this.#tree.family(frame);
    const states = await Promise.all(children.map((child) => this.#x.numbers(child, 'WM_STATE')));
    return children.find((_, index) => states[index].length > 0);
  }

  async #viewableChildren(parent: number, bypassManager: boolean): Promise<number[]> {
    const { children } = await this.#tree.family(parent);
    const attributes = await inBatches(children, REQUESTS_AT_ONCE, (child) =>
      this.#tree.attributes(child).catch(unlessRefused),
    );
    return children.filter((_, index) => {
      const { mapState, klass, overrideRedirect } = attributes[index] ?? {};
      return mapState === VIEWABLE && klass === INPUT_OUTPUT && Boolean(overrideRedirect) === bypassManager;
    });
  }

  async #describe(id: number, isFocused: boolean): Promise<WindowInfo> {
    const x = this.#x;
    this.#events.include(id);
    const [title, oldTitle, names, pid, area, margins, { mapState }, state, types] = await Promise.all([
      x.property(id, '_NET_WM_NAME'),
      x.property(id, 'WM_NAME'),
      x.property(id, 'WM_CLASS'),
      this.#pid(id),
      this.#tree.area(id),
      this.#margins(id),
      this.#tree.attributes(id),
      x.numbers(id, '_NET_WM_STATE'),
      x.numbers(id, '_NET_WM_WINDOW_TYPE'),
    ]);
    const [isHidden, isTall, isWide, isDesktop, isDock, isSplash] = await Promise.all([
      ...['HIDDEN', 'MAXIMIZED_VERT', 'MAXIMIZED_HORZ'].map(async (flag) =>
        state.includes(await x.atom(`_NET_WM_STATE_${flag}`)),
      ),
      ...['DESKTOP', 'DOCK', 'SPLASH'].map(async (type) => types.includes(await x.atom(`_NET_WM_WINDOW_TYPE_${type}`))),
    ]);
    const name = title.data.length > 0 ? title : oldTitle;
    return {
      id,
      pid,
      app: names.data.toString().split('\0')[1] ?? '',
      title: name.data.toString(name.type === STRING ? 'latin1' : 'utf8'),
      area: grown(area, margins),
      titleBarHeight: Math.max(0, margins[2]),
      isVisible: mapState === VIEWABLE && !isHidden,
      isFocused,
      isMaximized: isTall && isWide,
      isShell: isDesktop || isDock,
      isSplash,
    };
  }

  /** What the frame adds to each side, less the shadow that the program draws itself. */
  async #margins(id: number): Promise<number[]> {
    const [frame, shadow] = await Promise.all([
      this.#x.numbers(id, '_NET_FRAME_EXTENTS'),
      this.#x.numbers(id, '_GTK_FRAME_EXTENTS'),
    ]);
    return [0, 1, 2, 3].map((side) => (frame[side] ?? 0) - (shadow[side] ?? 0));
  }

  async #pid(id: number): Promise<number | undefined> {
    return (await this.#tree.localPid(id)) ?? (await this.#x.numbers(id, '_NET_WM_PID'))[0];
  }
}
