// Refuses what a locked screen or another program's keyboard grab would make go wrong. A program's own menus and dialogs
// grab the keyboard too, and keep working.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Extensions } from 'x11';
import { DaError, quote } from '../../base/errors.ts';
import { areaOf, intersection, type Point } from '../../base/geometry.ts';
import type { Screen, WindowInfo, Windows } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import { nameOf } from '../linux/processes.ts';
import { isShellLocked } from '../linux/screen-lock.ts';
import { type Connection, unlessRefused } from './connection.ts';
import { grabTest, traceKeys } from './grab-holder.ts';
import { findPopups, type PopupWindow } from './popups.ts';
import type { WindowTree } from './window-tree.ts';

/** The parts of one click or one look share an answer of "not grabbed" for this long. */
const FREE_MS = 5;
/** Telling a lock from a menu or a drag takes many requests, so looks and moves share that answer for this long. */
const UNLOCKED_MS = 50;
/** A manager holds the keyboard for a moment after its own shortcuts, and a menu until it has closed. */
const PASSING_GRAB_MS = 60;
/** Tracing a key takes a new connection, so its answer stands for this long unless the grab is seen to end. */
const TRACED_MS = 1000;
/** A locker covers at least this share of a display. Some leave a border of one pixel. */
const MIN_LOCKER_SHARE = 0.95;

interface Holder {
  readonly client: number;
  readonly pid: number | undefined;
}

interface Parts {
  readonly x: Connection;
  readonly xtest: Extensions['xtest'] | undefined;
  readonly tree: WindowTree;
  readonly windows: Pick<Windows, 'list'>;
  readonly displays: Screen['displays'];
  readonly environment: NodeJS.ProcessEnv;
}

const isNamed = (key: Key, ...names: string[]): boolean => 'name' in key && names.includes(key.name);

export class Grabs {
  readonly #parts: Parts;
  readonly #test: () => Promise<boolean>;
  #freeUntil = 0;
  #unlockedUntil = 0;
  /** The holder that the agent has turned to, by clicking in it or by opening it with a shortcut. It gets keys. */
  #chosen: number | undefined;
  #followsShortcut = false;
  #traced: { readonly client: number | undefined; readonly until: number } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#test = grabTest(parts.x);
  }

  async requireUnlocked(): Promise<void> {
    if (performance.now() < this.#unlockedUntil) return;
    if (await this.#popupsOfGrab()) this.#unlockedUntil = performance.now() + UNLOCKED_MS;
  }

  /** Whether keys go to a launcher or a menu that the agent has chosen, and so to no window that has the focus. */
  async divertsKeys(): Promise<boolean> {
    if (this.#chosen === undefined && !this.#followsShortcut) return false;
    const holder = await this.#holderUnless(() => this.#parts.tree.focus());
    return holder !== undefined && holder.client === this.#chosen;
  }

  /** Escape is always let through, since it is the way out of a menu. Without keys, this is for text. */
  async requireKeyboard(keys: readonly Key[] = []): Promise<void> {
    this.#freeUntil = 0;
    if (keys.length === 1 && isNamed(keys[0], 'Escape')) await this.requireUnlocked();
    else
      await this.#require(
        () => this.#parts.tree.focus(),
        async ({ client }) => client === this.#chosen,
      );
    this.#followsShortcut = keys.some((key) => isNamed(key, 'Meta', 'Alt'));
  }

  /** For a press or a scroll. */
  async requirePointer(position: () => Promise<Point>): Promise<void> {
    const { x, tree } = this.#parts;
    await this.#require(
      () => tree.focus(),
      async ({ client }) => {
        const frame = await tree.topLevelAt(await position());
        const window = frame && ((await tree.framedWindow(frame).catch(unlessRefused)) ?? frame);
        // A shell that is also the manager draws its menus without windows, so any point may be in one.
        const isInside = [window, await tree.managerWindow()].some((id) => id && x.clientOf(id) === client);
        if (isInside) this.#chosen = client;
        return isInside;
      },
    );
    this.#followsShortcut = false;
  }

  /** For focusing a window, or acting in it through accessibility. */
  async requireWindow({ id }: Pick<WindowInfo, 'id'>): Promise<void> {
    this.#followsShortcut = false;
    await this.#require(
      async () => id,
      async () => false,
    );
  }

  async #require(target: () => Promise<number>, isMeant: (holder: Holder) => Promise<boolean>): Promise<void> {
    let holder = await this.#holderUnless(target);
    if (!holder || (await isMeant(holder))) return;
    await sleep(PASSING_GRAB_MS);
    holder = await this.#holderUnless(target);
    if (!holder || (await isMeant(holder))) return;
    const name = holder.pid === undefined ? undefined : nameOf(holder.pid);
    throw new DaError(
      'PERMISSION_DENIED',
      `another program${name ? ` (${quote(name)})` : ''} holds the keyboard for a menu, a launcher or a prompt, so input was refused`,
      'If you opened it, click in it or close it with Escape. Otherwise leave it to the user.',
    );
  }

  /** Who holds the keyboard, unless that is nobody, unknown, or the program of the target window. */
  async #holderUnless(target: () => Promise<number>): Promise<Holder | undefined> {
    const { x, tree } = this.#parts;
    const popups = await this.#popupsOfGrab();
    if (!popups) return undefined;
    // Where a popup is open, the topmost one holds the grab, and no program has to be sent a key to find that out.
    const held = popups[0]?.id ?? (await this.#tracedHolder());
    if (!held) return undefined;
    const window = await target();
    const [pid, targetPid] = await Promise.all([tree.localPid(held), window && tree.localPid(window)]);
    const client = x.clientOf(held);
    if (client === x.clientOf(window) || (pid !== undefined && pid === targetPid)) return undefined;
    if (this.#followsShortcut) this.#chosen = client;
    return { client, pid };
  }

  async #tracedHolder(): Promise<number | undefined> {
    const { x, xtest, environment } = this.#parts;
    if (xtest && (!this.#traced || performance.now() > this.#traced.until)) {
      const client = await traceKeys(x, xtest, environment.XAUTHORITY);
      this.#traced = { client, until: performance.now() + TRACED_MS };
    }
    return this.#traced?.client;
  }

  /** The popups that could hold the grab, topmost first. Undefined if there is no grab. It throws if that is a lock. */
  async #popupsOfGrab(): Promise<PopupWindow[] | undefined> {
    if (performance.now() < this.#freeUntil) return undefined;
    if (!(await this.#test())) {
      this.#freeUntil = performance.now() + FREE_MS;
      this.#chosen = undefined;
      this.#traced = undefined;
      return undefined;
    }
    const all = await findPopups(this.#parts.x, this.#parts.tree);
    const popups = all.filter(({ isPassive }) => !isPassive);
    if ((await this.#hasLocker(all)) || (popups.length === 0 && (await isShellLocked(this.#parts.environment))))
      throw new DaError('PERMISSION_DENIED', 'the screen is locked', 'Ask the user to unlock it.');
    return popups;
  }

  /** A slide show or a game can also cover a display and hold the keyboard, but its program has an ordinary window too. */
  async #hasLocker(popups: readonly PopupWindow[]): Promise<boolean> {
    const { x, windows, displays } = this.#parts;
    if (popups.length === 0) return false;
    const screens = await displays();
    const covering = popups.filter(({ areas }) =>
      screens.some(({ area }) => {
        const covered = areas.flatMap((part) => intersection(part, area) ?? []).map(areaOf);
        return covered.reduce((sum, part) => sum + part, 0) >= MIN_LOCKER_SHARE * areaOf(area);
      }),
    );
    if (covering.length === 0) return false;
    const ordinary = (await windows.list()).filter(({ isShell }) => !isShell);
    return covering.some(({ id }) => !ordinary.some((window) => x.clientOf(window.id) === x.clientOf(id)));
  }
}
