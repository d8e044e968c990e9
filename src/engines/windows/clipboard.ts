import { setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { createMessageOnlyWindow } from './message-window.ts';
import { isHung } from './messages.ts';
import { pidOf, programName } from './processes.ts';
import { fromWide, toWide } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

/** Clipboard managers and remote desktops open it for a moment after each change. */
const BUSY_MS = 2000;
const RETRY_MS = 10;
/** Password managers add one of these formats to what they copy. */
const SECRET_FORMATS = ['ExcludeClipboardContentFromMonitorProcessing', 'Clipboard Viewer Ignore'];
/** Others set this one to zero, which keeps the text out of the clipboard's history. */
const HISTORY_FORMAT = 'CanIncludeInClipboardHistory';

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
  if (!owner || pidOf(api, owner) === process.pid || !(await isHung(api, owner))) return;
  throw new DaError(
    'TIMEOUT',
    `${programName(api, pidOf(api, owner)) || 'the program'} holds the clipboard and does not answer`,
    'Wait for it, or close it.',
  );
}

/** Runs `use` with the clipboard open. */
export async function withClipboard<T>(api: Win32, use: () => T): Promise<T> {
  for (const end = performance.now() + BUSY_MS; performance.now() < end; await sleep(RETRY_MS)) {
    await checkOwner(api);
    // Writing takes a window. The text outlives it, and others would wait on one that stayed and read no messages.
    const window = createMessageOnlyWindow(api);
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

/** A copy of what the open clipboard holds in a format. */
export const readFormat = (api: Win32, format: number): Buffer | undefined =>
  withMemory(api, api.GetClipboardData(format), (bytes) => Buffer.from(bytes));

/** Replaces all that the open clipboard holds. */
export function writeFormats(api: Win32, formats: ReadonlyMap<number, Buffer>): void {
  api.EmptyClipboard();
  for (const [format, data] of formats) {
    const memory = api.GlobalAlloc(Win.GMEM_MOVEABLE, data.length);
    if (withMemory(api, memory, (bytes) => data.copy(bytes)) && api.SetClipboardData(format, memory)) continue;
    const error = api.GetLastError();
    api.GlobalFree(memory);
    throw new Error(`Windows refused the data for the clipboard (error ${error})`);
  }
}

export function createClipboard(api: Win32, access: Access): Clipboard {
  const has = (format: number): boolean => api.IsClipboardFormatAvailable(format) !== 0;
  return {
    async read() {
      access.checkDesktop();
      if (!has(Win.CF_UNICODETEXT)) return undefined;
      const text = await withClipboard(api, () => readFormat(api, Win.CF_UNICODETEXT));
      return text && fromWide(text);
    },
    async isSecret() {
      if (SECRET_FORMATS.some((name) => has(api.RegisterClipboardFormatW(name)))) return true;
      const history = api.RegisterClipboardFormatW(HISTORY_FORMAT);
      return has(history) && !(await withClipboard(api, () => readFormat(api, history)))?.[0];
    },
    async write(text) {
      if (text.includes('\0'))
        throw new DaError('INVALID_ARGUMENT', "a NUL would end the text on Windows' clipboard", 'Leave it out.');
      access.checkDesktop();
      await withClipboard(api, () => writeFormats(api, new Map([[Win.CF_UNICODETEXT, toWide(text)]])));
    },
  };
}
