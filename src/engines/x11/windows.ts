import type { Rect } from '../../base/geometry.ts';
import type { Popup, StopWatching, WindowChange, WindowInfo, Windows } from '../../desktop/engine.ts';
import { arrivalCounter } from './arrivals.ts';
import { CatchUp } from './catch-up.ts';
import { type Connection, inBatches, unlessRefused } from './connection.ts';
import type { ManagerBacklog } from './manager-backlog.ts';
import { findPopups } from './popups.ts';
import { changeWindow, FROM_PAGER, placeWindow, unshade } from './window-changes.ts';
import type { WindowEvents } from './window-events.ts';
import { describeWindow, marginsOf, withMargins } from './window-facts.ts';
import type { WindowTree } from './window-tree.ts';

const REVERT_TO_POINTER_ROOT = 1;
const ALL_DESKTOPS = 0xffffffff;
const WINDOWS_PER_BATCH = 6;
/** A key can close one dialog, whose owner then opens the next. */
const MAX_FOCUS_CHANGES = 3;

/** Windows as the window manager lists them (EWMH), or the root's children where there is none. */
export class X11Windows implements Windows {
  readonly arrivals: () => Promise<number>;
  readonly #x: Connection;
  readonly #tree: WindowTree;
  readonly #events: WindowEvents;
  readonly #catchUp: CatchUp;
  readonly #backlog: ManagerBacklog | undefined;
  /** Each window's frame, which is looked up again whenever the list of windows changes. */
  #frames = { listing: '', byWindow: new Map<number, number>() };

  constructor(x: Connection, tree: WindowTree, events: WindowEvents, backlog?: ManagerBacklog) {
    this.arrivals = arrivalCounter(x, events);
    this.#backlog = backlog;
    this.#catchUp = new CatchUp(x, tree, events);
    this.#x = x;
    this.#tree = tree;
    this.#events = events;
  }

  async list(): Promise<WindowInfo[]> {
    const x = this.#x;
    await this.#backlog?.untilClicksHandled();
    const [isManaged, stacking, focusChain, { children: frames }] = await Promise.all([
      this.hasManager(),
      x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
      this.#tree.focusChain(),
      this.#tree.family(x.root),
    ]);
    const ids = isManaged && stacking.length > 0 ? stacking : await this.#unlistedWindows(isManaged, frames);
    const listing = ids.join();
    if (listing !== this.#frames.listing) this.#frames = { listing, byWindow: new Map() };
    const described = await inBatches(ids, WINDOWS_PER_BATCH, (id) => {
      this.#events.include(id);
      const facts = describeWindow(x, this.#tree, id, focusChain.includes(id));
      return Promise.all([facts, this.#heightOf(id, frames)]).catch(unlessRefused);
    });
    const hasOwner = ({ id, ownerId = id }: WindowInfo): boolean => ownerId !== id && ids.includes(ownerId);
    return described
      .filter((window) => window !== undefined)
      .sort(([, a], [, b]) => a - b)
      .map(([window]) => (hasOwner(window) ? window : { ...window, ownerId: undefined }))
      .reverse();
  }

  async popups(): Promise<Popup[]> {
    const popups = await findPopups(this.#x, this.#tree);
    return popups.flatMap(({ pid, areas }) => areas.map((area) => ({ pid, area })));
  }

  async activate(id: number): Promise<void> {
    const x = this.#x;
    if (await this.hasManager()) {
      const [desktop = ALL_DESKTOPS] = (await x.numbers(id, '_NET_WM_DESKTOP').catch(unlessRefused)) ?? [];
      if (desktop !== ALL_DESKTOPS)
        x.client.SendClientMessage(x.root, x.root, await x.atom('_NET_CURRENT_DESKTOP'), 32, [desktop]);
      await unshade(x, id).catch(unlessRefused);
      x.client.SendClientMessage(x.root, id, await x.atom('_NET_ACTIVE_WINDOW'), 32, [FROM_PAGER]);
    } else {
      x.client.MapWindow(id);
      x.client.RaiseWindow(id);
      x.client.SetInputFocus(id, REVERT_TO_POINTER_ROOT);
    }
    await x.sync();
  }

  async place(id: number, area: Rect): Promise<void> {
    const insets = (await marginsOf(this.#x, id)).map((margin) => -margin);
    await placeWindow(this.#x, id, withMargins(area, insets), await this.hasManager());
  }

  async change(id: number, change: WindowChange): Promise<void> {
    await changeWindow(this.#x, id, change, await this.hasManager());
  }

  async focused(): Promise<number | undefined> {
    await this.#backlog?.untilClicksHandled();
    return this.#tree.focus();
  }

  async focusSettled(): Promise<void> {
    this.#backlog?.noteClick();
    await this.#backlog?.untilClicksHandled();
  }

  /**
   * Waits for the focused program and then for the manager, so a dialog that the input opened is mapped and has the
   * focus. If the focus has moved, it waits for the new holder too.
   */
  async caughtUp(limitMs: number): Promise<boolean> {
    const deadline = performance.now() + limitMs;
    let focus = await this.focused();
    for (let changes = 0; changes <= MAX_FOCUS_CHANGES && performance.now() < deadline; changes++) {
      if (!(await this.#catchUp.untilIdle(deadline))) return false;
      await this.focusSettled();
      const earlier = focus;
      focus = await this.focused();
      if (focus === earlier) break;
    }
    return true;
  }

  responds(id: number, limitMs: number): Promise<boolean> {
    return this.#catchUp.responds(id, limitMs);
  }

  watch(onChange: () => void): StopWatching {
    return this.#events.listen(({ name }) => name !== 'DamageNotify' && !name?.startsWith('XI') && onChange());
  }

  async hasManager(): Promise<boolean> {
    return (await this.#tree.managerWindow()) !== undefined;
  }

  /** The X server's order of the frames is the one that shows. A manager's own list can differ from it, or lag behind. */
  async #heightOf(id: number, frames: readonly number[]): Promise<number> {
    const { byWindow } = this.#frames;
    const known = byWindow.get(id);
    const frame = known !== undefined && frames.includes(known) ? known : await this.#tree.topLevelOf(id);
    byWindow.set(id, frame);
    return frames.includes(frame) ? frames.indexOf(frame) : frames.length;
  }

  async #unlistedWindows(isManaged: boolean, frames: readonly number[]): Promise<number[]> {
    if (isManaged) return this.#x.numbers(this.#x.root, '_NET_CLIENT_LIST');
    // A manager from before EWMH puts each window in a frame, and marks it with WM_STATE.
    const [framed, shown] = await Promise.all([
      inBatches(frames, WINDOWS_PER_BATCH, (frame) => this.#tree.framedWindow(frame).catch(unlessRefused)),
      this.#tree.shownTopLevels(),
    ]);
    const isBare = (frame: number): boolean =>
      shown.some(({ id, bypassesManager }) => id === frame && !bypassesManager);
    return frames.flatMap((frame, index) => framed[index] ?? (isBare(frame) ? frame : []));
  }
}
