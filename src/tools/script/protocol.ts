// The messages between the server and the sandbox's worker.
import type { ErrorCode } from '../../base/errors.ts';

export const MAX_MEMORY_BYTES = 64 * 2 ** 20;
/** No one message from a script is longer: the arguments of a call, a log line or the return value. */
export const MAX_MESSAGE_LENGTH = 2_000_000;

/** An error as plain data. Only a `DaError` has a code. */
export interface Failure {
  readonly code?: ErrorCode;
  readonly reason: string;
  readonly nextStep?: string;
  readonly hasActed?: boolean;
  readonly line?: number;
  /** The script itself is at fault, so it would fail for any row. */
  readonly isFaultOfScript?: boolean;
}

export interface WorkerData {
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** The script API, bundled. */
  readonly guest: string;
  /** Its one number becomes 1 to interrupt the script. */
  readonly stopFlag: Int32Array;
}

export interface Source {
  readonly code: string;
  readonly row?: Readonly<Record<string, string>>;
}

export interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly failure?: Failure;
}

/** `reply` is a `Reply` as JSON. */
export type ToWorker = { readonly source: Source } | { readonly reply: string };

export type FromScript =
  | {
      readonly type: 'call';
      readonly id: number;
      readonly tool: string;
      readonly args: unknown;
      readonly line?: number;
    }
  | { readonly type: 'timer'; readonly id: number; readonly ms: number }
  | { readonly type: 'log'; readonly text: string }
  | { readonly type: 'end'; readonly value?: unknown; readonly failure?: Failure };

/** The script's name in stack traces. */
export const SCRIPT_FILE = 'script.js';

/** The innermost line of the script in a stack trace. */
export function lineIn(stack: unknown): number | undefined {
  const [, line] = /\bscript\.js:(\d+)/.exec(String(stack)) ?? [];
  return line === undefined ? undefined : Number(line);
}
