import { setImmediate as nextTurn } from 'node:timers/promises';
import { DaError, quote } from '../../base/errors.ts';
import type { Keyboard } from '../../desktop/engine.ts';
import type { Key, KeyName } from '../../desktop/input/keys.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { keyEvent, sendInput } from './input.ts';
import type { Handle, Win32 } from './win32.ts';

/** Added to a virtual key whose scan code has the E0 prefix. */
const EXTENDED = 0x100;

const NAMED_KEYS: Record<KeyName, number> = {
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
/** In the order of their bits in VkKeyScan's answer. */
const LEVEL_KEYS = [NAMED_KEYS.Shift, NAMED_KEYS.Control, NAMED_KEYS.Alt];
const ALL_MODIFIERS = [
  ...LEVEL_KEYS,
  NAMED_KEYS.Meta,
  NAMED_KEYS.AltGraph,
  Win.VK_RSHIFT,
  EXTENDED | Win.VK_RCONTROL,
  EXTENDED | Win.VK_RWIN,
];
const CONTROL_CHARACTERS: Partial<Record<string, number>> = { '\n': NAMED_KEYS.Enter, '\t': NAMED_KEYS.Tab };
const CATCH_UP_MS = 1000;

/** The two halves of an emoji are sent as two keys. */
function unicodeEvents(text: string): Buffer[] {
  const units = Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));
  return units.flatMap((unit) =>
    [0, Win.KEYEVENTF_KEYUP].map((flag) => keyEvent(0, unit, Win.KEYEVENTF_UNICODE | flag)),
  );
}

/** The keys of the program in front, whose layout may differ from ours. */
class Target {
  readonly window: Handle;
  readonly #api: Win32;
  readonly #layout: Handle;

  constructor(api: Win32, access: Access) {
    this.#api = api;
    this.window = api.GetForegroundWindow();
    access.checkInput(this.window);
    this.#layout = api.GetKeyboardLayout(api.GetWindowThreadProcessId(this.window, null));
  }

  event(key: number, isDown: boolean): Buffer {
    const flags = (key & EXTENDED ? Win.KEYEVENTF_EXTENDEDKEY : 0) | (isDown ? 0 : Win.KEYEVENTF_KEYUP);
    // Games, browsers and remote desktops go by the scan code.
    return keyEvent(key & 0xff, this.#api.MapVirtualKeyExW(key & 0xff, Win.MAPVK_VK_TO_VSC, this.#layout), flags);
  }

  /** Undefined for a character that the layout lacks. */
  keysFor(key: Key): number[] | undefined {
    if ('name' in key) return [NAMED_KEYS[key.name]];
    if ('functionKey' in key) return [Win.VK_F1 + key.functionKey - 1];
    if ('keypadDigit' in key) return [Win.VK_NUMPAD0 + key.keypadDigit];
    const scan = key.character.length === 1 ? this.#api.VkKeyScanExW(key.character.charCodeAt(0), this.#layout) : -1;
    if (scan !== -1) return [...LEVEL_KEYS.filter((_, bit) => scan & (0x100 << bit)), scan & 0xff];
    // A Cyrillic layout has no C, but still has the key that Ctrl+C means.
    return /^[a-z]$/.test(key.character) ? [key.character.toUpperCase().charCodeAt(0)] : undefined;
  }
}

export function createKeyboard(api: Win32, access: Access): Keyboard {
  return {
    async hold(keys) {
      const target = new Target(api, access);
      const lacking = keys.find((key) => !target.keysFor(key));
      if (lacking && 'character' in lacking) {
        if (keys.length > 1)
          throw new DaError(
            'UNSUPPORTED',
            `the keyboard layout has no key ${quote(lacking.character)}`,
            'Switch to a layout that has it.',
          );
        sendInput(api, unicodeEvents(lacking.character));
        return async () => undefined;
      }
      const down = [...new Set(keys.flatMap((key) => target.keysFor(key) ?? []))];
      sendInput(
        api,
        down.map((key) => target.event(key, true)),
      );
      return async () =>
        sendInput(
          api,
          down.toReversed().map((key) => target.event(key, false)),
        );
    },

    async type(pieces) {
      for await (const piece of pieces) {
        const target = new Target(api, access);
        const held = ALL_MODIFIERS.filter((key) => api.GetAsyncKeyState(key & 0xff) < 0).map((key) =>
          target.event(key, false),
        );
        const events = [...piece].flatMap((character) => {
          const key = CONTROL_CHARACTERS[character];
          return key ? [target.event(key, true), target.event(key, false)] : unicodeEvents(character);
        });
        sendInput(api, [...held, ...events]);
        // A queue that is never emptied starts to drop what is added.
        api.SendMessageTimeoutW(target.window, Win.WM_NULL, 0, null, Win.SMTO_ABORTIFHUNG, CATCH_UP_MS, null);
        await nextTurn();
      }
    },
  };
}
