// Reads the keyboard's layout with XKB's GetMap, which the x11 package lacks (XKB protocol, chapter 16).

import type { Extensions, XkbState } from 'x11';
import { bytesOf } from '../../base/frame.ts';
import { NAMED_KEYSYMS } from '../linux/keysyms.ts';
import type { Connection } from './connection.ts';

export const CORE_KEYBOARD = 0x100;
export const KEY_PRESS = 2;
export const KEY_RELEASE = 3;
/** Browsers and games take it for "no key". */
export const UNUSED_KEYCODE = 8;
export const CAPS_LOCK = 0b10;
/** Mod2 by convention. It changes only the keypad. */
export const NUM_LOCK = 0b1_0000;
const GET_MAP = 8;
const SET_MAP = 9;
const KEY_TYPES_AND_SYMS = 0b11;
const KEY_SYMS = 0b10;
const SHIFT_MASK = 1;
/** Four key types, the number of groups, the width, and the number of keysyms. */
const ONE_GROUP_OF_TWO_LEVELS = [1, 0, 0, 0, 1, 2, 2, 0];

interface KeyType {
  /** The modifiers that matter to keys of this type. */
  readonly mask: number;
  readonly levels: ReadonlyMap<number, number>;
}

interface KeyEntry {
  readonly keycode: number;
  /** As the server sent it. */
  readonly wire: Buffer;
  readonly groups: readonly { type: KeyType; keysyms: readonly number[] }[];
}

/** A key, and the modifier keys to hold for it. */
export interface Stroke {
  readonly keycode: number;
  readonly modifiers: readonly number[];
}

export interface KeyRange {
  readonly first: number;
  readonly count: number;
  readonly bytes: Buffer;
}

/** Sticky keys latch and lock modifiers, which then have the same effect as held ones. */
export const modifiersOf = ({ baseMods, latchedMods, lockedMods }: XkbState): number =>
  baseMods | latchedMods | lockedMods;

function parseMap(reply: Buffer): KeyEntry[] {
  const typeCount = reply[7];
  const firstKeycode = reply[9];
  const keyCount = reply[12];
  let at = 32;
  const types = Array.from({ length: typeCount }, (): KeyType => {
    const mask = reply[at];
    const entryCount = reply[at + 5];
    const hasPreserve = reply[at + 6];
    const levels = new Map<number, number>();
    at += 8;
    for (let entry = 0; entry < entryCount; entry++, at += 8) {
      if (reply[at] && !levels.has(reply[at + 1])) levels.set(reply[at + 1], reply[at + 2]);
    }
    at += hasPreserve ? 4 * entryCount : 0;
    return { mask, levels };
  });
  return Array.from({ length: keyCount }, (_, index) => {
    const start = at;
    const width = reply[at + 5];
    at += 8 + 4 * reply.readUInt16LE(at + 6);
    const groups = Array.from({ length: reply[start + 4] & 0xf }, (_group, group) => ({
      type: types[reply[start + group]],
      keysyms: Array.from({ length: width }, (_level, level) =>
        reply.readUInt32LE(start + 8 + 4 * (group * width + level)),
      ),
    }));
    return { keycode: firstKeycode + index, wire: reply.subarray(start, at), groups };
  });
}

export class Keymap {
  /** For each of the eight modifiers, the keys that set it. */
  readonly modifierKeys: readonly (readonly number[])[];
  readonly #keys: readonly KeyEntry[];

  static async read(x: Connection, xkb: Extensions['xkb'], device = CORE_KEYBOARD): Promise<Keymap> {
    const request = Buffer.alloc(24);
    request.writeUInt16LE(device, 0);
    request.writeUInt16LE(KEY_TYPES_AND_SYMS, 2);
    const [map, modifierKeys] = await Promise.all([
      x.askRaw(xkb.majorOpcode, GET_MAP, request),
      x.ask<number[][]>((callback) => x.client.GetModifierMapping(callback)),
    ]);
    return new Keymap(parseMap(map), modifierKeys);
  }

  private constructor(keys: readonly KeyEntry[], modifierKeys: readonly (readonly number[])[]) {
    this.#keys = keys.filter(({ keycode }) => keycode > UNUSED_KEYCODE);
    this.modifierKeys = modifierKeys;
  }

  /** Keys that mean nothing, and can be lent a meaning. */
  get spareKeycodes(): number[] {
    const modifiers = this.modifierKeys.flat();
    return this.#keys
      .filter(
        ({ keycode, groups }) => !modifiers.includes(keycode) && groups.every(({ keysyms }) => !keysyms.some(Boolean)),
      )
      .map(({ keycode }) => keycode);
  }

  /** The keys from the first spare one to the last, as SetMap takes them, with these pairs of keysyms on some. */
  withMeanings(meanings: ReadonlyMap<number, readonly number[]>): KeyRange {
    const spares = this.spareKeycodes;
    const keys = this.#keys.filter(({ keycode }) => keycode >= spares[0] && keycode <= spares[spares.length - 1]);
    const wires = keys.map(({ keycode, wire }) => {
      const pair = meanings.get(keycode);
      return pair ? Buffer.concat([Buffer.from(ONE_GROUP_OF_TWO_LEVELS), bytesOf(Uint32Array.from(pair))]) : wire;
    });
    return { first: spares[0], count: keys.length, bytes: Buffer.concat(wires) };
  }

  /** Whether it has these very keys. */
  has({ first, count, bytes }: KeyRange): boolean {
    const keys = this.#keys.filter(({ keycode }) => keycode >= first && keycode < first + count);
    return Buffer.concat(keys.map(({ wire }) => wire)).equals(bytes);
  }

  /** The keys that give one of these keysyms when they are pressed alone, in the first group. */
  keycodesOf(keysyms: readonly number[]): number[] {
    return this.#keys.filter(({ groups }) => keysyms.includes(groups[0]?.keysyms[0])).map(({ keycode }) => keycode);
  }

  /** The modifier bits that these keys set. */
  maskOf(keycodes: readonly number[]): number {
    return this.modifierKeys.reduce(
      (mask, keys, bit) => (keys.some((key) => key > 0 && keycodes.includes(key)) ? mask | (1 << bit) : mask),
      0,
    );
  }

  get shiftKeycode(): number | undefined {
    return this.modifierKeys[0].find(Boolean);
  }

  /** The simplest stroke for each keysym that Shift and AltGr can reach in a group, with these modifiers locked. */
  strokes(group: number, lockedMask: number): Map<number, Stroke> {
    const choices = [{ mask: 0, modifiers: [] as number[] }];
    for (const { keycode, mask } of this.#levelKeys(group)) {
      choices.push(
        ...choices.map((choice) => ({ mask: choice.mask | mask, modifiers: [...choice.modifiers, keycode] })),
      );
    }
    const strokes = new Map<number, Stroke>();
    for (const { mask, modifiers } of choices) {
      for (const { keycode, groups } of this.#keys) {
        if (groups.length === 0) continue;
        const { type, keysyms } = groups[group % groups.length];
        const keysym = keysyms[type.levels.get((mask | lockedMask) & type.mask) ?? 0];
        if (keysym && !strokes.has(keysym)) strokes.set(keysym, { keycode, modifiers });
      }
    }
    return strokes;
  }

  #levelKeys(group: number): { keycode: number; mask: number }[] {
    const levelKeys = this.shiftKeycode ? [{ keycode: this.shiftKeycode, mask: SHIFT_MASK }] : [];
    for (const { keycode, groups } of this.#keys) {
      const modifier = this.modifierKeys.findIndex((keycodes) => keycodes.includes(keycode));
      if (modifier >= 0 && groups[group % groups.length]?.keysyms[0] === NAMED_KEYSYMS.AltGraph) {
        return [...levelKeys, { keycode, mask: 1 << modifier }];
      }
    }
    return levelKeys;
  }
}

/**
 * Sets any keys given, and makes every program read the layout again. Chromium ignores a changed key, but not a new
 * keyboard, which the server announces for a SetMap with another range of keycodes. It never narrows the real range.
 */
export function announceKeymap(x: Connection, xkb: Extensions['xkb'], device = CORE_KEYBOARD, keys?: KeyRange): void {
  const request = Buffer.alloc(32);
  request.writeUInt16LE(device, 0);
  request[6] = x.display.min_keycode + 1;
  request[7] = x.display.max_keycode;
  if (keys) {
    request.writeUInt16LE(KEY_SYMS, 2);
    request.set([keys.first, keys.count], 10);
    request.writeUInt16LE(keys.bytes.length / 4 - 2 * keys.count, 12);
  }
  x.sendRaw(xkb.majorOpcode, SET_MAP, Buffer.concat([request, keys?.bytes ?? Buffer.alloc(0)]));
}
