import { setTimeout as sleep } from 'node:timers/promises';
import type { Extensions } from 'x11';
import { DaError } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Person } from '../../desktop/person.ts';
import { type Banner, type DesktopNotice, showDesktopNotice } from '../linux/notice.ts';
import type { Connection } from './connection.ts';
import { Devices } from './devices.ts';
import { watchHotkey } from './hotkey.ts';
import type { WindowTree } from './window-tree.ts';

const MAX_FADE_MS = 500;
const FADE_POLL_MS = 10;

/** It listens to devices only from its first use, which never comes on a private desktop. */
export class X11Person implements Person {
  readonly #x: Connection;
  readonly #xkb: Extensions['xkb'] | undefined;
  readonly #tree: WindowTree;
  readonly #environment: NodeJS.ProcessEnv;
  #listening: Promise<Devices | undefined> | undefined;
  #devices: Devices | undefined;
  #notice: DesktopNotice | undefined;

  constructor(x: Connection, xkb: Extensions['xkb'] | undefined, tree: WindowTree, environment: NodeJS.ProcessEnv) {
    this.#x = x;
    this.#xkb = xkb;
    this.#tree = tree;
    this.#environment = environment;
  }

  /** Our own notification, while it may be on the screen. */
  get banner(): Banner | undefined {
    return this.#notice?.banner();
  }

  async idleMs(): Promise<number> {
    return (await this.#listen())?.idleMs ?? Number.POSITIVE_INFINITY;
  }

  isMidText(): boolean {
    return this.#devices?.isMidText ?? false;
  }

  async watchHotkey(chord: string, onPress: () => void): Promise<() => void> {
    if (!this.#xkb) throw new Error('the X server lacks the XKEYBOARD extension');
    return watchHotkey(this.#x, this.#xkb, await this.#listen(), chord, onPress);
  }

  async showNotice(text: string, onStop: () => void): Promise<() => Promise<void>> {
    this.#notice = await showDesktopNotice(this.#environment, text, onStop);
    return this.#notice.remove;
  }

  /** Takes our notification away if it lies where the pointer is about to go. */
  async uncover(point: Point): Promise<void> {
    const { banner } = this;
    if (!banner || (await this.#coverAt(point, banner)) === undefined) return;
    await banner.dismiss();
    const end = performance.now() + MAX_FADE_MS;
    while ((await this.#coverAt(point, banner)) !== undefined && performance.now() < end) await sleep(FADE_POLL_MS);
    if ((await this.#coverAt(point, banner)) === 'notification')
      throw new DaError('INTERRUPTED', 'a notification covers that point', 'Look at the screen, then try again.');
  }

  /** A shell such as GNOME's draws notifications and its panel alike in the overlay window, which the X server owns. */
  async #coverAt(point: Point, banner: Banner): Promise<'notification' | 'shell' | undefined> {
    const window = await this.#tree.topLevelAt(point);
    if (!window) return undefined;
    if (this.#x.clientOf(window) === this.#x.clientOf(this.#x.root)) return 'shell';
    return banner.pid !== undefined && (await this.#tree.localPid(window)) === banner.pid ? 'notification' : undefined;
  }

  #listen(): Promise<Devices | undefined> {
    this.#listening ??= Devices.listen(this.#x, this.#xkb).then((devices) => {
      this.#devices = devices;
      return devices;
    });
    return this.#listening;
  }
}
