import { DaError, hasCode, quote } from '../../base/errors.ts';
import type { DesktopContext } from '../context.ts';
import type { WindowInfo, Windows } from '../engine.ts';
import { TIMES } from '../timing.ts';
import { waitUntil } from '../waiting.ts';
import { requireResponse } from './responding.ts';
import { namedWindow } from './selector.ts';
import { Stack } from './stack.ts';

export async function focusWindow(windows: Windows, target: WindowInfo, signal: AbortSignal): Promise<WindowInfo> {
  await windows.activate(target.id);
  const wait = { timeoutMs: TIMES.windowChange, intervalMs: 50, signal, watch: windows.watch?.bind(windows) };
  const focused = await waitUntil(wait, async () =>
    (await windows.list()).find(({ id, isFocused, isVisible }) => id === target.id && isFocused && isVisible),
  );
  if (focused) return focused;
  const holder = (await windows.list()).find((window) => window.isFocused);
  throw new DaError(
    'TIMEOUT',
    `${quote(target.title)} did not take the focus${holder ? `, which ${quote(holder.title)} has` : ''}`,
    'Close any dialog or menu that blocks it, or click it.',
  );
}

/** A modal dialog would swallow the input, or take it as its answer. */
export function requireUnblocked(window: WindowInfo, stack: Stack): void {
  const dialog = stack.blockerOf(window);
  if (!dialog) return;
  throw new DaError(
    'STALE',
    `the dialog ${quote(dialog.title)} keeps input from ${quote(window.title)}, so none was sent`,
    'Answer that dialog first.',
  );
}

/** The window that a selector names, which is waited for until the time is up. */
export async function awaitWindow(
  { desktop, signal }: DesktopContext,
  selector: string,
  timeoutMs: number,
): Promise<{ window: WindowInfo; stack: Stack }> {
  const windows = await desktop.need('windows');
  let miss: unknown;
  const found = await waitUntil(
    { timeoutMs, intervalMs: 100, signal, watch: windows.watch?.bind(windows) },
    async () => {
      const stack = await Stack.of(desktop, { withPopups: false });
      try {
        return { window: namedWindow(stack, selector), stack };
      } catch (error) {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
        miss = error;
        return undefined;
      }
    },
  );
  return found ?? Promise.reject(miss);
}

async function bringToFront(context: DesktopContext, window: WindowInfo, stack: Stack): Promise<WindowInfo> {
  requireUnblocked(window, stack);
  if (window.isFocused && window.isVisible) return window;
  return focusWindow(await context.desktop.need('windows'), window, context.signal);
}

/**
 * Makes sure that keys go where the client means: to the window that it names, or else to the one that it last used or
 * saw. Gives that window, if the system tells of it.
 */
export async function keyboardTarget(
  context: DesktopContext,
  selector: string | undefined,
  timeoutMs = 0,
): Promise<WindowInfo | undefined> {
  const { desktop, client } = context;
  await (await desktop.engine()).windows?.focusSettled?.();
  if (selector !== undefined) {
    const { window, stack } = await awaitWindow(context, selector, timeoutMs);
    return bringToFront(context, window, stack);
  }
  const expected = (await client.focus.expected())?.window;
  const stack = await Stack.of(desktop, { withPopups: false });
  const { focused } = stack;
  if (!focused) return undefined;
  if (stack.own.includes(focused)) {
    const last = stack.withId(expected?.id);
    // The person has gone to the client to approve this call.
    if (last?.isVisible && !stack.own.includes(last))
      return bringToFront(context, stack.blockerOf(last) ?? last, stack);
    throw new DaError(
      'PERMISSION_DENIED',
      `the focus is on ${quote(focused.title)}, the client's own window, so no key was sent`,
      `Name the target with "window" (${focused.id} if you do mean this one).`,
    );
  }
  if (focused.isDenied || (await client.focus.allows(focused, stack))) return focused;
  throw new DaError(
    'INTERRUPTED',
    `the focus has gone from ${quote(expected?.title ?? '')} to ${quote(focused.title)}, so no key was sent`,
    'Name the target with "window", or look first.',
  );
}

/** As `keyboardTarget`, once the program takes keys. One that was busy may have opened a dialog meanwhile. */
export async function aimKeyboard(
  context: DesktopContext,
  selector: string | undefined,
  timeoutMs = 0,
): Promise<WindowInfo | undefined> {
  const window = await keyboardTarget(context, selector, timeoutMs);
  return (await requireResponse(context, window)) ? keyboardTarget(context, selector, timeoutMs) : window;
}
