import { LRUCache } from 'lru-cache';
import type { Motion } from './motion.ts';
import { MOTION } from './timing.ts';
import type { WindowInfo } from './window-info.ts';

const MAX_REMEMBERED_WINDOWS = 256;

interface WindowList {
  readonly windows: readonly WindowInfo[];
  readonly own: readonly WindowInfo[];
  readonly time: number;
}

/** What is remembered of a desktop between calls. */
export class History {
  /** The last list of windows that any call took. It may be out of date, so nothing is aimed by it. */
  lastList: WindowList | undefined;
  readonly #windows = new LRUCache<number, WindowInfo>({ max: MAX_REMEMBERED_WINDOWS });
  /** When an action last ended, on the clock of `performance.now`. */
  lastInput = -Infinity;
  /** What was last seen to move without any input. */
  motion: Motion | undefined;
  /** When the screen was last watched for such motion. */
  lastGlance = -Infinity;

  get msSinceInput(): number {
    return performance.now() - this.lastInput;
  }

  /** Whether watching for motion now would tell something new, and could not take a reaction to input for it. */
  get isGlanceDue(): boolean {
    return performance.now() - Math.max(this.lastInput, this.lastGlance) >= MOTION.afterInputMs;
  }

  /** Every window that has been seen lately, whether or not it is still open. */
  get seenWindows(): WindowInfo[] {
    return [...this.#windows.values()];
  }

  noteInput(): void {
    this.lastInput = performance.now();
  }

  noteWindows(list: WindowList): void {
    this.lastList = list;
    for (const window of list.windows) this.#windows.set(window.id, window);
  }
}
