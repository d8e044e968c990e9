import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';
import { type Access, ownerOf } from './access.ts';
import { Handles, Win } from './constants.ts';
import { hangs } from './messages.ts';
import { programName } from './processes.ts';
import { fromWide, toWide } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

/** Clipboard managers and remote desktops open it for a moment after each change. */
const BUSY_MS = 2000;
const RETRY_MS = 10;

function withMemory<T>(api: Win32, memory: Handle, use: (bytes: Buffer) => T): T | undefined {
  const address = memory && api.GlobalLock(memory);
  if (!address) return undefined;
  try {
    return use(api.view(BigInt(address), Number(api.GlobalSize(memory))));
  } finally {
    api.GlobalUnlock(memory);
  }
}

/** Windows calls on the last program that copied, and would keep this thread waiting for it. */
async function checkOwner(api: Win32): Promise<void> {
  const owner = api.GetClipboardOwner();
  if (!owner || !(await hangs(api, owner))) return;
  throw new DaError(
    'TIMEOUT',
    `${programName(api, ownerOf(api, owner)) || 'the program'} holds the clipboard and does not answer`,
    'Wait for it, or close it.',
  );
}

export function createClipboard(api: Win32, access: Access): Clipboard {
  async function whileOpen<T>(use: () => T): Promise<T> {
    for (const end = performance.now() + BUSY_MS; performance.now() < end; await sleep(RETRY_MS)) {
      await checkOwner(api);
      // Writing takes a window. The text outlives it, and others would wait on one that stayed and read no messages.
      const window = api.CreateWindowExW(0, 'STATIC', null, 0, 0, 0, 0, 0, Handles.HWND_MESSAGE, 0, 0, null);
      const isOpen = api.OpenClipboard(window);
      try {
        if (isOpen) return use();
      } finally {
        if (isOpen) api.CloseClipboard();
        api.DestroyWindow(window);
      }
    }
    throw new DaError('BUSY', 'another program keeps the clipboard open', 'Try again in a moment.');
  }

  return {
    async read() {
      access.checkDesktop();
      if (!api.IsClipboardFormatAvailable(Win.CF_UNICODETEXT)) return undefined;
      return whileOpen(() => withMemory(api, api.GetClipboardData(Win.CF_UNICODETEXT), fromWide));
    },
    async write(text) {
      if (text.includes('\0'))
        throw new DaError('INVALID_ARGUMENT', "a NUL would end the text on Windows' clipboard", 'Leave it out.');
      access.checkDesktop();
      const wide = toWide(text);
      await whileOpen(() => {
        const memory = api.GlobalAlloc(Win.GMEM_MOVEABLE, wide.length);
        const isFilled = withMemory(api, memory, (bytes) => wide.copy(bytes));
        if (isFilled && api.EmptyClipboard() && api.SetClipboardData(Win.CF_UNICODETEXT, memory)) return;
        const error = api.GetLastError();
        api.GlobalFree(memory);
        throw new Error(`Windows refused the text for the clipboard (error ${error})`);
      });
    },
  };
}
