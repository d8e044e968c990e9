import { abortable, within } from '../base/async.ts';
import { DaError, messageOf, quote } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { beginObservation, type Conclude } from '../tools/observation.ts';
import {
  type Context,
  PartlyDone,
  type Services,
  type Step,
  type Tool,
  type ToolResult,
  textOf,
} from '../tools/tool.ts';
import { ActionQueue } from './action-queue.ts';
import { checkArguments } from './argument-check.ts';
import { Policy } from './policy.ts';
import type { EndRecord, Recorder } from './trace/recorder.ts';

/** Of actions, and of all other calls, so that many waits never keep an action out. */
export const MOST_CALLS_WAITING = 64;
const BASE_DEADLINE_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const RELEASE_GRACE_MS = 1000;
const TRACE_GRACE_MS = 3000;

interface Call {
  readonly isAction: boolean;
  readonly controller: AbortController;
  readonly finished: Promise<unknown>;
}

type Checked = Omit<Step, 'run'>;
/** Runs an action when it may. */
type Turn = <T>(action: () => Promise<T>) => Promise<T>;

/** The one way to a tool: policy, argument checks, the queue, the deadline, cancellation, logging and errors. */
export class Pipeline {
  readonly #policy: Policy;
  readonly #services: Services;
  readonly #log: Log;
  readonly #recorder: Promise<Recorder> | undefined;
  readonly #actions: ActionQueue;
  readonly #calls = new Set<Call>();
  #closing: Promise<void> | undefined;

  constructor(tools: readonly Tool[], services: Services, log: Log) {
    this.#policy = new Policy(tools, services.settings);
    this.#services = services;
    this.#actions = new ActionQueue(services);
    this.#log = (level, message) => log(level, services.secrets.mask(message));
    const { trace } = services.settings;
    if (trace)
      this.#recorder = import('./trace/recorder.ts').then(({ Recorder }) => new Recorder(trace, services, this.#log));
  }

  /** Those that the user's policy leaves. */
  get tools(): readonly Tool[] {
    return this.#policy.offered;
  }

  /** Fails only with a `DaError`. */
  call(name: string, args: unknown, cancellation?: AbortSignal): Promise<ToolResult> {
    return this.#accounted(name, args, (onStart) => this.#admit(this.#check(name, args), onStart, cancellation));
  }

  /** Stops every call, lets actions release what they hold, and frees the desktop. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const { text, desktop, heldButtons } = this.#services;
      for (const { controller } of this.#calls) controller.abort(interrupted('the server is stopping'));
      await within(RELEASE_GRACE_MS, Promise.all([...this.#calls].map(({ finished }) => finished)));
      await within(RELEASE_GRACE_MS, heldButtons.releaseAll());
      if (this.#recorder) await within(TRACE_GRACE_MS, (await this.#recorder).close());
      await Promise.allSettled([text.close(), desktop.close()]);
    })();
    return this.#closing;
  }

  /** A step runs inside its caller's turn. */
  readonly #plan = (name: string, given: unknown): Step => {
    const checked = this.#check(name, given);
    const run = (signal: AbortSignal): Promise<ToolResult> =>
      this.#accounted(name, given, (onStart) => this.#perform(checked, signal, onStart, (action) => action()));
    return { ...checked, run };
  };

  #check(name: string, given: unknown): Checked {
    const tool = this.#policy.toolNamed(name);
    const args = checkArguments(tool, given);
    tool.check?.(args, this.#services);
    return { tool, args, durationMs: tool.durationMs?.(args, this.#plan) ?? 0 };
  }

  /** Masks the outcome, and logs and records it. */
  async #accounted(
    name: string,
    args: unknown,
    run: (onStart: (tool: Tool) => Promise<void>) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    const { secrets } = this.#services;
    const began = performance.now();
    let endRecord: EndRecord | undefined;
    const beginRecord = async (tool?: Tool): Promise<void> => {
      if (this.#recorder)
        endRecord ??= await (await this.#recorder).begin(secrets.mask(name), args, tool?.effect === 'acts');
    };
    let outcome: ToolResult | DaError;
    try {
      outcome = secrets.mask(await run(beginRecord));
    } catch (error) {
      const { code, reason, nextStep } = error instanceof DaError ? error : this.#unexpected(error);
      outcome = new (error instanceof PartlyDone ? PartlyDone : DaError)(
        code,
        secrets.mask(reason),
        secrets.mask(nextStep),
      );
      await beginRecord();
    }
    endRecord?.(outcome);
    // Never the arguments or the message, which may hold what was typed.
    this.#log(
      'debug',
      `${quote(name)} ${outcome instanceof DaError ? outcome.code : 'ok'} in ${(performance.now() - began).toFixed(1)} ms`,
    );
    if (outcome instanceof DaError) throw outcome;
    return outcome;
  }

  async #admit(
    checked: Checked,
    onStart: (tool: Tool) => Promise<void>,
    cancellation: AbortSignal | undefined,
  ): Promise<ToolResult> {
    if (this.#closing) throw interrupted('the server is stopping');
    const { tool } = checked;
    const isAction = tool.effect === 'acts';
    if ([...this.#calls].filter((call) => call.isAction === isAction).length >= MOST_CALLS_WAITING) {
      throw new DaError(
        'BUSY',
        `${MOST_CALLS_WAITING} calls are already waiting, so this one did not run`,
        'Send it again when they have finished.',
      );
    }

    const controller = new AbortController();
    const { signal } = controller;
    const cancel = (): void => controller.abort(interrupted('the client cancelled the call'));
    if (cancellation?.aborted) cancel();
    cancellation?.addEventListener('abort', cancel);
    const lifetime = this.#services.desktop.lifetime();
    const abandon = (): void => controller.abort(lifetime.reason);
    lifetime.addEventListener('abort', abandon);
    const limitMs = Math.min(BASE_DEADLINE_MS + checked.durationMs, LONGEST_TIMER_MS);
    let hasStarted = false;
    const deadline = setTimeout(() => controller.abort(overdue(tool, limitMs, hasStarted)), limitMs);
    const start = (): Promise<void> => {
      hasStarted = true;
      deadline.refresh();
      return onStart(tool);
    };

    const work = this.#perform(checked, signal, start, (action) =>
      isAction ? this.#actions.run(signal, action) : action(),
    );
    const call: Call = { isAction, controller, finished: work.catch(() => undefined) };
    this.#calls.add(call);
    try {
      // A display that hangs must not hang the answer too.
      return await abortable(work, signal);
    } finally {
      clearTimeout(deadline);
      cancellation?.removeEventListener('abort', cancel);
      lifetime.removeEventListener('abort', abandon);
      void call.finished.then(() => this.#calls.delete(call));
      if (tool.effect !== 'reads' && !this.#closing) this.#services.text.readAhead();
    }
  }

  /** The wait for an action's outcome comes after its turn. */
  async #perform(
    { tool, args: { observe, ...args } }: Checked,
    signal: AbortSignal,
    onStart: (tool: Tool) => Promise<void>,
    turn: Turn,
  ): Promise<ToolResult> {
    const context: Context = { ...this.#services, signal, plan: this.#plan };
    const mode = observe === 'changes' || observe === 'screenshot' ? observe : undefined;
    let conclude: Conclude | undefined;
    try {
      const result = await turn(async () => {
        signal.throwIfAborted();
        await onStart(tool);
        conclude = mode && (await beginObservation(tool, mode, context));
        return tool.run(args, context);
      });
      return conclude ? await conclude(result) : result;
    } catch (error) {
      if (!(error instanceof PartlyDone && conclude && mode === 'changes') || signal.aborted) throw error;
      throw new DaError(error.code, error.reason, textOf(await conclude({ text: error.nextStep })));
    }
  }

  #unexpected(error: unknown): DaError {
    this.#log('error', error instanceof Error ? String(error.stack) : messageOf(error));
    return new DaError(
      'INTERNAL',
      messageOf(error),
      "Check the screen before you try again; the server's log has the details.",
    );
  }
}

function interrupted(cause: string): DaError {
  return new DaError('INTERRUPTED', cause, 'Check the screen for what was done.');
}

function overdue({ name }: Tool, limitMs: number, hasStarted: boolean): DaError {
  const seconds = Math.round(limitMs / 1000);
  return hasStarted
    ? new DaError(
        'TIMEOUT',
        `${name} did not finish in ${seconds} s`,
        'Check that the desktop responds, and what was done.',
      )
    : new DaError('BUSY', `other input held the desktop for ${seconds} s, so ${name} did not run`, 'Send it again.');
}
