import { pause } from '../../base/async.ts';
import { tryLock } from '../../base/lock.ts';

const RETRY_MS = 4;
/** After holding the lock back to back for this long, a server leaves a gap in which a waiting one gets it. */
const MAX_STREAK_MS = 500;

/** Keeps the input of this user's other servers on the same desktop out of an action. */
export class InputLock {
  #streakBegan = 0;
  #released = 0;

  async run<T>(desktopId: string, signal: AbortSignal, action: () => Promise<T>): Promise<T> {
    const isBackToBack = performance.now() - this.#released < 2 * RETRY_MS;
    const owesTurn = isBackToBack && this.#released - this.#streakBegan > MAX_STREAK_MS;
    if (owesTurn) await pause(2 * RETRY_MS, signal);
    if (owesTurn || !isBackToBack) this.#streakBegan = performance.now();
    for (;;) {
      const unlock = await tryLock(`input ${desktopId}`);
      if (unlock) {
        try {
          signal.throwIfAborted();
          return await action();
        } finally {
          unlock();
          this.#released = performance.now();
        }
      }
      await pause(RETRY_MS, signal);
    }
  }
}
