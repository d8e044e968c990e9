// Where the user's keyboard layout has each keysym, read with libxkbcommon.
import koffi from 'koffi';
import { XKB_OFFSET } from '../input.ts';

const NO_DEFAULT_INCLUDES = 1;
const TEXT_FORMAT = 1;
/** X11 programs receive no key code above this. */
const LAST_KEYCODE = 255;

export interface KeyPlace {
  /** The kernel's key code, without XKB's offset. */
  readonly code: number;
  readonly level: number;
}

/** For each of the layouts that the user switches between, the places of a keysym in the order of their codes. */
export type Groups = readonly ReadonlyMap<number, readonly KeyPlace[]>[];

const xkb = koffi.load('libxkbcommon.so.0');
const newContext = xkb.func('void *xkb_context_new(int)');
const freeContext = xkb.func('void xkb_context_unref(void *)');
const newKeymap = xkb.func('void *xkb_keymap_new_from_string(void *, void *, int, int)');
const freeKeymap = xkb.func('void xkb_keymap_unref(void *)');
const countGroups = xkb.func('uint32_t xkb_keymap_num_layouts(void *)');
const countLevels = xkb.func('uint32_t xkb_keymap_num_levels_for_key(void *, uint32_t, uint32_t)');
const keysymsAt = xkb.func('int xkb_keymap_key_get_syms_by_level(void *, uint32_t, uint32_t, uint32_t, void *)');

function placesIn(keymap: bigint, group: number): Map<number, KeyPlace[]> {
  const places = new Map<number, KeyPlace[]>();
  const list = new BigUint64Array(1);
  for (let keycode = XKB_OFFSET; keycode <= LAST_KEYCODE; keycode++) {
    for (let level = 0; level < countLevels(keymap, keycode, group); level++) {
      if (keysymsAt(keymap, keycode, group, level, list) !== 1) continue;
      const keysym: number = koffi.decode(list[0], 'uint32_t');
      places.set(keysym, [...(places.get(keysym) ?? []), { code: keycode - XKB_OFFSET, level }]);
    }
  }
  return places;
}

export function readGroups(keymapText: Buffer): Groups {
  const context = newContext(NO_DEFAULT_INCLUDES);
  const keymap = newKeymap(context, keymapText, TEXT_FORMAT, 0);
  try {
    return Array.from({ length: keymap ? countGroups(keymap) : 0 }, (_, group) => placesIn(keymap, group));
  } finally {
    freeKeymap(keymap);
    freeContext(context);
  }
}
