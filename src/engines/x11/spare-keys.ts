import type { Extensions } from 'x11';
import { type Connection, unlessRefused } from './connection.ts';
import { announceKeymap, Keymap, type Stroke } from './keymap.ts';
import type { ManagerBacklog } from './manager-backlog.ts';

/** The device that XTEST's keys come from has this id in every X.Org server. */
const XTEST_KEYBOARD = 5;

/**
 * Lends meanings to unused keys, for characters that the layout lacks.
 * A program looks a key up only when it gets to the event, so no meaning changes until it has caught up.
 */
export class SpareKeys {
  readonly #x: Connection;
  readonly #xkb: Extensions['xkb'];
  readonly #keymap: Keymap;
  readonly #keycodes: readonly number[];
  readonly #shift: number | undefined;
  readonly #untilCaughtUp: () => Promise<void>;
  readonly #backlog: ManagerBacklog;
  readonly #lent = new Map<number, Stroke>();
  readonly #touched = new Set<number>();
  #canSetAtOnce: boolean | undefined;

  constructor(
    x: Connection,
    xkb: Extensions['xkb'],
    keymap: Keymap,
    untilCaughtUp: () => Promise<void>,
    backlog: ManagerBacklog,
  ) {
    this.#x = x;
    this.#xkb = xkb;
    this.#keymap = keymap;
    this.#keycodes = keymap.spareKeycodes;
    this.#shift = keymap.shiftKeycode;
    this.#untilCaughtUp = untilCaughtUp;
    this.#backlog = backlog;
  }

  /** How many meanings can be lent at once. */
  get capacity(): number {
    return this.#keycodes.length * (this.#shift ? 2 : 1);
  }

  strokeFor(keysym: number): Stroke | undefined {
    return this.#lent.get(keysym);
  }

  /** Maps these keysyms to spare keys, in place of all earlier ones. The first of them need no Shift. */
  async lend(keysyms: readonly number[]): Promise<void> {
    if (keysyms.length === 0) return;
    // This matters for the first loan too. Xlib loads the layout at a program's first key, and misses a change meanwhile.
    await this.#untilCaughtUp();
    this.#lent.clear();
    const meanings = new Map<number, number[]>();
    for (const [index, keysym] of keysyms.entries()) {
      const keycode = this.#keycodes[index % this.#keycodes.length];
      const unshifted = meanings.get(keycode)?.[0];
      // Both levels are always given: the server would turn a lone capital into a pair of cases.
      meanings.set(keycode, [unshifted ?? keysym, keysym]);
      this.#lent.set(keysym, { keycode, modifiers: unshifted && this.#shift ? [this.#shift] : [] });
    }
    await this.#set(meanings);
    // A program may hear of the layout on another connection than the one that brings its keys.
    await this.#untilCaughtUp();
  }

  async giveBack(): Promise<void> {
    if (this.#lent.size === 0) return;
    try {
      await this.#untilCaughtUp();
    } finally {
      this.#backlog.noteKeymapChange();
      if (this.#canSetAtOnce) announceKeymap(this.#x, this.#xkb, XTEST_KEYBOARD, this.#keymap.withMeanings(new Map()));
      if (this.#touched.size > 0) this.#setOneByOne(new Map([...this.#touched].map((keycode) => [keycode, [0, 0]])));
      await this.#x.sync();
    }
  }

  /**
   * A window manager reloads the keyboard after each request, so all keys go in one. That also rewrites the keys between
   * them, so it is done to our own device alone, from which the core keyboard takes it since X.Org 21.1.
   */
  async #set(meanings: ReadonlyMap<number, number[]>): Promise<void> {
    const x = this.#x;
    const xkb = this.#xkb;
    this.#canSetAtOnce ??=
      (await Keymap.read(x, xkb, XTEST_KEYBOARD).catch(unlessRefused))?.has(this.#keymap.withMeanings(new Map())) ??
      false;
    if (this.#canSetAtOnce && this.#touched.size === 0) {
      const keys = this.#keymap.withMeanings(meanings);
      announceKeymap(x, xkb, XTEST_KEYBOARD, keys);
      if ((await Keymap.read(x, xkb)).has(keys)) return;
    }
    this.#setOneByOne(meanings);
  }

  #setOneByOne(meanings: ReadonlyMap<number, number[]>): void {
    for (const [keycode, pair] of meanings) {
      this.#x.client.ChangeKeyboardMapping(keycode, 2, pair);
      this.#touched.add(keycode);
    }
    announceKeymap(this.#x, this.#xkb);
  }
}
