// A `call` as the shell gave it, and its answer. A session's client needs no more than this, so it imports nothing heavy.
import { messageOf, UsageError } from '../base/errors.ts';
import { isRecord } from '../base/json.ts';
import { decodeText, readUserFile } from '../scripting/user-file.ts';

export const MAX_ARGUMENTS_BYTES = 16 * 2 ** 20;

export interface CallRequest {
  readonly tool: string;
  /** The arguments that were given as one JSON object. */
  readonly object: Readonly<Record<string, unknown>>;
  /** The rest of the command line, which only the tool's schema can make sense of. */
  readonly words: readonly string[];
  /** Asks for the text that a model would read, in place of JSON. */
  readonly isPlain: boolean;
}

export interface CallOutput {
  readonly stdout?: string;
  readonly stderr?: string;
  readonly exitCode: number;
}

function parseObject(json: string): CallRequest['object'] {
  try {
    const value: unknown = JSON.parse(json);
    if (!isRecord(value)) throw new Error('it does not start with {');
    return value;
  } catch (error) {
    throw new UsageError(`The arguments are no JSON object (${messageOf(error)}). Write them like '{"key": "Enter"}'.`);
  }
}

export function requestOf([tool, ...words]: readonly string[], isPlain: boolean): CallRequest {
  const [first = '', ...rest] = words;
  if (first.trimStart().startsWith('{')) return { tool, object: parseObject(first), words: rest, isPlain };
  if (!first.startsWith('@')) return { tool, object: {}, words, isPlain };
  const object = readUserFile(first.slice(1), MAX_ARGUMENTS_BYTES, (bytes) => parseObject(decodeText(bytes)));
  return { tool, object, words: rest, isPlain };
}

/** Returns the exit code. */
export function print({ stdout, stderr, exitCode }: CallOutput): number {
  if (stdout !== undefined) process.stdout.write(`${stdout}\n`);
  if (stderr !== undefined) process.stderr.write(`${stderr}\n`);
  return exitCode;
}
