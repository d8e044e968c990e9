// Runs a script's file through a pipeline of its own, once for each row.
import * as z from 'zod';
import { assemble } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { DaError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { TOOLS } from '../tools/list.ts';
import { plainResult } from '../tools/script/plain-result.ts';
import type { Failure, Source } from '../tools/script/protocol.ts';
import { isStop, runScript } from '../tools/script/run-script.ts';
import { type Context, imagesOf, type Tool, type ToolResult } from '../tools/tool.ts';
import type { EncodedImage } from '../vision/encoding.ts';

const TOOL_NAME = 'run';

export interface Outcome {
  /** The return value, or what went wrong and where. */
  readonly message?: string;
  readonly isFailed: boolean;
  /** Further rows would fail the same way, or the person wants the work to end. */
  readonly endsRun?: boolean;
  /** The script was stopped from outside, so nobody knows whether its work took effect. */
  readonly isUnsure?: boolean;
}

export class ScriptRunner {
  readonly pipeline: Pipeline;
  readonly #file: string;
  readonly #code: string;
  #failure: Failure | undefined;
  #hasStarted = false;
  #hasActed = false;

  constructor(file: string, code: string, settings: Settings, readAsset: ReadAsset, log: Log) {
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
    this.pipeline = assemble(settings, readAsset, log, { tools: [...TOOLS, tool] });
  }

  async run(row?: Source['row']): Promise<Outcome> {
    this.#failure = undefined;
    this.#hasStarted = false;
    this.#hasActed = false;
    try {
      const { message, note } = plainResult(await this.pipeline.call(TOOL_NAME, { row }));
      if (note) console.error(note);
      return { isFailed: false, message: message ? String(message) : undefined };
    } catch (error) {
      if (!(error instanceof DaError)) throw error;
      return this.#failed(error);
    }
  }

  /** Undefined where there is no desktop, or screenshots are turned off. */
  async picture(): Promise<EncodedImage | undefined> {
    return this.pipeline.call('da_screenshot', {}).then(
      (result) => imagesOf(result)[0],
      () => undefined,
    );
  }

  #failed(error: DaError): Outcome {
    const failure = this.#failure;
    const place = failure?.line ? `${this.#file}:${failure.line}: ` : '';
    const isStopped = isStop(error) || !failure;
    return {
      isFailed: true,
      message: place + (error.code === 'SCRIPT_FAILED' ? error.reason : error.message),
      endsRun: isStopped || failure.isFaultOfScript,
      isUnsure: isStopped && (this.#hasActed || (this.#hasStarted && error.code !== 'NO_DISPLAY')),
    };
  }

  async #runInTurn(row: Source['row'], context: Context): Promise<ToolResult> {
    this.#hasStarted = true;
    const { value, failure } = await runScript({ code: this.#code, row }, context, {
      signal: context.signal,
      log: (text) => console.log(context.secrets.mask(text)),
      onStep: ({ effect }) => {
        this.#hasActed ||= effect !== 'reads';
      },
    });
    this.#failure = failure;
    if (failure) throw new DaError(failure.code ?? 'SCRIPT_FAILED', failure.reason, failure.nextStep ?? '', failure);
    return { data: { message: typeof value === 'string' ? value : JSON.stringify(value) } };
  }
}
