// Keysym values are those of X.Org's keysymdef.h and XF86keysym.h.
import x11 from 'x11';
import type { Key, KeyName } from '../../desktop/input/keys.ts';

export const NAMED_KEYSYMS: Record<KeyName, number> = {
  Control: 0xffe3,
  Shift: 0xffe1,
  Alt: 0xffe9,
  Meta: 0xffeb,
  AltGraph: 0xfe03,
  Enter: 0xff0d,
  Tab: 0xff09,
  Escape: 0xff1b,
  Backspace: 0xff08,
  Delete: 0xffff,
  Insert: 0xff63,
  Home: 0xff50,
  End: 0xff57,
  PageUp: 0xff55,
  PageDown: 0xff56,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  CapsLock: 0xffe5,
  NumLock: 0xff7f,
  ScrollLock: 0xff14,
  PrintScreen: 0xff61,
  Pause: 0xff13,
  ContextMenu: 0xff67,
  NumpadEnter: 0xff8d,
  NumpadAdd: 0xffab,
  NumpadSubtract: 0xffad,
  NumpadMultiply: 0xffaa,
  NumpadDivide: 0xffaf,
  NumpadDecimal: 0xffae,
  VolumeUp: 0x1008ff13,
  VolumeDown: 0x1008ff11,
  VolumeMute: 0x1008ff12,
  MediaPlayPause: 0x1008ff14,
  MediaStop: 0x1008ff15,
  MediaPrevious: 0x1008ff16,
  MediaNext: 0x1008ff17,
  BrowserBack: 0x1008ff26,
  BrowserForward: 0x1008ff27,
};

const F1 = 0xffbe;
const KEYPAD_0 = 0xffb0;
const UNICODE_KEYSYMS = 0x1000000;
const CONTROL_KEYSYMS: Record<string, number> = { '\n': NAMED_KEYSYMS.Enter, '\t': NAMED_KEYSYMS.Tab };

let legacyKeysyms: Map<string, number> | undefined;

/** Layouts still use the keysyms from before Unicode for Cyrillic, Greek and others. */
function legacyKeysymOf(character: string): number | undefined {
  legacyKeysyms ??= new Map(
    Object.values(x11.keySyms).flatMap(({ code, description }) => {
      // An exact equivalent is described as "(а) CYRILLIC SMALL LETTER A".
      const equivalent = /^\((.)\) [A-Z]/u.exec(description ?? '');
      return equivalent && code < UNICODE_KEYSYMS ? [[equivalent[1], code] as const] : [];
    }),
  );
  return legacyKeysyms.get(character);
}

/** The keysyms that mean a character. Every program understands the first. */
export function keysymsOfCharacter(character: string): number[] {
  const code = Number(character.codePointAt(0));
  if (code <= 0xff) return [CONTROL_KEYSYMS[character] ?? code];
  const legacy = legacyKeysymOf(character);
  return legacy === undefined ? [UNICODE_KEYSYMS + code] : [UNICODE_KEYSYMS + code, legacy];
}

export function keysymsOfKey(key: Key): number[] {
  if ('name' in key) return [NAMED_KEYSYMS[key.name]];
  if ('functionKey' in key) return [F1 + key.functionKey - 1];
  if ('keypadDigit' in key) return [KEYPAD_0 + key.keypadDigit];
  return keysymsOfCharacter(key.character);
}
