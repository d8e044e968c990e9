// Which keys give a character, in the layout of the moment.
import { Mac, VK } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import { OPTION, type PhysicalKey, SHIFT } from './named-keys.ts';
import { Pool, pumpRunLoop } from './objects.ts';

/** The modifiers to hold, and last the key. */
export type Keymap = ReadonlyMap<string, readonly PhysicalKey[]>;

const MAIN_BLOCK = [...Array(VK.ANSI_Grave + 1).keys(), VK.JIS_Yen, VK.JIS_Underscore];
type Level = readonly [state: number, modifiers: readonly PhysicalKey[]];
const PLAIN: Level[] = [
  [0, []],
  [Mac.shiftKey, [SHIFT]],
];
const WITH_OPTION: Level[] = [
  [Mac.optionKey, [OPTION]],
  [Mac.optionKey | Mac.shiftKey, [OPTION, SHIFT]],
];

/** The first way to a character wins. */
function keymapOf(pool: Pool, sources: readonly (Ref | null)[], levels: readonly Level[], options: number): Keymap {
  const { api } = pool;
  const keymap = new Map<string, PhysicalKey[]>();
  const deadKeys = new Uint32Array(1);
  const length = new BigUint64Array(1);
  const units = Buffer.alloc(8);
  const keyboard = api.LMGetKbdType();
  for (const source of sources.map((copy) => pool.adopt(copy))) {
    const data = source && api.TISGetInputSourceProperty(source, api.constant('kTISPropertyUnicodeKeyLayoutData'));
    if (!data) continue;
    const layout = api.CFDataGetBytePtr(data);
    for (const [state, modifiers] of levels) {
      for (const code of MAIN_BLOCK) {
        deadKeys[0] = 0;
        const press = [code, Mac.kUCKeyActionDown, state >> 8, keyboard, options] as const;
        if (api.UCKeyTranslate(layout, ...press, deadKeys, units.length / 2, length, units) !== 0) continue;
        const character = units.toString('utf16le', 0, 2 * Number(length[0]));
        if (!keymap.has(character)) keymap.set(character, [...modifiers, { code }]);
      }
    }
  }
  return keymap;
}

/** Without dead keys, and without Option, which terminals take for Meta. */
export function typingKeymap(api: Frameworks): Keymap {
  pumpRunLoop(api);
  return Pool.run(api, (pool) => keymapOf(pool, [api.TISCopyCurrentKeyboardLayoutInputSource()], PLAIN, 0));
}

/** A Cyrillic layout has no C, so a shortcut falls back on the user's Latin one. */
export function shortcutKeymap(api: Frameworks, hasCommand: boolean): Keymap {
  pumpRunLoop(api);
  // Some layouts, such as "Dvorak - QWERTY ⌘", move their keys while Command is down.
  const levels: Level[] = [...(hasCommand ? [[Mac.cmdKey, []] as const] : []), ...PLAIN, ...WITH_OPTION];
  const sources = [
    api.TISCopyCurrentKeyboardLayoutInputSource(),
    api.TISCopyCurrentASCIICapableKeyboardLayoutInputSource(),
  ];
  return Pool.run(api, (pool) => keymapOf(pool, sources, levels, Mac.kUCKeyTranslateNoDeadKeysMask));
}
