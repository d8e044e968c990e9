// The virtual keyboard's own layout: a US keyboard, whose three further groups hold whatever else is typed.
import type { Key, KeyName } from '../../../desktop/input/keys.ts';
import { keysymsOfKey, NAMED_KEYSYMS } from '../../linux/keysyms.ts';
import { XKB_OFFSET } from '../input.ts';

/** Key codes are those of Linux's input-event-codes.h, since some programs go by a key's place. */
const NAMED_CODES: Record<KeyName, number> = {
  Control: 29,
  Shift: 42,
  Alt: 56,
  Meta: 125,
  AltGraph: 100,
  Enter: 28,
  Tab: 15,
  Escape: 1,
  Backspace: 14,
  Delete: 111,
  Insert: 110,
  Home: 102,
  End: 107,
  PageUp: 104,
  PageDown: 109,
  ArrowLeft: 105,
  ArrowUp: 103,
  ArrowRight: 106,
  ArrowDown: 108,
  CapsLock: 58,
  NumLock: 69,
  ScrollLock: 70,
  PrintScreen: 99,
  Pause: 119,
  ContextMenu: 127,
  NumpadEnter: 96,
  NumpadAdd: 78,
  NumpadSubtract: 74,
  NumpadMultiply: 55,
  NumpadDivide: 98,
  NumpadDecimal: 83,
  VolumeUp: 115,
  VolumeDown: 114,
  VolumeMute: 113,
  MediaPlayPause: 164,
  MediaStop: 166,
  MediaPrevious: 165,
  MediaNext: 163,
  BrowserBack: 158,
  BrowserForward: 159,
};
const codesFrom = (first: number, length: number): number[] => Array.from({ length }, (_, index) => first + index);
const FUNCTION_CODES = [...codesFrom(59, 10), 87, 88, ...codesFrom(183, 12)];
const KEYPAD_CODES = [82, 79, 80, 81, 75, 76, 77, 71, 72, 73];
const SPACE_CODE = 57;
const ROWS = [
  [2, '1234567890-=', '!@#$%^&*()_+'],
  [16, 'qwertyuiop[]', 'QWERTYUIOP{}'],
  [30, "asdfghjkl;'`", 'ASDFGHJKL:"~'],
  [43, '\\zxcvbnm,./', '|ZXCVBNM<>?'],
] as const;
const MODIFIERS = [
  ['Shift', 'Shift', 0x01],
  ['Control', 'Control', 0x04],
  ['Alt', 'Mod1', 0x08],
  ['Meta', 'Mod4', 0x40],
  ['AltGraph', 'Mod5', 0x80],
] as const;
const ISO_LEFT_TAB = 0xfe20;
const SPARE_GROUPS = 3;

const CHARACTER_KEYS = ROWS.flatMap(([first, plain, shifted]) =>
  [...plain].map((_, at) => ({ code: first + at, levels: [plain.charCodeAt(at), shifted.charCodeAt(at)] })),
);
const plainKey = (code: number, key: Key): { code: number; levels: number[] } => ({
  code,
  levels: code === NAMED_CODES.Tab ? [NAMED_KEYSYMS.Tab, ISO_LEFT_TAB] : keysymsOfKey(key),
});
const KEYS = [
  ...CHARACTER_KEYS,
  plainKey(SPACE_CODE, { character: ' ' }),
  ...Object.entries(NAMED_CODES).map(([name, code]) => plainKey(code, { name: name as KeyName })),
  ...FUNCTION_CODES.map((code, index) => plainKey(code, { functionKey: index + 1 })),
  ...KEYPAD_CODES.map((code, keypadDigit) => plainKey(code, { keypadDigit })),
];

export interface Stroke {
  /** In the order in which they go down. */
  readonly codes: readonly number[];
  readonly group: number;
}

const US_STROKES = new Map(
  KEYS.flatMap(({ code, levels }) =>
    levels.map((keysym, level): [number, Stroke] => [
      keysym,
      { codes: level === 0 ? [code] : [NAMED_CODES.Shift, code], group: 0 },
    ]),
  ),
);

export const MAX_EXTRAS = CHARACTER_KEYS.length * SPARE_GROUPS;

export const isOnUsKeyboard = (keysym: number): boolean => US_STROKES.has(keysym);

export function strokeFor(keysym: number, extras: readonly number[]): Stroke | undefined {
  if (US_STROKES.has(keysym)) return US_STROKES.get(keysym);
  const slot = extras.indexOf(keysym);
  if (slot < 0) return undefined;
  const { length } = CHARACTER_KEYS;
  return { codes: [CHARACTER_KEYS[slot % length].code], group: 1 + Math.floor(slot / length) };
}

export function modifierMask(codes: readonly number[]): number {
  return MODIFIERS.reduce((mask, [name, , bit]) => (codes.includes(NAMED_CODES[name]) ? mask | bit : mask), 0);
}

export function keymapText(extras: readonly number[]): string {
  const symbols = KEYS.map(({ code, levels }, index) => {
    const further = extras.filter((_, slot) => slot % CHARACTER_KEYS.length === index).map((keysym) => [keysym]);
    const groups = [levels, ...further].map((group) => `[${group.map((keysym) => `0x${keysym.toString(16)}`)}]`);
    return `key <K${code}> {${groups}};`;
  });
  return `xkb_keymap {
    xkb_keycodes "da-mcp" { minimum = 8; maximum = 255; ${KEYS.map(({ code }) => `<K${code}> = ${code + XKB_OFFSET};`).join(' ')} };
    xkb_types "da-mcp" { include "complete" };
    xkb_compatibility "da-mcp" { include "complete" };
    xkb_symbols "da-mcp" {
      ${symbols.join(' ')}
      ${MODIFIERS.map(([name, modifier]) => `modifier_map ${modifier} { <K${NAMED_CODES[name]}> };`).join(' ')}
    };
  };\0`;
}
