import { LRUCache } from 'lru-cache';
import { abortable, within } from '../base/async.ts';
import { DaError, messageOf, quote } from '../base/errors.ts';
import { Client } from '../desktop/client.ts';
import type { ObserveMode } from '../tools/arguments.ts';
import { beginObservation, type Observation } from '../tools/observation.ts';
import { Pacer } from '../tools/pacer.ts';
import {
  type Call,
  type CheckedCall,
  type Context,
  isQueued,
  type Services,
  type Step,
  type Tool,
  type ToolResult,
} from '../tools/tool.ts';
import { ActionQueue } from './action-queue.ts';
import { checkArguments } from './argument-check.ts';
import type { Hook } from './hook.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { Policy } from './policy.ts';
import { interrupted, RunningCall } from './running-call.ts';
import { type ListedTool, listingOf } from './tool-listing.ts';

/** Queued calls and all others are counted separately, so that many waiting looks never block an action. */
export const MAX_WAITING_CALLS = 64;
const MAX_CLIENTS = 256;
/** How long a stopped call may take to release what it holds and to say how far it got. */
const RELEASE_GRACE_MS = 1000;
const HOOK_GRACE_MS = 3000;

export interface CallOptions {
  /** The client's cancellation. */
  readonly signal?: AbortSignal;
  /** By default, the only client of a server on stdio or in a library. */
  readonly client?: Client;
  readonly isFromMcp?: boolean;
  /** Waits for what the client's last paced call has set off, as a step of a batch does. */
  readonly isPaced?: boolean;
}

/** A tool names its target just before it acts, so whatever fails after that may have had an effect. */
const hasActed = (call: Call, error: DaError): boolean => error.hasActed || call.targets.length > 0;

function withNotes(result: ToolResult, notes: readonly string[]): ToolResult {
  if (notes.length === 0) return result;
  const note = notes.join(' ');
  const text = result.text === undefined ? undefined : `${result.text}\n${note}`;
  if (!('data' in result)) return { ...result, text: text ?? note };
  return { ...result, data: { ...result.data, note: [result.data.note, note].filter(Boolean).join(' ') }, text };
}

/** The one way to a tool. Every call passes these stages: check, admit, wait for its turn, run, observe, and report. */
export class Pipeline {
  readonly #policy: Policy;
  readonly #services: Services;
  readonly #hooks: readonly Hook[];
  readonly #queue: ActionQueue;
  readonly #clients = new LRUCache<string, Client>({ max: MAX_CLIENTS });
  /** Each call that a client made, until its tool has released all that it held. */
  readonly #running = new Map<RunningCall, Promise<unknown>>();
  readonly #pacers = new WeakMap<Client, Pacer>();
  #callCount = 0;
  #closing: Promise<void> | undefined;

  constructor(tools: readonly Tool[], services: Services, hooks: readonly Hook[]) {
    this.#policy = new Policy(tools, services.settings);
    this.#services = services;
    this.#hooks = hooks;
    this.#queue = new ActionQueue(services);
  }

  /** The tools that are offered under the user's settings. */
  get tools(): readonly Tool[] {
    return this.#policy.offered;
  }

  /** Fails as a call of that name would. */
  toolNamed(name: string): Tool {
    return this.#policy.toolNamed(name);
  }

  /** The tools as an MCP client is told of them. */
  get listing(): ListedTool[] {
    return this.tools.map((tool) => listingOf(tool, this.#services.settings));
  }

  get instructions(): string {
    return this.#policy.withoutMissingTools(INSTRUCTIONS);
  }

  get services(): Services {
    return this.#services;
  }

  /** The client with this id, which is new if the id is. A transport with several clients gives each its own id. */
  client(id = 'default'): Client {
    const client = this.#clients.get(id) ?? new Client(id);
    this.#clients.set(id, client);
    return client;
  }

  /** Fails only with a `DaError`. */
  async call(name: string, given: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const { signal, client = this.client(), isFromMcp = false, isPaced } = options;
    const call = new RunningCall(++this.#callCount, name, given, client);
    call.isFromMcp = isFromMcp;
    const began = performance.now();
    try {
      const checked = this.#check(call, name, given);
      call.checked = checked;
      this.#requireRoom(checked);
      call.follow(signal, () => interrupted('the client cancelled the call'));
      call.follow(this.#services.desktop.lifetime());
      call.setDeadline(checked.durationMs);
      const work = isPaced ? this.#performPaced(call, checked) : this.#perform(call, checked);
      return this.#succeed(call, began, await this.#untilStopped(call, work));
    } catch (error) {
      throw this.#fail(call, began, error);
    } finally {
      if (call.checked && call.checked.effect !== 'reads' && !this.#closing) this.#services.text.readAhead();
    }
  }

  /** Settles once the calls under way have ended by themselves. */
  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Stops every call, lets actions release what they hold, and frees the desktop. */
  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  async #shutDown(): Promise<void> {
    const { text, desktop, heldButtons } = this.#services;
    for (const call of this.#running.keys()) call.abort(interrupted('the server is stopping'));
    await within(RELEASE_GRACE_MS, this.idle());
    await within(RELEASE_GRACE_MS, heldButtons.releaseAll());
    await within(HOOK_GRACE_MS, Promise.allSettled(this.#hooks.map((hook) => hook.close?.())));
    await Promise.allSettled([text.close(), desktop.close()]);
  }

  #check(caller: Call, name: string, given: unknown): CheckedCall {
    const tool = this.#policy.toolNamed(name);
    const args = checkArguments(tool, given);
    const effect = tool.onlyReads?.(args) ? 'reads' : tool.effect;
    if (effect !== 'reads' && this.#services.settings.readOnly)
      throw new DaError(
        'DISABLED',
        `the user made this server read-only, so ${tool.name} can only read`,
        'Do not retry; ask the user if you need more.',
      );
    tool.check?.(args, { ...this.#services, client: caller.client });
    const durationMs = tool.durationMs?.(args, (...step) => this.#plan(caller, ...step)) ?? 0;
    return { tool, args, effect, durationMs };
  }

  #requireRoom(checked: CheckedCall): void {
    if (this.#closing) throw interrupted('the server is stopping');
    const alike = [...this.#running.keys()].filter(
      (call) => call.checked && isQueued(call.checked) === isQueued(checked),
    );
    if (alike.length >= MAX_WAITING_CALLS)
      throw new DaError(
        'BUSY',
        `${MAX_WAITING_CALLS} calls are already waiting, so this one did not run`,
        'Send it again when they have finished.',
      );
  }

  /** An aborted tool gets a moment to report its progress. The wait is limited, because the display may hang. */
  async #untilStopped(call: RunningCall, work: Promise<ToolResult>): Promise<ToolResult> {
    const finished = work.catch(() => undefined).then(() => this.#running.delete(call));
    this.#running.set(call, finished);
    try {
      return await abortable(work, call.signal);
    } catch (error) {
      if (call.hasStarted) await within(RELEASE_GRACE_MS, work);
      throw error;
    }
  }

  /** Prepares a step, which runs inside its parent's turn and deadline. */
  #plan(parent: Call, name: string, given: unknown): Step {
    const checked = this.#check(parent, name, given);
    const run = async (signal: AbortSignal): Promise<ToolResult> => {
      const call = new RunningCall(++this.#callCount, checked.tool.name, given, parent.client, parent);
      const began = performance.now();
      call.checked = checked;
      call.follow(signal);
      try {
        return this.#succeed(call, began, await this.#perform(call, checked));
      } catch (error) {
        throw this.#fail(call, began, error);
      }
    };
    return { ...checked, run };
  }

  async #performPaced(call: RunningCall, checked: CheckedCall): Promise<ToolResult> {
    const pacer = this.#pacers.get(call.client) ?? new Pacer(this.#services.desktop);
    this.#pacers.set(call.client, pacer);
    await pacer.waitBefore(checked, call.signal);
    return pacer.track(checked, () => this.#perform(call, checked));
  }

  async #perform(call: RunningCall, checked: CheckedCall): Promise<ToolResult> {
    for (const hook of this.#hooks) hook.admit?.(call);
    const context = this.#contextOf(call);
    const { observe, ...args } = checked.args;
    let observation: Observation | undefined;
    const act = async (): Promise<ToolResult> => {
      call.signal.throwIfAborted();
      call.start();
      for (const hook of this.#hooks) await hook.before?.(call, call.signal);
      if (observe) observation = await beginObservation(checked.tool, observe as ObserveMode, context);
      return checked.tool.run(args, context);
    };
    try {
      const result = await (isQueued(checked) && !call.parent ? this.#queue.run(call.signal, act) : act());
      // The wait for the screen to settle comes after the turn, so that it keeps no other action waiting.
      return observation ? await observation.addTo(result) : result;
    } catch (error) {
      const mayLook = error instanceof DaError && !call.signal.aborted;
      throw mayLook && observation ? await observation.addToError(error, hasActed(call, error)) : error;
    }
  }

  #contextOf(call: RunningCall): Context {
    return {
      ...this.#services,
      call,
      client: call.client,
      signal: call.signal,
      plan: (name, given) => this.#plan(call, name, given),
      noteTarget: (target) => {
        for (const hook of this.#hooks) hook.onTarget?.(call, target);
        call.targets.push(target);
      },
    };
  }

  #succeed(call: RunningCall, began: number, result: ToolResult): ToolResult {
    return this.#report(call, began, this.#services.secrets.mask(withNotes(result, call.notes)));
  }

  #fail(call: RunningCall, began: number, error: unknown): DaError {
    const { secrets } = this.#services;
    const failure = error instanceof DaError ? error : this.#unexpected(error);
    const { code, reason, nextStep } = failure;
    // What follows the first line is a report, which may quote the screen.
    const [firstLine, ...report] = nextStep.split('\n');
    const text = [this.#policy.withoutMissingTools(firstLine), ...report].join('\n');
    const advice = [text, ...call.notes].join(report.length > 0 ? '\n' : ' ');
    return this.#report(
      call,
      began,
      new DaError(code, secrets.mask(reason), secrets.mask(advice), { hasActed: hasActed(call, failure) }),
    );
  }

  #report<Outcome extends ToolResult | DaError>(call: RunningCall, began: number, outcome: Outcome): Outcome {
    call.end();
    for (const hook of this.#hooks) hook.after?.(call, outcome);
    // The log never gets the arguments or the message, which may hold what was typed.
    const verdict = outcome instanceof DaError ? outcome.code : 'ok';
    this.#services.log('debug', `${quote(call.name)} ${verdict} in ${(performance.now() - began).toFixed(1)} ms`);
    return outcome;
  }

  #unexpected(error: unknown): DaError {
    this.#services.log('error', error instanceof Error ? String(error.stack) : messageOf(error));
    return new DaError(
      'INTERNAL',
      messageOf(error),
      "Check the screen before you try again; the server's log has the details.",
    );
  }
}
