// Runs a script's file through a pipeline of its own, once for each row.
import * as z from 'zod';
import { assemble, type Parts } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { DaError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { TOOLS } from '../tools/list.ts';
import { plainResult } from '../tools/script/plain-result.ts';
import type { Failure, Source } from '../tools/script/protocol.ts';
import { Remarks } from '../tools/script/remarks.ts';
import { isStop, runScript } from '../tools/script/run-script.ts';
import { Sequence } from '../tools/sequence.ts';
import { type Context, imagesOf, type Tool, type ToolResult } from '../tools/tool.ts';
import type { EncodedImage } from '../vision/encoding.ts';

const TOOL_NAME = 'run';

export interface Outcome {
  /** `unsure` means that nobody knows whether the script's work took effect, or where. */
  readonly verdict: 'done' | 'failed' | 'unsure';
  /** The return value, or what went wrong and where. */
  readonly message?: string;
  /** What its steps could not confirm. */
  readonly notes: readonly string[];
  /** Further rows would fail the same way, or the person wants the work to end. */
  readonly endsRun?: boolean;
}

/** What is known so far of one run of the script. */
interface Progress {
  readonly remarks: Remarks;
  hasStarted?: boolean;
  hasActed?: boolean;
  /** Its last action was a `set` that failed, which cannot have saved anything. */
  isValueRefused?: boolean;
  failure?: Failure;
}

function succeeded(result: ToolResult): Omit<Outcome, 'notes'> {
  const { message, note } = plainResult(result);
  if (note) console.error(note);
  return { verdict: 'done', message: message ? String(message) : undefined };
}

export class ScriptRunner {
  readonly pipeline: Pipeline;
  readonly #file: string;
  readonly #code: string;
  #sequence: Sequence | undefined;
  #progress: Progress = { remarks: new Remarks() };

  constructor(file: string, code: string, settings: Settings, readAsset: ReadAsset, log: Log, parts?: Parts) {
    this.#file = file;
    this.#code = code;
    // Unlike `da_script`, it has a row, prints its log as it goes, and has no time limit.
    const tool: Tool = {
      name: TOOL_NAME,
      description: 'Runs the script.',
      effect: settings.readOnly ? 'reads' : 'acts',
      schema: z.strictObject({ row: z.unknown().optional() }),
      durationMs: () => Number.POSITIVE_INFINITY,
      run: ({ row }, context) => this.#runInTurn(row as Source['row'], context),
    };
    this.pipeline = assemble(settings, readAsset, log, { ...parts, tools: [...TOOLS, tool] });
  }

  async run(row?: Source['row']): Promise<Outcome> {
    const remarks = new Remarks();
    this.#progress = { remarks };
    const ending = await this.pipeline.call(TOOL_NAME, { row }).then(succeeded, (error) => this.#failed(error));
    const notes = remarks.describe((line) => this.#placeOf(line));
    return { ...ending, notes, ...(remarks.hasDoubt && { verdict: 'unsure' }) };
  }

  /** Undefined where there is no desktop, or screenshots are turned off. */
  async picture(): Promise<EncodedImage | undefined> {
    return this.pipeline.call('da_screenshot', {}).then(
      (result) => imagesOf(result)[0],
      () => undefined,
    );
  }

  #placeOf(line: number | undefined): string {
    return line ? `${this.#file}:${line}: ` : '';
  }

  #failed(error: DaError): Omit<Outcome, 'notes'> {
    const { failure, hasStarted, hasActed, isValueRefused } = this.#progress;
    const isStopped = isStop(error) || !failure;
    const isCutShort = isStopped && (hasActed || (hasStarted && error.code !== 'NO_DISPLAY'));
    // A program that has not answered in time may still save what it was given.
    const isUnanswered = hasActed && failure?.code === 'TIMEOUT' && !isValueRefused;
    return {
      verdict: isCutShort || isUnanswered ? 'unsure' : 'failed',
      message: this.#placeOf(failure?.line) + (error.code === 'SCRIPT_FAILED' ? error.reason : error.message),
      endsRun: isStopped || failure.isFaultOfScript,
    };
  }

  async #runInTurn(row: Source['row'], context: Context): Promise<ToolResult> {
    const progress = this.#progress;
    progress.hasStarted = true;
    this.#sequence ??= new Sequence(context);
    const { value, failure } = await runScript({ code: this.#code, row }, context, {
      signal: context.signal,
      sequence: this.#sequence,
      remarks: progress.remarks,
      log: (text) => console.log(context.secrets.mask(text)),
      onStep: ({ effect, args }, _, outcome) => {
        if (effect === 'reads') return;
        progress.hasActed = true;
        progress.isValueRefused = args.action === 'set' && outcome instanceof DaError;
      },
    });
    progress.failure = failure;
    if (failure) throw new DaError(failure.code ?? 'SCRIPT_FAILED', failure.reason, failure.nextStep ?? '', failure);
    return { data: { message: typeof value === 'string' ? value : JSON.stringify(value) } };
  }
}
