// The script API runs in Node and inside the sandbox, so this folder uses nothing but the language and `setTimeout`.
import { DaError } from '../../base/errors.ts';

export type Arguments = Readonly<Record<string, unknown>>;

/** Runs a tool. It gives the tool's data, or `{ text }` with any details, and fails with a `DaError`. */
export type CallTool = (tool: string, args: Arguments) => Promise<unknown>;

/** Hears of a wait that has run out between tool calls, and may add to its error. */
export type ExplainTimeout = (error: DaError) => Promise<DaError>;

export interface Timeout {
  /** How long to wait for the target. By default, what `desktop.setDefaultTimeout` set, or 10 s. An action that names no window waits 3 s. */
  readonly timeoutMs?: number;
}

export interface WaitOptions extends Timeout {
  /** Waits until it is absent. */
  readonly gone?: boolean;
}

/** Text to type, or the NAME of a `DA_MCP_SECRET_NAME`. */
export type Text = string | { readonly secret: string };

const DEFAULT_TIMEOUT_MS = 10_000;
const MIN_POLL_MS = 5;
const MAX_POLL_MS = 250;

export const textArguments = (text: Text): Arguments =>
  typeof text === 'object' && text !== null ? { secret: text.secret } : { text };

export function requireName(name: unknown, example: string): void {
  if (typeof name === 'number' || (typeof name === 'string' && name.trim() !== '')) return;
  // Without this check, a missing title would silently mean the focused window.
  throw new DaError('INVALID_ARGUMENT', `${JSON.stringify(name)} is not a name`, `Write it like ${example}.`);
}

/** What all the locators of one desktop share. */
export class Connection {
  timeoutMs: number = DEFAULT_TIMEOUT_MS;
  /** For an action in the front window, which is open already. Unless it is set, the tool's own shorter time holds. */
  frontTimeoutMs: number | undefined;
  readonly #callTool: CallTool;
  readonly #explain: ExplainTimeout | undefined;

  constructor(callTool: CallTool, explain?: ExplainTimeout) {
    this.#callTool = callTool;
    this.#explain = explain;
  }

  call<Result>(tool: string, args: Arguments = {}): Promise<Result> {
    return this.#callTool(tool, args) as Promise<Result>;
  }

  async timedOut(timeoutMs: number, cause: string, nextStep = 'Check the name, or raise timeoutMs.'): Promise<never> {
    const error = new DaError('TIMEOUT', `after ${timeoutMs} ms, ${cause}`, nextStep);
    throw (await this.#explain?.(error)) ?? error;
  }

  /** Repeats `probe` until it gives something. Undefined means that the time ran out. */
  async poll<T>(probe: () => Promise<T | undefined>, timeoutMs: number = this.timeoutMs): Promise<T | undefined> {
    const began = Date.now();
    for (;;) {
      const found = await probe();
      const waitedMs = Date.now() - began;
      if (found !== undefined || waitedMs >= timeoutMs) return found;
      // Pausing for a tenth of the time so far notices a quick change quickly, and keeps a long wait cheap.
      const pauseMs = Math.min(Math.max(MIN_POLL_MS, waitedMs / 10), MAX_POLL_MS, timeoutMs - waitedMs);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }
}
