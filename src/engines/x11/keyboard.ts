import type { Extensions, XkbState } from 'x11';
import { DaError } from '../../base/errors.ts';
import type { Keyboard, Release } from '../../desktop/engine.ts';
import { isModifier, type Key } from '../../desktop/input/keys.ts';
import type { InputMethod, InputMethods } from '../linux/input-method.ts';
import { keysymsOfCharacter, keysymsOfKey } from '../linux/keysyms.ts';
import type { CatchUp } from './catch-up.ts';
import type { Connection } from './connection.ts';
import {
  CAPS_LOCK,
  CORE_KEYBOARD,
  KEY_PRESS,
  KEY_RELEASE,
  Keymap,
  modifiersOf,
  NUM_LOCK,
  type Stroke,
  UNUSED_KEYCODE,
} from './keymap.ts';
import type { ManagerBacklog } from './manager-backlog.ts';
import { SpareKeys } from './spare-keys.ts';

const ALL_MODIFIERS = 0xff;
/** The last three have these bits by convention. */
const CHORD_MODIFIERS = { shift: 0b1, ctrl: 0b100, alt: 0b1000, meta: 0b100_0000, altgr: 0b1000_0000 };
const IDLE_LIMIT_MS = 2000;
const MODIFIERS_FRESH_MS = 5;
const GROUPS = [0, 1, 2, 3];

const firstOf = (strokes: ReadonlyMap<number, Stroke>, keysyms: readonly number[]): Stroke | undefined =>
  keysyms.map((keysym) => strokes.get(keysym)).find(Boolean);

export class X11Keyboard implements Keyboard {
  readonly #x: Connection;
  readonly #xtest: Extensions['xtest'];
  readonly #xkb: Extensions['xkb'];
  readonly #catchUp: CatchUp;
  readonly #backlog: ManagerBacklog;
  readonly #inputMethods: InputMethods;
  #down: readonly number[] = [];
  /** The modifiers that `hold` has down. */
  #heldMask = 0;
  #others = { mask: 0, until: 0 };

  constructor(
    x: Connection,
    xtest: Extensions['xtest'],
    xkb: Extensions['xkb'],
    catchUp: CatchUp,
    backlog: ManagerBacklog,
    inputMethods: InputMethods,
  ) {
    this.#x = x;
    this.#xtest = xtest;
    this.#xkb = xkb;
    this.#catchUp = catchUp;
    this.#backlog = backlog;
    this.#inputMethods = inputMethods;
  }

  /** Reads which modifiers others hold. That none is held stays true for a moment, which saves a click a round trip. */
  async readModifiers(): Promise<number> {
    if (this.#others.mask === 0 && performance.now() < this.#others.until) return 0;
    const ownMask = this.#heldMask;
    const mask = modifiersOf(await this.#state()) & ~ownMask;
    this.#others = { mask, until: performance.now() + MODIFIERS_FRESH_MS };
    return mask;
  }

  /** Refuses a click or a scroll to which a modifier that someone else holds would be added. */
  async requireNoOtherModifiers(): Promise<void> {
    refuseModifiers(await this.readModifiers());
  }

  async hold(keys: readonly Key[]): Promise<Release> {
    // An input method lets shortcuts through, and takes only keys that would type.
    const types = keys.some((key) => !('name' in key || 'functionKey' in key));
    const isShortcut = keys.some((key) => 'name' in key && ['Control', 'Alt', 'Meta'].includes(key.name));
    const resume = await this.#suspend(types && !isShortcut ? await this.#inputMethods.find() : undefined);
    try {
      const release = await this.#press(keys);
      return () => release().finally(resume);
    } catch (error) {
      await resume();
      throw error;
    }
  }

  async type(pieces: AsyncIterable<string>): Promise<void> {
    const inputMethod = await this.#inputMethods.find();
    let resume = await this.#suspend(inputMethod);
    const suspend = (): Promise<Release> => this.#suspend(inputMethod);
    /** Tab and Enter may move the focus, so each field's input method is put back before them. */
    async function* fieldByField(): AsyncGenerator<string> {
      for await (const piece of pieces) {
        for (const part of piece.split(/([\t\n])/).filter(Boolean)) {
          const mayLeaveField = part === '\t' || part === '\n';
          if (mayLeaveField) await resume();
          yield part;
          if (mayLeaveField) resume = await suspend();
        }
      }
    }
    try {
      await this.#typePieces(inputMethod?.isPerField ? fieldByField() : pieces);
    } finally {
      await resume();
    }
  }

  /** Each switch waits for the program, which must first learn that it has the focus, and later pass our keys on. */
  async #suspend(inputMethod: InputMethod | undefined): Promise<Release> {
    if (!inputMethod || inputMethod.isOff) return async () => undefined;
    await this.#backlog.untilClicksHandled();
    await this.#catchUp.untilIdle(performance.now() + IDLE_LIMIT_MS);
    const restore = await inputMethod.suspend(await this.#catchUp.focusedPid());
    return () => this.#catchUp.untilKeysRead().finally(restore);
  }

  async #press(keys: readonly Key[]): Promise<Release> {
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
    const keycodesOf = (): number[] =>
      wanted.flatMap((keysyms) => find(keysyms) ?? []).flatMap(({ keycode, modifiers }) => [...modifiers, keycode]);
    const ownMask = keymap.maskOf(keycodesOf());
    // Modifiers alone change nothing, and pressing one is the way to free it when it is stuck.
    if (!keys.every(isModifier)) refuseModifiers(modifiersOf(state) & ~ownMask);
    await spares.lend(missing);
    this.#setDown([...new Set(keycodesOf())]);
    this.#heldMask = ownMask;
    await this.#x.sync();
    return async () => {
      this.#setDown([]);
      this.#heldMask = 0;
      await this.#x.sync();
      await spares.giveBack();
    };
  }

  async #typePieces(pieces: AsyncIterable<string>): Promise<void> {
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
    const [keymap, state] = await Promise.all([Keymap.read(this.#x, this.#xkb), this.#state()]);
    return {
      keymap,
      state,
      spares: new SpareKeys(this.#x, this.#xkb, keymap, () => this.#untilKeysLookedUp(), this.#backlog),
    };
  }

  /** Under XIM, the input method looks each key up too, and then sends it back to the program. */
  async #untilKeysLookedUp(): Promise<void> {
    const [inputMethod] = await Promise.all([this.#inputMethods.find(), this.#catchUp.untilKeysRead()]);
    await inputMethod?.drained(await this.#catchUp.focusedPid());
  }

  #state(): Promise<XkbState> {
    return this.#x.ask((callback) => this.#xkb.GetState(CORE_KEYBOARD, callback));
  }

  /**
   * Releases the modifiers that someone else holds. They are not pressed again: the person may have let go by then, and
   * the key would stick.
   */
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

/** Lifting another's modifier could open a menu, and pressing it again could leave it stuck, so the input is refused. */
function refuseModifiers(mask: number): void {
  const held = Object.entries(CHORD_MODIFIERS).flatMap(([name, bit]) => (mask & bit ? name : []));
  if (held.length === 0) return;
  throw new DaError(
    'INTERRUPTED',
    `someone is holding ${held.join('+')}, which would change this input, so it was not sent`,
    `Try again in a moment. If the key is stuck, da_key with "${held.join('+')}" frees it.`,
  );
}

function noSpareKeys(): DaError {
  return new DaError(
    'UNSUPPORTED',
    'the keyboard layout lacks a character and has no unused key to lend it',
    'Switch to a layout that has it.',
  );
}
