import { abortable, Serial, within } from '../base/async.ts';
import { DaError, messageOf, quote, UsageError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { InputLock } from '../desktop/input-lock.ts';
import type { Context, Services, Tool, ToolResult } from '../tools/tool.ts';
import { checkArguments } from './argument-check.ts';

/** Of actions, and of all other calls, so that many waits never keep an action out. */
export const MOST_CALLS_WAITING = 64;
const BASE_DEADLINE_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const RELEASE_GRACE_MS = 1000;

interface Call {
  readonly isAction: boolean;
  readonly controller: AbortController;
  readonly finished: Promise<unknown>;
}

/** The one way to a tool: policy, argument checks, the queue, the deadline, cancellation, logging and errors. */
export class Pipeline {
  /** Those that the user's policy leaves. */
  readonly tools: readonly Tool[];
  readonly #all: readonly Tool[];
  readonly #services: Services;
  readonly #log: Log;
  readonly #actions = new Serial();
  readonly #lock = new InputLock();
  readonly #calls = new Set<Call>();
  #closing: Promise<void> | undefined;

  constructor(tools: readonly Tool[], services: Services, log: Log) {
    const { disabledTools, readOnly } = services.settings;
    const unknown = disabledTools.find((name) => !tools.some((tool) => tool.name === name));
    if (unknown)
      throw new UsageError(
        `DA_MCP_DISABLED_TOOLS names ${quote(unknown)}, which is not a tool. The tools are ${namesOf(tools)}.`,
      );
    this.tools = tools.filter(
      (tool) =>
        !disabledTools.includes(tool.name) &&
        (tool.effect === 'reads' || !readOnly) &&
        tool.isOffered?.(services.settings) !== false,
    );
    this.#all = tools;
    this.#services = services;
    this.#log = log;
  }

  /** Fails only with a `DaError`. */
  async call(name: string, args: unknown, cancellation?: AbortSignal): Promise<ToolResult> {
    const began = performance.now();
    let outcome = 'ok';
    try {
      const tool = this.#toolNamed(name);
      return await this.#run(tool, checkArguments(tool, args), cancellation);
    } catch (error) {
      const failure = error instanceof DaError ? error : this.#unexpected(error);
      outcome = failure.code;
      throw failure;
    } finally {
      // Never the arguments or the message, which may hold what was typed.
      this.#log('debug', `${quote(name)} ${outcome} in ${(performance.now() - began).toFixed(1)} ms`);
    }
  }

  /** Stops every call, lets actions release what they hold, and frees the desktop. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      for (const { controller } of this.#calls) controller.abort(interrupted('the server is stopping'));
      await within(RELEASE_GRACE_MS, Promise.all([...this.#calls].map(({ finished }) => finished)));
      const { text, desktop } = this.#services;
      await Promise.allSettled([text.close(), desktop.close()]);
    })();
    return this.#closing;
  }

  #toolNamed(name: string): Tool {
    const tool = this.tools.find((candidate) => candidate.name === name);
    if (tool) return tool;
    if (this.#all.some((candidate) => candidate.name === name)) {
      throw new DaError('DISABLED', `the user has turned ${name} off`, 'Do not retry; ask the user if you need it.');
    }
    throw new DaError('NOT_FOUND', `there is no tool ${quote(name)}`, `Use one of ${namesOf(this.tools)}.`);
  }

  async #run(tool: Tool, args: Record<string, unknown>, cancellation: AbortSignal | undefined): Promise<ToolResult> {
    if (this.#closing) throw interrupted('the server is stopping');
    const isAction = tool.effect === 'acts';
    if ([...this.#calls].filter((call) => call.isAction === isAction).length >= MOST_CALLS_WAITING) {
      throw new DaError(
        'BUSY',
        `${MOST_CALLS_WAITING} calls are already waiting, so this one did not run`,
        'Send it again when they have finished.',
      );
    }

    const controller = new AbortController();
    const cancel = (): void => controller.abort(interrupted('the client cancelled the call'));
    if (cancellation?.aborted) cancel();
    cancellation?.addEventListener('abort', cancel);
    const limitMs = Math.min(BASE_DEADLINE_MS + (tool.durationMs?.(args) ?? 0), LONGEST_TIMER_MS);
    let hasStarted = false;
    const deadline = setTimeout(() => controller.abort(overdue(tool, limitMs, hasStarted)), limitMs);
    const context = { ...this.#services, signal: controller.signal };
    const start = async (): Promise<ToolResult> => {
      context.signal.throwIfAborted();
      hasStarted = true;
      deadline.refresh();
      return tool.run(args, context);
    };

    const work = isAction ? this.#inTurn(context, start) : start();
    const call: Call = { isAction, controller, finished: work.catch(() => undefined) };
    this.#calls.add(call);
    try {
      // A display that hangs must not hang the answer too.
      return await abortable(work, controller.signal);
    } finally {
      clearTimeout(deadline);
      cancellation?.removeEventListener('abort', cancel);
      void call.finished.then(() => this.#calls.delete(call));
      if (tool.effect !== 'reads' && !this.#closing) this.#services.text.readAhead();
    }
  }

  #inTurn({ desktop, text, signal }: Context, action: () => Promise<ToolResult>): Promise<ToolResult> {
    return this.#actions.run(async () => {
      signal.throwIfAborted();
      text.stopReadingAhead();
      return this.#lock.run((await desktop.engine()).id, signal, action);
    });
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

const namesOf = (tools: readonly Tool[]): string => tools.map(({ name }) => name).join(', ');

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
