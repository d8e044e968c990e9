import { DaError, quote } from '../../base/errors.ts';
import type { Desktop } from '../desktop.ts';
import type { Engine, WindowInfo, Windows } from '../engine.ts';
import { waitUntil } from '../waiting.ts';
import { namedWindow } from './search.ts';

const FOCUS_TIMEOUT_MS = 2000;

/** The windows of the program that started the server: the nearest ancestor that has any, unless it is the shell. */
export function clientWindows(engine: Engine, windows: readonly WindowInfo[]): WindowInfo[] {
  for (const pid of engine.programs?.ancestors() ?? []) {
    const own = windows.filter((window) => window.pid === pid);
    if (own.length > 0) return own.some((window) => window.isShell) ? [] : own;
  }
  return [];
}

export async function focusWindow(windows: Windows, target: WindowInfo, signal: AbortSignal): Promise<WindowInfo> {
  await windows.activate(target.id);
  const wait = { timeoutMs: FOCUS_TIMEOUT_MS, intervalMs: 50, signal, watch: windows.watch?.bind(windows) };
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

/** Makes sure that keys go where the caller means, and returns that window if it is known. */
export async function aimKeyboard(
  desktop: Desktop,
  name: string | undefined,
  signal: AbortSignal,
): Promise<WindowInfo | undefined> {
  const engine = await desktop.engine();
  await engine.windows?.focusSettled?.();
  if (name !== undefined) {
    const windows = await desktop.need('windows');
    const target = namedWindow(await windows.list(), name);
    return target.isFocused && target.isVisible ? target : focusWindow(windows, target, signal);
  }
  const windows = (await engine.windows?.list()) ?? [];
  const focused = windows.find((window) => window.isFocused);
  if (focused && clientWindows(engine, windows).includes(focused)) {
    throw new DaError(
      'PERMISSION_DENIED',
      `the focus is on ${quote(focused.title)}, the client's own window, so no key was sent`,
      `Name the target with "window" (${focused.id} if you do mean this one).`,
    );
  }
  return focused;
}
