// Runs a script's steps as one sequence. `da_script` and `da-mcp run` differ only in how they report it.
import { DaError } from '../../base/errors.ts';
import type { Sequence } from '../sequence.ts';
import type { Call, Context, Data, Step, ToolResult } from '../tool.ts';
import { plainResult } from './plain-result.ts';
import type { Failure, Source } from './protocol.ts';
import type { Remarks } from './remarks.ts';
import { type Ending, runInSandbox } from './sandbox.ts';

export interface ScriptOptions {
  /** Stops the script. It must also abort when the call does. */
  readonly signal: AbortSignal;
  /** Scripts that follow each other at once share one, so that none overtakes the last input of the one before. */
  readonly sequence: Sequence;
  readonly remarks: Remarks;
  log(text: string): void;
  /** Runs after each step that succeeded, or that failed after it had acted. */
  onStep?(step: Step, line: number | undefined, outcome: ToolResult | DaError): void;
}

/** These mean that the person or the desktop has ended the work, so a script may not catch them and go on. */
export const isStop = ({ code }: Pick<Failure, 'code'>): boolean =>
  code === 'PAUSED' || code === 'INTERRUPTED' || code === 'NO_DISPLAY';

const scriptCalls = new WeakSet<Call>();

export async function runScript(source: Source, context: Context, options: ScriptOptions): Promise<Ending> {
  for (let caller = context.call.parent; caller; caller = caller.parent)
    if (scriptCalls.has(caller))
      throw new DaError('INVALID_ARGUMENT', 'a script cannot run a script', 'Make it a function.');
  scriptCalls.add(context.call);
  const { sequence, remarks } = options;
  const stop = new AbortController();
  const signal = AbortSignal.any([options.signal, stop.signal]);

  async function call(tool: string, args: unknown, line: number | undefined): Promise<Data> {
    const step = context.plan(tool, args);
    try {
      const result = await sequence.run(step, signal);
      remarks.add(step, line, result);
      options.onStep?.(step, line, result);
      return plainResult(result);
    } catch (error) {
      if (error instanceof DaError && error.hasActed) options.onStep?.(step, line, error);
      if (error instanceof DaError && isStop(error)) stop.abort(error);
      throw error;
    }
  }

  const { value, failure } = await runInSandbox(source, {
    readAsset: context.readAsset,
    signal,
    call,
    log: options.log,
  });
  if (!failure) return { value };
  await sequence.abandon();
  // A bracket that is never closed is noticed on the line after the code.
  const line = failure.line && Math.min(failure.line, source.code.trimEnd().split('\n').length);
  return { failure: { ...failure, line } };
}
