import { Handles, Win } from './constants.ts';
import { Struct } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

/** Node's event loop cannot wait for window messages, so it looks for them this often. */
const POLL_MS = 25;

/** Makes a window that never shows and gets no broadcasts. The caller destroys it. */
export const createMessageOnlyWindow = (api: Win32): Handle =>
  api.CreateWindowExW(0, 'STATIC', null, 0, 0, 0, 0, 0, Handles.HWND_MESSAGE, 0, 0, null);

/** An invisible window that passes its messages to a listener. It does not keep the process alive. */
export class MessageWindow {
  readonly id: Handle;
  readonly #api: Win32;
  readonly #message = new Struct('MSG').bytes;
  readonly #procedure: ReturnType<Win32['windowProcedure']>;
  readonly #timer = setInterval(() => this.readMessages(), POLL_MS).unref();
  #isClosed = false;

  constructor(api: Win32, listener: (message: number, first: Handle, second: Handle) => void) {
    this.#api = api;
    this.id = createMessageOnlyWindow(api);
    this.#procedure = api.windowProcedure((window, message, first, second) => {
      listener(message, first, second);
      return api.DefWindowProcW(window, message, first, second);
    });
    api.SetWindowLongPtrW(this.id, Win.GWLP_WNDPROC, this.#procedure.address);
  }

  readMessages(): void {
    while (this.#api.PeekMessageW(this.#message, this.id, 0, 0, Win.PM_REMOVE))
      this.#api.DispatchMessageW(this.#message);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#api.DestroyWindow(this.id);
    this.#procedure.release();
  }
}
