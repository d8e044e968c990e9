// A call into another program cannot be taken back, and keeps one of the four threads of Node's pool until it returns.
// So a program is asked nothing while it hangs, and calls that are left waiting are counted.
import { within } from '../../../base/async.ts';
import { isHung } from '../messages.ts';
import type { Win32 } from '../win32.ts';
import { ComScope, NoAnswerError } from './scope.ts';

/** How often a program is checked while it works on an answer. */
const CHECK_MS = 250;
const MAX_ABANDONED_CALLS = 3;

/** Runs jobs that call into other programs, and gives up on those that do not end. */
export class Watchdog {
  readonly #api: Win32;
  /** The scopes whose calls have not returned, each with the window that it asked. */
  readonly #abandoned = new Map<ComScope, number>();
  #running = 0;

  constructor(api: Win32) {
    this.#api = api;
  }

  get hasAbandonedCalls(): boolean {
    return this.#abandoned.size > 0;
  }

  /**
   * The job's result, or that of `whenSilent` if the window hangs or the time runs out. Whatever the job received is
   * released once its last call returns.
   */
  async run<T>(
    window: number,
    job: (com: ComScope) => Promise<T>,
    whenSilent: (hasActed: boolean) => T,
    timeoutMs: number,
  ): Promise<T> {
    const isBlocked =
      this.#abandoned.size >= MAX_ABANDONED_CALLS ||
      [...this.#abandoned].some(([{ hasActed }, asked]) => asked === window && !hasActed);
    if (isBlocked || (await isHung(this.#api, window))) return whenSilent(false);

    const com = new ComScope(this.#api);
    this.#running++;
    let outcome: PromiseSettledResult<T> | undefined;
    const finished = Promise.allSettled([job(com)]).then(async ([settled]) => {
      outcome = settled;
      await com.end();
      this.#running--;
    });
    if (!(await this.#waitFor(finished, com, window, timeoutMs))) {
      com.isAbandoned = true;
      this.#abandoned.set(com, window);
      void Promise.allSettled([finished]).then(() => this.#abandoned.delete(com));
    }
    if (outcome?.status === 'fulfilled') return outcome.value;
    if (outcome && !(outcome.reason instanceof NoAnswerError)) throw outcome.reason;
    return whenSilent(com.hasActed);
  }

  /** Releases what all jobs share, unless a call that is still waiting needs it. */
  async close(shared: ComScope): Promise<void> {
    if (this.#running === 0) return shared.end();
    // Node's exit waits for the pool's threads, and so for the program that hangs.
    process.once(
      'exit',
      (code) => this.#running > 0 && this.#api.TerminateProcess(this.#api.GetCurrentProcess(), code),
    );
  }

  async #waitFor(work: Promise<void>, com: ComScope, window: number, timeoutMs: number): Promise<boolean> {
    const finished = work.then(() => true);
    const end = performance.now() + timeoutMs;
    for (let hadActed = false; performance.now() < end; hadActed = com.hasActed) {
      if (await within(CHECK_MS, finished)) return true;
      if (hadActed || (await Promise.race([isHung(this.#api, window), work]))) break;
    }
    return false;
  }
}
