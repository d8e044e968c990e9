// A busy program shows an old picture, and takes its input later, into whatever it shows by then.
import { abortable } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import type { DesktopContext } from '../context.ts';
import type { Desktop } from '../desktop.ts';
import { ScreenWatch } from '../settling.ts';
import { SETTLE, TIMES } from '../timing.ts';
import type { WindowInfo } from '../window-info.ts';

export type Response = 'prompt' | 'late' | 'none';

/** Waits for a window's program to take events. After a late answer, it also waits for what the program then shows. */
export async function responseOf(
  { desktop, signal }: DesktopContext,
  window: WindowInfo | undefined,
  limitMs: number = TIMES.busyProgram,
): Promise<Response> {
  const { windows } = await desktop.engine();
  if (!window || !windows?.responds) return 'prompt';
  const began = performance.now();
  if (!(await abortable(windows.responds(window.id, limitMs), signal))) return 'none';
  if (performance.now() - began < TIMES.promptAnswer) return 'prompt';
  const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
  await windows.focusSettled?.();
  await watch.settle(SETTLE.beforeSearch, signal);
  return 'late';
}

/** Comes before input. Says whether the program was busy, so that what was seen of it may be out of date. */
export async function requireResponse(context: DesktopContext, window: WindowInfo | undefined): Promise<boolean> {
  const response = await responseOf(context, window);
  if (response !== 'none') return response === 'late';
  throw new DaError(
    'TIMEOUT',
    `${quote(window?.title ?? '')} does not respond, so no input was sent to it`,
    'Wait with da_wait_for_idle, then look again.',
  );
}

/** `progress` says how much of the input had been sent. */
export function inputPending(progress = ''): DaError {
  return new DaError(
    'TIMEOUT',
    `the program has stopped responding${progress && ` ${progress}`}, and may still act on the input that it was sent`,
    'Do not repeat it. Wait with da_wait_for_idle, then look.',
    { hasActed: true },
  );
}

/** Comes after input whose effect the rest of the call depends on. */
export async function requireCaughtUp(desktop: Desktop, progress?: string): Promise<void> {
  if ((await (await desktop.engine()).windows?.caughtUp?.(TIMES.busyProgram)) === false) throw inputPending(progress);
}
