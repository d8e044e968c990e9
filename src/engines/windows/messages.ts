// Messages to the windows of other programs, which may never answer.
import { Win } from './constants.ts';
import type { Handle, Win32 } from './win32.ts';

export const ANSWER_MS = 1000;

/** A number, or memory that Windows copies to the other program and back. */
export type Detail = number | Buffer;

/** The window's answer, or undefined if none came in time. */
export async function ask(
  api: Win32,
  window: Handle,
  message: number,
  first = 0,
  second: Detail = 0,
): Promise<number | undefined> {
  const answer = Buffer.alloc(8);
  const detail = typeof second === 'number' ? BigInt.asUintN(64, BigInt(second)) : second;
  const hasAnswered = await api.aside.SendMessageTimeoutW(
    window,
    message,
    first,
    detail,
    Win.SMTO_ABORTIFHUNG,
    ANSWER_MS,
    answer,
  );
  return hasAnswered ? answer.readInt32LE() : undefined;
}

export async function hangs(api: Win32, window: Handle): Promise<boolean> {
  return (await ask(api, window, Win.WM_NULL)) === undefined && api.IsWindow(window) !== 0;
}
