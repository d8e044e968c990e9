import { DaError } from '../base/errors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { ScreenWatch } from '../desktop/settling.ts';
import { SETTLE, type SettleTimes, TIMES } from '../desktop/timing.ts';
import type { CheckedCall, ToolResult } from './tool.ts';

const isSearch = ({ tool, args }: CheckedCall): boolean =>
  args.name !== undefined || args.path !== undefined || 'fuzzy' in tool.schema.shape;

/** It sends input to wherever the pointer or the focus is, or to a bare point. */
const isBlindInput = (step: CheckedCall): boolean =>
  step.effect === 'acts' && !isSearch(step) && step.args.ref === undefined;

/** The more exactly a step names its target, the less it depends on the screen having come to rest. */
function settleTimesFor(step: CheckedCall): SettleTimes | undefined {
  const { tool, effect, args } = step;
  const isWait = effect === 'reads' && 'intervalMs' in tool.schema.shape;
  if (isWait || effect === 'launches' || effect === 'writes') return undefined;
  if (isSearch(step)) return args.window === undefined ? SETTLE.beforeSearch : undefined;
  return args.ref === undefined ? SETTLE.beforeBlindStep : SETTLE.beforeSearch;
}

/** Keeps each of a row of calls from outrunning what the one before it has set off, such as a dialog. */
export class Pacer {
  readonly #desktop: Desktop;
  #hasUnhandledInput = false;
  /** Set while an earlier step may yet open or close a window. It holds what had the focus before that step. */
  #unsettled: { readonly focus: number | undefined } | undefined;

  constructor(desktop: Desktop) {
    this.#desktop = desktop;
  }

  /** Input reaches a program in order, but a look or an accessibility action would overtake what is still queued. */
  mustWaitBefore(step: CheckedCall): boolean {
    return this.#unsettled !== undefined || (this.#hasUnhandledInput && !isBlindInput(step));
  }

  async waitBefore(step: CheckedCall, signal: AbortSignal): Promise<void> {
    if (!this.mustWaitBefore(step)) return;
    const desktop = this.#desktop;
    const { windows } = await desktop.engine();
    if (this.#hasUnhandledInput) this.#hasUnhandledInput = (await windows?.caughtUp?.(TIMES.busyProgram)) === false;
    // Keys and named targets wait for their own program, but a bare point would be pressed on an old picture.
    if (this.#hasUnhandledInput && isBlindInput(step) && 'image' in step.tool.schema.shape)
      throw new DaError(
        'TIMEOUT',
        'the program has not yet handled the input before this step, so the step did not run',
        'Wait with da_wait_for_idle, then look.',
      );
    const times = settleTimesFor(step);
    if (!this.#unsettled || !times) return;
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    // Once the focus has moved, the window that the step opened or went back to is there, and only has to be drawn.
    const hasArrived = (await windows?.focused?.()) !== this.#unsettled.focus;
    await watch.settle(hasArrived ? SETTLE.beforeSearch : times, signal);
    if (hasArrived || times === SETTLE.beforeBlindStep) this.#unsettled = undefined;
  }

  /** Runs the step, and remembers what it may have set off. */
  async track(step: CheckedCall, run: () => Promise<ToolResult>): Promise<ToolResult> {
    if (step.effect === 'reads') return run();
    const earlier = this.#unsettled;
    this.#unsettled = { focus: await (await this.#desktop.engine()).windows?.focused?.() };
    this.#hasUnhandledInput = true;
    const result = await run();
    if (!result.isSettled) return result;
    // A step that has confirmed its outcome has also found its target, so what came before it is over too.
    const isConfirmed = 'data' in result && result.data.confirmed === true;
    this.#unsettled = isConfirmed ? undefined : earlier;
    this.#hasUnhandledInput = !isConfirmed;
    return result;
  }
}
