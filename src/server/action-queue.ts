import { Serial, within } from '../base/async.ts';
import { InputLock } from '../desktop/input/lock.ts';
import type { Services } from '../tools/tool.ts';

/** Time for a client to take its answer, before the server wakes the desktop's programs again. */
const ANSWER_FIRST_MS = 2;

/** Runs actions one at a time in the order of arrival, and apart from those of this user's other servers. */
export class ActionQueue {
  readonly #services: Services;
  readonly #turns = new Serial();
  readonly #lock = new InputLock();
  #waiting = 0;
  #onArrival: (() => void) | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Settles as soon as the action does, but the next action waits until the system has delivered this one's input. */
  run<T>(signal: AbortSignal, action: () => Promise<T>): Promise<T> {
    const { desktop, text } = this.#services;
    this.#waiting++;
    this.#onArrival?.();
    return new Promise((resolve, reject) => {
      const turn = this.#turns.run(async () => {
        this.#waiting--;
        signal.throwIfAborted();
        text.stopReadingAhead();
        const engine = await desktop.engine();
        await this.#lock.run(engine.id, signal, async () => {
          await action().then(resolve, reject);
          if (engine.inputHandled) await this.#pauseUnlessQueued().then(engine.inputHandled);
        });
      });
      turn.catch(reject);
    });
  }

  async #pauseUnlessQueued(): Promise<void> {
    if (this.#waiting > 0) return;
    const arrival = new Promise<void>((resolve) => {
      this.#onArrival = resolve;
    });
    await within(ANSWER_FIRST_MS, arrival);
  }
}
