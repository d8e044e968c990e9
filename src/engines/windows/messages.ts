// Messages to the windows of other programs, which may never answer.
import { Win } from './constants.ts';
import type { Handle, Win32 } from './win32.ts';

export const ANSWER_TIMEOUT_MS = 1000;

/** A number, or memory that Windows copies to the other program and back. */
export type MessageParameter = number | Buffer;

/** The window's answer, or undefined if none came in time. */
export async function sendMessage(
  api: Win32,
  window: Handle,
  message: number,
  first = 0,
  second: MessageParameter = 0,
): Promise<number | undefined> {
  const answer = Buffer.alloc(8);
  const detail = typeof second === 'number' ? BigInt.asUintN(64, BigInt(second)) : second;
  const hasAnswered = await api.pooled.SendMessageTimeoutW(
    window,
    message,
    first,
    detail,
    Win.SMTO_ABORTIFHUNG,
    ANSWER_TIMEOUT_MS,
    answer,
  );
  return hasAnswered ? answer.readInt32LE() : undefined;
}

export async function isHung(api: Win32, window: Handle): Promise<boolean> {
  return (await sendMessage(api, window, Win.WM_NULL)) === undefined && api.IsWindow(window) !== 0;
}
