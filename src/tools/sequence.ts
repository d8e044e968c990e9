import { abortable, within } from '../base/async.ts';
import type { Button } from '../desktop/engine.ts';
import { PointerWatch } from '../desktop/input/interruption.ts';
import { Pacer } from './pacer.ts';
import { type Context, isQueued, type Step, type ToolResult } from './tool.ts';

/** How long a stopped step may take to release what it holds and to say how far it got. */
const STOP_GRACE_MS = 500;

/** Runs the steps of a batch or a script in order, and stops when someone moves the mouse. */
export class Sequence {
  readonly #context: Context;
  readonly #heldBefore: readonly Button[];
  #person: PointerWatch | undefined;
  readonly #pacer: Pacer;

  constructor(context: Context) {
    this.#context = context;
    this.#heldBefore = context.heldButtons.all;
    this.#pacer = new Pacer(context.desktop);
  }

  /** `signal` may stop this step sooner than the whole call. */
  async run(step: Step, signal = this.#context.signal): Promise<ToolResult> {
    const work = this.#runInOrder(step, signal);
    try {
      return await abortable(work, signal);
    } catch (error) {
      await within(STOP_GRACE_MS, work);
      throw error;
    }
  }

  /** After a failure, releases the buttons that its steps have left down. */
  async abandon(): Promise<void> {
    const { heldButtons } = this.#context;
    await heldButtons.releaseAll(heldButtons.all.filter((button) => !this.#heldBefore.includes(button)));
  }

  async #runInOrder(step: Step, signal: AbortSignal): Promise<ToolResult> {
    signal.throwIfAborted();
    this.#person ??= new PointerWatch(await this.#context.desktop.engine());
    const person = this.#person;
    if (this.#pacer.mustWaitBefore(step))
      await person.during(signal, (watched) => this.#pacer.waitBefore(step, watched));
    if (!isQueued(step)) return person.during(signal, (watched) => this.#pacer.track(step, () => step.run(watched)));
    const checked = person.check();
    // The check runs while the pacer notes the focus, and its failure is thrown below.
    checked.catch(() => undefined);
    try {
      return await this.#pacer.track(step, () => checked.then(() => step.run(signal)));
    } finally {
      if (!signal.aborted) await person.accept();
    }
  }
}
