import { abortable, within } from '../base/async.ts';
import type { Button } from '../desktop/engine.ts';
import { PointerWatch } from '../desktop/input/interruption.ts';
import { ScreenWatch } from '../desktop/settling.ts';
import { SETTLE, type SettleTimes, TIMES } from '../desktop/timing.ts';
import type { Context, Step, ToolResult } from './tool.ts';

/** How long a stopped step may take to release what it holds and to say how far it got. */
const STOP_GRACE_MS = 500;

/** The more exactly a step names its target, the less it depends on the screen having come to rest. */
function settleTimesFor({ tool, effect, args }: Step): SettleTimes | undefined {
  const isSearch =
    'timeoutMs' in tool.schema.shape && (args.name ?? args.path ?? args.text) !== undefined && tool.name !== 'da_type';
  const isWait = effect === 'reads' && args.timeoutMs !== undefined && args.action === undefined;
  if (isWait || effect === 'launches' || effect === 'writes') return undefined;
  if (isSearch || args.name !== undefined) return args.window === undefined ? SETTLE.beforeSearch : undefined;
  return args.ref === undefined ? SETTLE.beforeBlindStep : SETTLE.beforeSearch;
}

/** Runs the steps of a batch or a script in order, so that none outruns what the one before it has set off. */
export class Sequence {
  readonly #context: Context;
  readonly #heldBefore: readonly Button[];
  #person: PointerWatch | undefined;
  #hasUnhandledInput = false;
  /** Set while an earlier step may yet open or close a window. It holds what had the focus before that step. */
  #unsettled: { readonly focus: number | undefined } | undefined;

  constructor(context: Context) {
    this.#context = context;
    this.#heldBefore = context.heldButtons.all;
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
    const engine = await this.#context.desktop.engine();
    this.#person ??= new PointerWatch(engine);
    const person = this.#person;
    if (this.#hasUnhandledInput) await engine.windows?.caughtUp?.(TIMES.busyProgram);
    this.#hasUnhandledInput = false;
    const times = this.#unsettled && settleTimesFor(step);
    if (times) await person.during(signal, (watched) => this.#settle(times, watched));

    const movesPointer = step.tool.isQueued ?? step.effect === 'acts';
    if (step.effect === 'reads' && !movesPointer) return person.during(signal, (watched) => step.run(watched));
    const [focus] = await Promise.all([engine.windows?.focused?.(), person.check()]);
    const earlier = this.#unsettled;
    this.#hasUnhandledInput = true;
    this.#unsettled = { focus };
    try {
      const result = await (movesPointer ? step.run(signal) : person.during(signal, (watched) => step.run(watched)));
      // A step that has confirmed its outcome has also found its target, so what came before it is over too.
      if (result.isSettled) this.#unsettled = 'data' in result && result.data.confirmed === true ? undefined : earlier;
      return result;
    } finally {
      if (!signal.aborted) await person.accept();
    }
  }

  async #settle(times: SettleTimes, signal: AbortSignal): Promise<void> {
    const { desktop } = this.#context;
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    const { windows } = await desktop.engine();
    // Once the focus has moved, the window that the step opened or went back to is there, and only has to be drawn.
    const hasArrived = (await windows?.focused?.()) !== this.#unsettled?.focus;
    await watch.settle(hasArrived ? SETTLE.beforeSearch : times, signal);
    if (hasArrived || times === SETTLE.beforeBlindStep) this.#unsettled = undefined;
  }
}
