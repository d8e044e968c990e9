import { MAX_TIMER_MS } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import type { Client } from '../desktop/client.ts';
import type { Target } from '../desktop/target.ts';
import type { Call, CheckedCall } from '../tools/tool.ts';

const BASE_DEADLINE_MS = 60_000;

export function interrupted(cause: string): DaError {
  return new DaError('INTERRUPTED', cause, 'Check the screen for what was done.');
}

/** A call with all that can end it early: its client, its deadline, a hook, and the loss of the desktop. */
export class RunningCall implements Call {
  readonly id: number;
  readonly name: string;
  readonly given: unknown;
  readonly client: Client;
  readonly parent: Call | undefined;
  readonly targets: Target[] = [];
  readonly notes: string[] = [];
  checked: CheckedCall | undefined;
  isFromMcp = false;
  /** Whether it has had its turn. */
  hasStarted = false;
  readonly #controller = new AbortController();
  readonly #cleanUps: (() => void)[] = [];
  #deadline: NodeJS.Timeout | undefined;

  constructor(id: number, name: string, given: unknown, client: Client, parent?: Call) {
    this.id = id;
    this.name = name;
    this.given = given;
    this.client = client;
    this.parent = parent;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  abort(reason: DaError): void {
    this.#controller.abort(reason);
  }

  /** Aborts the call when another signal aborts, by default for that signal's reason. */
  follow(signal: AbortSignal | undefined, reason?: () => DaError): void {
    if (!signal) return;
    const abort = (): void => this.#controller.abort(reason?.() ?? signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    this.#cleanUps.push(() => signal.removeEventListener('abort', abort));
  }

  /** The time counts once for the wait in the queue, and again from `start`. */
  setDeadline(extraMs: number): void {
    const limitMs = Math.min(BASE_DEADLINE_MS + extraMs, MAX_TIMER_MS);
    this.#deadline = setTimeout(() => this.abort(this.#overdue(Math.round(limitMs / 1000))), limitMs);
  }

  start(): void {
    this.hasStarted = true;
    this.#deadline?.refresh();
  }

  end(): void {
    clearTimeout(this.#deadline);
    for (const cleanUp of this.#cleanUps) cleanUp();
  }

  #overdue(seconds: number): DaError {
    if (!this.hasStarted)
      return new DaError(
        'BUSY',
        `other input held the desktop for ${seconds} s, so ${this.name} did not run`,
        'Send it again.',
      );
    return new DaError(
      'TIMEOUT',
      `${this.name} did not finish in ${seconds} s`,
      'Check that the desktop responds, and what was done.',
    );
  }
}
