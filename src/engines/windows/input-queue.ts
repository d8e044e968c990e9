// Tells when a program has handled the input that was sent to it. Windows has no call for that, and any message of ours
// would overtake the input. But a window is repainted only once its queue is empty, so one pixel is marked for that.
import { setTimeout as sleep } from 'node:timers/promises';
import { Win } from './constants.ts';
import { sendMessage } from './messages.ts';
import { STRUCTS, Struct } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

const ONE_PIXEL = new Struct('RECT', { right: 1, bottom: 1 }).bytes;
/** A timer can take 16 ms on Windows, so the first looks are spaced only by a round trip to the program. */
const LOOKS_WITHOUT_TIMER = 8;

/** The control that has the focus in a top-level window, and whether one of its menus takes the keys for now. */
export function focusIn(api: Win32, window: Handle): { control: number; isInMenu: boolean } {
  const info = new Struct('GUITHREADINFO', { cbSize: STRUCTS.GUITHREADINFO.size });
  api.GetGUIThreadInfo(api.GetWindowThreadProcessId(window, null), info.bytes);
  return { control: info.handle('hwndFocus'), isInMenu: (info.int('flags') & Win.GUI_INMENUMODE) !== 0 };
}

export class InputQueue {
  readonly #api: Win32;
  /** A window that was still unpainted at the end of a wait. Some never paint, so it is not waited for again. */
  #unpainted: number | undefined;

  constructor(api: Win32) {
    this.#api = api;
  }

  /** Ends once the program in front has handled its input so far, or after this time. False if it hangs. */
  async drained(limitMs: number): Promise<boolean> {
    const api = this.#api;
    const end = performance.now() + limitMs;
    const front = Number(api.GetForegroundWindow());
    if (!front) return true;
    // A control may paint itself early, and a window may be wholly under its controls, so both are marked.
    const marked = [front, focusIn(api, front).control].filter(Boolean);
    const isWaiting = (): boolean => marked.some((window) => api.GetUpdateRect(window, null, 0) !== 0);
    if (this.#unpainted === front && isWaiting())
      return sendMessage(api, front, Win.WM_NULL).then(() => !api.IsHungAppWindow(front));
    this.#unpainted = undefined;
    for (const window of marked) api.InvalidateRect(window, ONE_PIXEL, 0);
    let hasAnswered = false;
    for (let looks = 0; performance.now() < end; looks++) {
      if (looks >= LOOKS_WITHOUT_TIMER) await sleep(5);
      hasAnswered = (await sendMessage(api, front, Win.WM_NULL)) !== undefined;
      if (!isWaiting()) return true;
    }
    if (hasAnswered) this.#unpainted = front;
    return hasAnswered;
  }
}
