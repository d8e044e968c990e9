import { afterAll, beforeAll, vi } from 'vitest';

/** Longer timers are the deadlines of whole calls, which must not pass while a module is loaded or a lock is taken. */
const MAX_VIRTUAL_MS = 30_000;

/**
 * Gives a file's tests a clock that stands still while code runs, and jumps to the next timer once all else waits. Time
 * limits then cost nothing, and a busy machine changes no outcome.
 */
export function useVirtualClock() {
  beforeAll(() => {
    const real = setTimeout;
    vi.useFakeTimers({
      toFake: ['setTimeout', 'clearTimeout', 'performance'],
      fakeNodeBuiltins: true,
      shouldClearNativeTimers: true,
    });
    vi.setTimerTickMode('nextTimerAsync');
    const virtual = setTimeout;
    // As with a real timer, even the shortest wait lets time pass.
    vi.stubGlobal('setTimeout', (run, ms = 0, ...args) =>
      (ms > MAX_VIRTUAL_MS ? real : virtual)(run, Math.max(1, ms), ...args),
    );
  });
  afterAll(() => {
    vi.unstubAllGlobals();
    vi.useRealTimers();
  });
}
