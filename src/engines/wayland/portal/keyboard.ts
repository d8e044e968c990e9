import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { DaError } from '../../../base/errors.ts';
import type { Keyboard, Release, Windows } from '../../../desktop/engine.ts';
import { isModifier, type Key } from '../../../desktop/input/keys.ts';
import { keysymsOfCharacter, keysymsOfKey } from '../../linux/keysyms.ts';
import { onDemand } from '../device.ts';
import { typePieces } from '../typing.ts';
import { type Groups, readGroups } from './layout.ts';
import type { Session } from './session.ts';

/** Each key is a write of its own, so few fill a program's queue. */
const BURST = 16;
/** The compositor adds Shift or AltGr to reach a keysym, but not both. */
const MAX_LEVEL = 2;
/** Past the main block come keys such as "euro", which many programs ignore. */
const LAST_CHARACTER_CODE = 89;
const VOID_SYMBOL = 0xffffff;
/** Shift_L and ISO_Level3_Shift, which are the keys that the compositor itself adds to reach these levels. */
const LEVEL_KEYSYMS: Partial<Record<number, number>> = { 1: 0xffe1, 2: 0xfe03 };
const LIGHTS = '/sys/class/leds';

type Drain = () => Promise<void>;
type Lock = 'CapsLock' | 'NumLock';
/** The compositor looks a keysym up in the active layout, and drops one that is not there without a word. */
type Press = readonly [kind: 'Keysym' | 'Keycode', value: number];

const needsNumLock = (key: Key): boolean => 'keypadDigit' in key || ('name' in key && key.name === 'NumpadDecimal');

function isLit(lock: Lock): boolean {
  return (existsSync(LIGHTS) ? readdirSync(LIGHTS) : [])
    .filter((light) => light.endsWith(`::${lock.toLowerCase()}`))
    .some((light) => Number(readFileSync(`${LIGHTS}/${light}/brightness`, 'utf8')) > 0);
}

/** Which layout is active is hidden, so this is a keysym that works in all of them. */
function sureKeysym(groups: Groups, character: string): number | undefined {
  return keysymsOfCharacter(character).find(
    (keysym) =>
      groups.length > 0 &&
      groups.every((group) => {
        const [first] = group.get(keysym) ?? [];
        return first && first.level <= MAX_LEVEL && first.code <= LAST_CHARACTER_CODE;
      }),
  );
}

/** The levels that a character has in the user's layouts, each once. */
function levelsOf(groups: Groups, character: string): number[] {
  const keysym = sureKeysym(groups, character) ?? VOID_SYMBOL;
  return [...new Set(groups.map((group) => group.get(keysym)?.[0].level ?? 0))];
}

function pressFor(groups: Groups, key: Key): Press {
  const keysym = 'character' in key ? sureKeysym(groups, key.character) : undefined;
  if (keysym) return ['Keysym', keysym];
  // Ctrl+C under a Cyrillic layout is the key that has C in the Latin one.
  const place = groups
    .flatMap((group) => keysymsOfKey(key).flatMap((wanted) => group.get(wanted) ?? []))
    .find(({ level }) => level === 0 || needsNumLock(key));
  if (place) return ['Keycode', place.code];
  throw new DaError('UNSUPPORTED', 'the keyboard layout lacks that key', 'For a character, use da_type.');
}

/** Keys that are typed with the same modifier. */
interface Stretch {
  readonly presses: Press[];
  /** Undefined for none. Where the layouts disagree only the compositor knows it, and holds it while the one key is down. */
  readonly modifier: number | 'unknown' | undefined;
}

function stretchesOf(groups: Groups, characters: readonly string[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const character of characters) {
    const levels = levelsOf(groups, character);
    const modifier = levels.length === 1 ? LEVEL_KEYSYMS[levels[0]] : 'unknown';
    const press = pressFor(groups, { character });
    const last = stretches.at(-1);
    if (last && last.modifier === modifier && modifier !== 'unknown') last.presses.push(press);
    else stretches.push({ presses: [press], modifier });
  }
  return stretches;
}

/** The user's own keyboard, with their layout and their lock keys. */
export class PortalKeyboard implements Keyboard {
  readonly #session: Session;
  readonly #windows: Windows;
  readonly #plugIn: () => Promise<void>;
  readonly #layouts = new WeakMap<Buffer, Groups>();

  constructor(session: Session, windows: Windows) {
    this.#session = session;
    this.#windows = windows;
    this.#plugIn = onDemand(session.compositor, 'keyboard', () => this.#tap(['Keysym', VOID_SYMBOL]));
  }

  async hold(keys: readonly Key[]): Promise<Release> {
    const groups = await this.#ready();
    const presses = keys.map((key) => pressFor(groups, key));
    const undo: Release[] = keys.some(needsNumLock) ? [await this.#setLock(groups, 'NumLock', true)] : [];
    const drain = await this.#drainer();
    const release = async (): Promise<void> => {
      // The last key goes up at once, as it would repeat during the wait.
      await undo.shift()?.();
      if (undo.length > 0) await drain?.();
      for (const step of undo.splice(0)) await step();
    };
    try {
      await drain?.();
      for (const press of presses) {
        await this.#set(press, true);
        undo.unshift(() => this.#set(press, false));
      }
      // A click does not pass through the input method, and would overtake the modifiers that are held for it.
      if (keys.every(isModifier)) await drain?.();
    } catch (error) {
      await release();
      throw error;
    }
    return release;
  }

  async type(pieces: AsyncIterable<string>): Promise<void> {
    const groups = await this.#ready();
    const restoreLock = await this.#setLock(groups, 'CapsLock', false);
    const drain = await this.#drainer();
    const typist = {
      socketPath: this.#session.compositor.wayland.path,
      keyboard: this,
      inputMethods: this.#session.compositor.inputMethods,
      windows: this.#windows,
      selection: this.#session.selection,
      burst: BURST,
      hasKey: (character: string) => sureKeysym(groups, character) !== undefined,
      press: async (characters: readonly string[]) => {
        for (const stretch of stretchesOf(groups, characters)) await this.#typeStretch(stretch, drain);
        await this.#session.compositor.wayland.sync();
      },
    };
    await typePieces(typist, pieces).finally(restoreLock);
  }

  async #ready(): Promise<Groups> {
    const { wayland, seat } = this.#session.compositor;
    this.#session.require('keyboard');
    await this.#plugIn();
    await wayland.sync();
    if (!seat.keymap) throw new DaError('UNSUPPORTED', 'the desktop has no keyboard layout', 'Connect a keyboard.');
    const groups = this.#layouts.get(seat.keymap) ?? readGroups(seat.keymap);
    this.#layouts.set(seat.keymap, groups);
    return groups;
  }

  /** Switches a lock key on or off, and returns a function that puts it back. */
  async #setLock(groups: Groups, name: Lock, isOn: boolean): Promise<Release> {
    if (((await this.#session.mutter?.isLocked(name)) ?? isLit(name)) === isOn) return async () => undefined;
    const toggle = (): Promise<void> => this.#tap(pressFor(groups, { name }));
    await toggle();
    return toggle;
  }

  /**
   * GNOME passes each key through IBus and back, but tells the program of modifiers at once. A key that is on its way
   * while Shift changes arrives in the wrong case. This gives the wait that must stand between the two.
   */
  async #drainer(): Promise<Drain | undefined> {
    const { wayland, inputMethods } = this.#session.compositor;
    const method = await inputMethods.find();
    if (!method) return undefined;
    const drain = async (): Promise<void> => {
      await wayland.sync();
      await method.drained(wayland.compositorPid);
      await wayland.sync();
    };
    // A failed wait must not leave a key down. The next event tells of a compositor that has gone.
    return () => drain().catch(() => undefined);
  }

  async #typeStretch({ presses, modifier }: Stretch, drain: Drain | undefined): Promise<void> {
    const tapAll = async (): Promise<void> => {
      for (const press of presses) await this.#tap(press);
    };
    if (!drain || modifier === undefined) return tapAll();
    const held: Press = modifier === 'unknown' ? presses[0] : ['Keysym', modifier];
    await drain();
    await this.#set(held, true);
    try {
      if (modifier !== 'unknown') await tapAll();
      await drain();
    } finally {
      await this.#set(held, false);
    }
  }

  async #tap(press: Press): Promise<void> {
    await this.#set(press, true);
    await this.#set(press, false);
  }

  #set([kind, value]: Press, isDown: boolean): Promise<void> {
    return this.#session.notify(`Keyboard${kind}`, 'iu', value, Number(isDown));
  }
}
