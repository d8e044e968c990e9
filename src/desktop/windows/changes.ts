// Asks for a change to a window, and waits to see it.
import { DaError, quote } from '../../base/errors.ts';
import { type Rect, sameRect } from '../../base/geometry.ts';
import type { WindowChange, WindowInfo, Windows } from '../engine.ts';
import { TIMES } from '../timing.ts';
import { waitUntil } from '../waiting.ts';

const unsupported = (what: string): DaError =>
  new DaError('UNSUPPORTED', `this desktop has no way to ${what} a window`, "Use the window's own frame or its keys.");

/** The window once `holds`, or as it is when the time is up. Undefined once it has closed. */
export async function windowWhen(
  windows: Windows,
  id: number,
  holds: (window: WindowInfo, all: readonly WindowInfo[]) => boolean,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<WindowInfo | undefined> {
  let latest: WindowInfo | undefined;
  await waitUntil({ timeoutMs, intervalMs: 50, signal, watch: windows.watch?.bind(windows) }, async () => {
    const all = await windows.list();
    latest = all.find((window) => window.id === id);
    return !latest || holds(latest, all) || undefined;
  });
  return latest;
}

const OUTCOMES: Record<Exclude<WindowChange, 'close'>, (window: WindowInfo) => boolean> = {
  minimize: ({ isVisible }) => !isVisible,
  maximize: ({ isVisible, isMaximized }) => isVisible && isMaximized !== false,
  restore: ({ isVisible, isMaximized }) => isVisible && !isMaximized,
};

/** Undefined if the window has closed. A program that asks before it closes is no failure. */
export async function changeWindow(
  windows: Windows,
  target: WindowInfo,
  change: WindowChange,
  signal: AbortSignal,
): Promise<WindowInfo | undefined> {
  if (!windows.change) throw unsupported(change);
  const known = new Set((await windows.list()).map(({ id }) => id));
  await windows.change(target.id, change);
  if (change === 'close')
    return windowWhen(
      windows,
      target.id,
      (_, all) => all.some(({ id, pid }) => pid === target.pid && !known.has(id)),
      TIMES.windowChange,
      signal,
    );
  const now = await windowWhen(windows, target.id, OUTCOMES[change], TIMES.windowChange, signal);
  if (now && !OUTCOMES[change](now))
    throw new DaError(
      'TIMEOUT',
      `${quote(target.title)} did not ${change}`,
      'It may not allow that. Close any dialog that blocks it.',
    );
  // The new size comes a moment after the new state.
  const isResized = change !== 'minimize' && now?.isMaximized !== target.isMaximized;
  return isResized
    ? windowWhen(windows, target.id, ({ area }) => !sameRect(area, target.area), TIMES.windowArrival, signal)
    : now;
}

export async function placeWindow(
  windows: Windows,
  target: WindowInfo,
  placeFor: (area: Rect) => Rect,
  signal: AbortSignal,
): Promise<{ window?: WindowInfo; isAsAsked: boolean }> {
  if (!windows.place) throw unsupported('move');
  const restored =
    target.isVisible && !target.isMaximized ? target : await changeWindow(windows, target, 'restore', signal);
  const wanted = placeFor((restored ?? target).area);
  await windows.place(target.id, wanted);
  const isThere = ({ area }: WindowInfo): boolean =>
    (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(area[side] - wanted[side]) <= 1);
  const window = await windowWhen(windows, target.id, isThere, TIMES.windowArrival, signal);
  return { window, isAsAsked: window !== undefined && isThere(window) };
}
