import type { Extensions, XkbState } from 'x11';
import { DaError } from '../../base/errors.ts';
import type { Keyboard, Release } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import { keysymsOfCharacter, keysymsOfKey } from '../linux/keysyms.ts';
import type { CatchUp } from './catch-up.ts';
import type { Connection } from './connection.ts';
import { CORE_KEYBOARD, Keymap, type Stroke } from './keymap.ts';
import type { ManagerBacklog } from './manager-backlog.ts';
import { SpareKeys } from './spare-keys.ts';

const KEY_PRESS = 2;
const KEY_RELEASE = 3;
const UNUSED_KEYCODE = 8;
const ALL_MODIFIERS = 0xff;
const CAPS_LOCK = 0b10;
/** Mod2 by convention. It changes only the keypad. */
const NUM_LOCK = 0b1_0000;
const GROUPS = [0, 1, 2, 3];

const firstOf = (strokes: ReadonlyMap<number, Stroke>, keysyms: readonly number[]): Stroke | undefined =>
  keysyms.map((keysym) => strokes.get(keysym)).find(Boolean);

export class X11Keyboard implements Keyboard {
  readonly #x: Connection;
  readonly #xtest: Extensions['xtest'];
  readonly #xkb: Extensions['xkb'];
  readonly #catchUp: CatchUp;
  readonly #backlog: ManagerBacklog;
  #down: readonly number[] = [];

  constructor(
    x: Connection,
    xtest: Extensions['xtest'],
    xkb: Extensions['xkb'],
    catchUp: CatchUp,
    backlog: ManagerBacklog,
  ) {
    this.#x = x;
    this.#xtest = xtest;
    this.#xkb = xkb;
    this.#catchUp = catchUp;
    this.#backlog = backlog;
  }

  async hold(keys: readonly Key[]): Promise<Release> {
    const { keymap, state, spares } = await this.#look();
    const locked = state.lockedMods & ~CAPS_LOCK;
    // Ctrl+C under a Cyrillic layout is the key that has C in the Latin one.
    const find = (keysyms: number[]): Stroke | undefined => {
      for (const group of [state.group, ...GROUPS]) {
        const stroke = firstOf(keymap.strokes(group, locked), keysyms);
        if (stroke) return stroke;
      }
      return spares.strokeFor(keysyms[0]);
    };
    const wanted = keys.map(keysymsOfKey);
    const missing = wanted.filter((keysyms) => !find(keysyms)).map(([keysym]) => keysym);
    if (missing.length > spares.capacity) throw noSpareKeys();
    await spares.lend(missing);
    const strokes = wanted.flatMap((keysyms) => find(keysyms) ?? []);
    this.#setDown([...new Set(strokes.flatMap(({ keycode, modifiers }) => [...modifiers, keycode]))]);
    await this.#x.sync();
    return async () => {
      this.#setDown([]);
      await this.#x.sync();
      await spares.giveBack();
    };
  }

  async type(pieces: AsyncIterable<string>): Promise<void> {
    const { keymap, state, spares } = await this.#look();
    const strokes = keymap.strokes(state.group, state.lockedMods & NUM_LOCK);
    const suspended = state.lockedMods & ~NUM_LOCK;
    if (state.baseMods) await this.#releaseHeldModifiers(keymap);
    if (suspended || state.latchedMods) this.#setLocks(suspended, 0);
    try {
      for await (const piece of pieces) {
        await this.#typeKeysyms([...piece].map(keysymsOfCharacter), strokes, spares);
      }
    } finally {
      if (suspended) this.#setLocks(suspended, suspended);
      await this.#x.sync();
      await spares.giveBack();
    }
  }

  async #typeKeysyms(
    text: readonly number[][],
    strokes: ReadonlyMap<number, Stroke>,
    spares: SpareKeys,
  ): Promise<void> {
    const find = (keysyms: readonly number[]): Stroke | undefined =>
      firstOf(strokes, keysyms) ?? spares.strokeFor(keysyms[0]);
    for (const [at, keysyms] of text.entries()) {
      if (!find(keysyms)) {
        this.#setDown([]);
        const missing = new Set(
          text
            .slice(at)
            .filter((later) => !firstOf(strokes, later))
            .map(([keysym]) => keysym),
        );
        await spares.lend([...missing].slice(0, spares.capacity));
      }
      const stroke = find(keysyms);
      if (!stroke) throw noSpareKeys();
      this.#setDown([...stroke.modifiers, stroke.keycode]);
      this.#setDown(stroke.modifiers);
    }
    this.#setDown([]);
    await this.#x.sync();
  }

  async #look(): Promise<{ keymap: Keymap; state: XkbState; spares: SpareKeys }> {
    await this.#backlog.untilClicksHandled();
    // The core keyboard takes the layout of the device that last sent an event, and ours may differ from the real one.
    this.#send(KEY_RELEASE, UNUSED_KEYCODE);
    const [keymap, state] = await Promise.all([
      Keymap.read(this.#x, this.#xkb),
      this.#x.ask<XkbState>((callback) => this.#xkb.GetState(CORE_KEYBOARD, callback)),
    ]);
    return {
      keymap,
      state,
      spares: new SpareKeys(this.#x, this.#xkb, keymap, () => this.#catchUp.untilKeysRead(), this.#backlog),
    };
  }

  /** They are not pressed again: the person may have let go by then, and the key would stick. */
  async #releaseHeldModifiers(keymap: Keymap): Promise<void> {
    const bits = await this.#x.ask<Buffer>((callback) => this.#x.client.QueryKeymap(callback));
    for (const keycode of keymap.modifierKeys.flat()) {
      if (!(bits[keycode >> 3] & (1 << (keycode & 7)))) continue;
      // The server drops the release of a key that is not down on our own device.
      this.#send(KEY_PRESS, keycode);
      this.#send(KEY_RELEASE, keycode);
    }
  }

  #setLocks(affected: number, locked: number): void {
    this.#xkb.LatchLockState(CORE_KEYBOARD, affected, locked, false, 0, ALL_MODIFIERS, 0, false, 0);
  }

  #setDown(keycodes: readonly number[]): void {
    for (const keycode of this.#down.toReversed()) if (!keycodes.includes(keycode)) this.#send(KEY_RELEASE, keycode);
    for (const keycode of keycodes) if (!this.#down.includes(keycode)) this.#send(KEY_PRESS, keycode);
    this.#down = keycodes;
  }

  #send(type: number, keycode: number): void {
    this.#xtest.FakeInput(type, keycode, 0, 0, 0, 0);
  }
}

function noSpareKeys(): DaError {
  return new DaError(
    'UNSUPPORTED',
    'the keyboard layout lacks a character and has no unused key to lend it',
    'Switch to a layout that has it.',
  );
}
