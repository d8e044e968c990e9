import { abortable, pause } from '../base/async.ts';
import type { StopWatching } from './engine.ts';

const FRAME_MS = 16;
const POLL_MS = 100;
/** Change reports can miss what a compositor draws. */
const POLL_WHILE_WATCHING_MS = 1000;
const MAX_REST_MS = 250;

export interface Wait {
  readonly timeoutMs: number;
  readonly intervalMs?: number;
  readonly signal: AbortSignal;
  /** Subscribes to changes, where the engine reports them. */
  readonly watch?: (onChange: () => void) => StopWatching | undefined;
}

/** Probes now, after each change and at the end of the time. Undefined means that the time ran out. */
export async function waitUntil<T>(wait: Wait, probe: () => Promise<T | undefined>): Promise<T | undefined> {
  const start = performance.now();
  const end = start + wait.timeoutMs;
  let wake = (): void => undefined;
  const stopWatching = wait.watch?.(() => wake());
  const intervalMs = wait.intervalMs ?? (stopWatching ? POLL_WHILE_WATCHING_MS : POLL_MS);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const began = performance.now();
      const found = await probe();
      const probed = performance.now();
      if (found !== undefined || began >= end) return found;
      const timer = setTimeout(wake, Math.max(0, Math.min(intervalMs, end - probed)));
      await abortable(changed, wait.signal).finally(() => clearTimeout(timer));
      // Most outcomes come at once, but an animation must not keep a core busy for the whole wait.
      const restMs = Math.min(Math.max(Math.min(FRAME_MS, (probed - start) / 2), probed - began), MAX_REST_MS);
      await pause(Math.min(probed + restMs, end) - performance.now(), wait.signal);
    }
  } finally {
    stopWatching?.();
  }
}
