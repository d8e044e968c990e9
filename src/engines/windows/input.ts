// Sends input, and remembers what of it is still held.
import { DaError } from '../../base/errors.ts';
import { Win } from './constants.ts';
import { InputQueue } from './input-queue.ts';
import { STRUCTS, Struct } from './structs.ts';
import { EXTENDED, MODIFIER_KEYS, NAMED_KEYS } from './virtual-keys.ts';
import type { Handle, Win32 } from './win32.ts';

/** Every event of ours carries this number, so that no server takes one for a person's. */
export const OWN_INPUT_MARK = 0x64616d63;
/** No keyboard has this key. Pressing it keeps a lone Alt or Windows key from opening a menu when it is released. */
const UNASSIGNED_KEY = 0xe8;

export function mouseEvent(flags: number, data = 0, dx = 0, dy = 0): Buffer {
  return new Struct('INPUT', {
    type: Win.INPUT_MOUSE,
    'mi.dx': dx,
    'mi.dy': dy,
    'mi.mouseData': data,
    'mi.dwFlags': flags,
    'mi.dwExtraInfo': OWN_INPUT_MARK,
  }).bytes;
}

function keyboardEvent(virtualKey: number, scanCode: number, flags: number): Buffer {
  return new Struct('INPUT', {
    type: Win.INPUT_KEYBOARD,
    'ki.wVk': virtualKey,
    'ki.wScan': scanCode,
    'ki.dwFlags': flags,
    'ki.dwExtraInfo': OWN_INPUT_MARK,
  }).bytes;
}

/** Types text whatever the layout, Caps Lock and the input method are. The two halves of an emoji are two keys. */
export function unicodeEvents(text: string): Buffer[] {
  const units = Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));
  return units.flatMap((unit) =>
    [0, Win.KEYEVENTF_KEYUP].map((flag) => keyboardEvent(0, unit, Win.KEYEVENTF_UNICODE | flag)),
  );
}

export class Input {
  /** When the last event was sent, by `performance.now()`. */
  lastSentAt = -Infinity;
  readonly queue: InputQueue;
  readonly #api: Win32;
  /** The chords that are down now. */
  readonly #held = new Set<readonly number[]>();

  constructor(api: Win32) {
    this.#api = api;
    this.queue = new InputQueue(api);
  }

  /** No other input comes between the events of one call. */
  send(events: readonly Buffer[]): void {
    if (events.length === 0) return;
    this.lastSentAt = performance.now();
    if (this.#api.SendInput(events.length, Buffer.concat(events), STRUCTS.INPUT.size) === events.length) return;
    throw new DaError(
      'PERMISSION_DENIED',
      `Windows refused the input (error ${this.#api.GetLastError()})`,
      'Check that the screen is unlocked and no program blocks input.',
    );
  }

  /**
   * First releases the modifiers that someone else holds, which Windows would add to these events. They are not pressed
   * again afterwards: one that the person had let go meanwhile would stay down.
   */
  sendAlone(events: readonly Buffer[]): void {
    const own = [...this.#held].flat();
    // Windows presses the left Control key along with AltGr.
    if (own.includes(NAMED_KEYS.AltGraph)) own.push(NAMED_KEYS.Control);
    const foreign = MODIFIER_KEYS.filter((key) => !own.includes(key) && this.#api.GetAsyncKeyState(key & 0xff) < 0);
    const releases = foreign.length > 0 ? [...this.tap([UNASSIGNED_KEY], 0), ...this.#events(foreign, false, 0)] : [];
    this.send([...releases, ...events]);
  }

  /** Presses the keys in order, and returns the way to release them. */
  hold(keys: readonly number[], layout: Handle): () => void {
    this.sendAlone(this.#events(keys, true, layout));
    this.#held.add(keys);
    return () => {
      this.#held.delete(keys);
      this.send(this.#events(keys.toReversed(), false, layout));
    };
  }

  /** The events that press a chord and release it. */
  tap(keys: readonly number[], layout: Handle): Buffer[] {
    return [...this.#events(keys, true, layout), ...this.#events(keys.toReversed(), false, layout)];
  }

  #events(keys: readonly number[], isDown: boolean, layout: Handle): Buffer[] {
    return keys.map((key) => {
      const flags = (key & EXTENDED ? Win.KEYEVENTF_EXTENDEDKEY : 0) | (isDown ? 0 : Win.KEYEVENTF_KEYUP);
      // Games, browsers and remote desktops go by the scan code.
      return keyboardEvent(key & 0xff, this.#api.MapVirtualKeyExW(key & 0xff, Win.MAPVK_VK_TO_VSC, layout), flags);
    });
  }
}
