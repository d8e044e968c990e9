// Windows' virtual keys, and which of them produce a character in a keyboard layout.
import type { Key, KeyName } from '../../desktop/input/keys.ts';
import { Win } from './constants.ts';
import type { Handle, Win32 } from './win32.ts';

/** Added to a virtual key whose scan code has the E0 prefix. */
export const EXTENDED = 0x100;

export const NAMED_KEYS: Record<KeyName, number> = {
  Control: Win.VK_LCONTROL,
  Shift: Win.VK_LSHIFT,
  Alt: Win.VK_LMENU,
  Meta: EXTENDED | Win.VK_LWIN,
  AltGraph: EXTENDED | Win.VK_RMENU,
  Enter: Win.VK_RETURN,
  Tab: Win.VK_TAB,
  Escape: Win.VK_ESCAPE,
  Backspace: Win.VK_BACK,
  Delete: EXTENDED | Win.VK_DELETE,
  Insert: EXTENDED | Win.VK_INSERT,
  Home: EXTENDED | Win.VK_HOME,
  End: EXTENDED | Win.VK_END,
  PageUp: EXTENDED | Win.VK_PRIOR,
  PageDown: EXTENDED | Win.VK_NEXT,
  ArrowLeft: EXTENDED | Win.VK_LEFT,
  ArrowUp: EXTENDED | Win.VK_UP,
  ArrowRight: EXTENDED | Win.VK_RIGHT,
  ArrowDown: EXTENDED | Win.VK_DOWN,
  CapsLock: Win.VK_CAPITAL,
  NumLock: EXTENDED | Win.VK_NUMLOCK,
  ScrollLock: Win.VK_SCROLL,
  PrintScreen: EXTENDED | Win.VK_SNAPSHOT,
  Pause: Win.VK_PAUSE,
  ContextMenu: EXTENDED | Win.VK_APPS,
  NumpadEnter: EXTENDED | Win.VK_RETURN,
  NumpadAdd: Win.VK_ADD,
  NumpadSubtract: Win.VK_SUBTRACT,
  NumpadMultiply: Win.VK_MULTIPLY,
  NumpadDivide: EXTENDED | Win.VK_DIVIDE,
  NumpadDecimal: Win.VK_DECIMAL,
  VolumeUp: EXTENDED | Win.VK_VOLUME_UP,
  VolumeDown: EXTENDED | Win.VK_VOLUME_DOWN,
  VolumeMute: EXTENDED | Win.VK_VOLUME_MUTE,
  MediaPlayPause: EXTENDED | Win.VK_MEDIA_PLAY_PAUSE,
  MediaStop: EXTENDED | Win.VK_MEDIA_STOP,
  MediaNext: EXTENDED | Win.VK_MEDIA_NEXT_TRACK,
  MediaPrevious: EXTENDED | Win.VK_MEDIA_PREV_TRACK,
  BrowserBack: EXTENDED | Win.VK_BROWSER_BACK,
  BrowserForward: EXTENDED | Win.VK_BROWSER_FORWARD,
};

export const MODIFIER_KEYS = [
  NAMED_KEYS.Shift,
  NAMED_KEYS.Control,
  NAMED_KEYS.Alt,
  NAMED_KEYS.Meta,
  NAMED_KEYS.AltGraph,
  Win.VK_RSHIFT,
  EXTENDED | Win.VK_RCONTROL,
  EXTENDED | Win.VK_RWIN,
];

/** The modifiers in the order of their bits in the answer of VkKeyScan. */
const LEVEL_KEYS = [NAMED_KEYS.Shift, NAMED_KEYS.Control, NAMED_KEYS.Alt];
/** ToUnicodeEx's flag for leaving a pending dead key as it is. */
const KEEP_KEYBOARD_STATE = 4;

/** The keys to press, modifiers first, or undefined for a character that the layout lacks. */
export function keysFor(api: Win32, layout: Handle, key: Key): number[] | undefined {
  if ('name' in key) return [NAMED_KEYS[key.name]];
  if ('functionKey' in key) return [Win.VK_F1 + key.functionKey - 1];
  if ('keypadDigit' in key) return [Win.VK_NUMPAD0 + key.keypadDigit];
  const scan = key.character.length === 1 ? api.VkKeyScanExW(key.character.charCodeAt(0), layout) : -1;
  if (scan !== -1) return [...LEVEL_KEYS.filter((_, bit) => scan & (0x100 << bit)), scan & 0xff];
  // A Cyrillic layout has no C, but still has the key that Ctrl+C means.
  return /^[a-z]$/.test(key.character) ? [key.character.toUpperCase().charCodeAt(0)] : undefined;
}

/** What a chord types with Caps Lock as it is now. */
function typedBy(api: Win32, layout: Handle, chord: readonly number[]): { text: string; isDeadKey: boolean } {
  const state = Buffer.alloc(256);
  [Win.VK_SHIFT, Win.VK_CONTROL, Win.VK_MENU].forEach((key, level) => {
    if (chord.includes(LEVEL_KEYS[level])) state[key] = 0x80;
  });
  state[Win.VK_CAPITAL] = api.GetKeyState(Win.VK_CAPITAL) & 1;
  const key = chord[chord.length - 1];
  const scanCode = api.MapVirtualKeyExW(key, Win.MAPVK_VK_TO_VSC, layout);
  const out = Buffer.alloc(16);
  const length = api.ToUnicodeEx(key, scanCode, state, out, out.length / 2, KEEP_KEYBOARD_STATE, layout);
  return { text: out.toString('utf16le', 0, 2 * Math.abs(length)), isDeadKey: length < 0 };
}

/** The chords that type exactly this character one after another, or undefined if the layout has none. */
export function chordsFor(api: Win32, layout: Handle, character: string): number[][] | undefined {
  const plain = keysFor(api, layout, { character });
  if (!plain) return undefined;
  // Caps Lock swaps the levels of some keys.
  const swapped = plain[0] === NAMED_KEYS.Shift ? plain.slice(1) : [NAMED_KEYS.Shift, ...plain];
  for (const chord of [plain, swapped]) {
    const { text, isDeadKey } = typedBy(api, layout, chord);
    if (text !== character) continue;
    // Ctrl+Alt stands for AltGr only on Windows, and the machine behind a viewer may be another system.
    const keys = chord.includes(NAMED_KEYS.Alt)
      ? chord.map((key) => (key === NAMED_KEYS.Alt ? NAMED_KEYS.AltGraph : key))
      : chord;
    return isDeadKey ? [keys, [Win.VK_SPACE]] : [keys];
  }
  return undefined;
}
