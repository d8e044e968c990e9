import { intersection, type Rect } from '../base/geometry.ts';
import type { DesktopContext } from './context.ts';
import type { StopWatching } from './engine.ts';
import { waitUntil } from './waiting.ts';

/**
 * Probes now and whenever the pixels change, until it gives something or the time is up. The probe may name the area
 * that it has looked at, so that changes elsewhere do not wake it.
 */
export async function waitOnScreen<T>(
  { desktop, signal }: DesktopContext,
  { timeoutMs, intervalMs }: { readonly timeoutMs: number; readonly intervalMs?: number },
  probe: (watchOnly: (area: Rect | undefined) => void) => Promise<T | undefined>,
): Promise<T | undefined> {
  const screen = await desktop.need('screen');
  const end = performance.now() + timeoutMs;
  let watched: Rect | undefined;
  const look = (): Promise<T | undefined> => {
    watched = undefined;
    return probe((area) => {
      watched = area;
    });
  };
  const watch = (onChange: () => void): StopWatching | undefined =>
    screen.watch?.((changed) => (!watched || intersection(watched, changed)) && onChange());
  // Most targets are there at once, and then nothing needs to be subscribed to.
  const first = await look();
  if (first !== undefined || performance.now() >= end) return first;
  return waitUntil({ timeoutMs: end - performance.now(), intervalMs, signal, watch }, look);
}
