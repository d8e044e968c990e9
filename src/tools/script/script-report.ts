// What `da_script` tells of a script: its value and log, or where it failed, what it had done and what is on screen.
import { DaError } from '../../base/errors.ts';
import type { EncodedImage } from '../../vision/encoding.ts';
import { type Context, imagesOf, type Step, type ToolResult, textOf } from '../tool.ts';
import { describeStep } from './describe-step.ts';
import type { Failure } from './protocol.ts';
import { runScript } from './run-script.ts';

const MAX_VALUE_BYTES = 18_000;
const MAX_LOG_BYTES = 8000;
const MAX_REASON_BYTES = 3000;
const MAX_SCREEN_BYTES = 5000;
const MAX_SOURCE_LINE_LENGTH = 160;
const MAX_ACTIONS_LISTED = 15;
const MAX_IMAGES = 3;
const MAX_LOG_LINES = 1000;

function cut(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return read < text.length ? `${text.slice(0, read)}… (${text.length - read} more characters are cut)` : text;
}

class ScriptReport {
  readonly #code: string;
  readonly #context: Context;
  #log: string[] = [];
  #logBytes = 0;
  #droppedLines = 0;
  #latestActions: string[] = [];
  #actionCount = 0;
  #images: EncodedImage[] = [];

  constructor(code: string, context: Context) {
    this.#code = code;
    this.#context = context;
  }

  /** The last lines are kept, since they tell how far the script got. */
  addLog(text: string): void {
    const line = cut(text, MAX_LOG_BYTES);
    this.#log.push(line);
    this.#logBytes += Buffer.byteLength(line) + 1;
    const isFull = (): boolean => this.#logBytes > MAX_LOG_BYTES || this.#log.length > MAX_LOG_LINES;
    for (; isFull() && this.#log.length > 1; this.#droppedLines++)
      this.#logBytes -= Buffer.byteLength(this.#log.shift() ?? '') + 1;
  }

  addStep({ tool, args, effect }: Step, line: number | undefined, outcome: ToolResult | DaError): void {
    const isPartial = outcome instanceof DaError;
    if (!isPartial) this.#images = [...this.#images, ...imagesOf(outcome)].slice(-MAX_IMAGES);
    if (effect === 'reads') return;
    this.#actionCount++;
    const defaults = tool.schema.shape;
    const given = Object.entries(args).filter(([name, value]) => defaults[name].safeParse(undefined).data !== value);
    const action = `line ${line ?? '?'}: ${describeStep(tool.name, Object.fromEntries(given))}`;
    this.#latestActions = [...this.#latestActions, isPartial ? `${action} (failed part way)` : action].slice(
      -MAX_ACTIONS_LISTED,
    );
  }

  success(value: unknown): ToolResult {
    const shown = typeof value === 'string' ? value : JSON.stringify(value);
    const ending =
      shown === undefined ? `Done, with ${this.#actionCount} actions.` : `Returned: ${cut(shown, MAX_VALUE_BYTES)}`;
    const text = [...this.#logLines(), ending].join('\n');
    if (this.#images.length > 0 || Buffer.byteLength(shown ?? '') > MAX_VALUE_BYTES)
      return { text, images: this.#images };
    return {
      data: { ...(value !== undefined && { value }), logs: this.#logLines(), actions: this.#actionCount },
      text,
    };
  }

  async failure({ code, reason, nextStep, line, isFaultOfScript }: Failure): Promise<DaError> {
    const source = line && this.#code.split('\n')[line - 1].trim().slice(0, MAX_SOURCE_LINE_LENGTH);
    const log = this.#logLines();
    const isUnparsed = isFaultOfScript && reason.startsWith('SyntaxError');
    const report = [
      cut(nextStep ?? (isFaultOfScript ? 'Correct the script.' : 'Do not repeat what was done.'), MAX_REASON_BYTES),
      ...(source ? [`Line ${line}: ${source}`] : []),
      ...this.#actionLines(),
      ...(log.length > 0 ? ['Logged:', ...log] : []),
      ...(isUnparsed ? [] : await this.#screenLines()),
    ];
    return new DaError(
      code ?? (isUnparsed ? 'INVALID_ARGUMENT' : 'SCRIPT_FAILED'),
      `the script stopped${line ? ` at line ${line}` : ''}: ${cut(reason, MAX_REASON_BYTES)}`,
      report.join('\n'),
      { hasActed: this.#actionCount > 0 },
    );
  }

  #logLines(): string[] {
    return this.#droppedLines > 0 ? [`(${this.#droppedLines} earlier lines are cut)`, ...this.#log] : this.#log;
  }

  #actionLines(): string[] {
    if (this.#actionCount === 0) return ['No action was done.'];
    const isCut = this.#actionCount > MAX_ACTIONS_LISTED;
    return [isCut ? `${this.#actionCount} actions were done, lastly:` : 'Done before that:', ...this.#latestActions];
  }

  async #screenLines(): Promise<string[]> {
    const { call, plan, signal } = this.#context;
    const isObserved = call.checked?.args.observe !== undefined && this.#actionCount > 0;
    if (signal.aborted || isObserved) return [];
    try {
      return ['On screen:', cut(textOf(await plan('da_snapshot', {}).run(signal)), MAX_SCREEN_BYTES)];
    } catch {
      // Snapshots are turned off, or there is no desktop. The script's own error matters more.
      return [];
    }
  }
}

export async function runAndReport(code: string, timeoutMs: number, context: Context): Promise<ToolResult> {
  const report = new ScriptReport(code, context);
  const deadline = new AbortController();
  const overdue = new DaError('TIMEOUT', `it had not ended after ${timeoutMs} ms`, 'Raise timeoutMs, or do less.');
  const timer = setTimeout(() => deadline.abort(overdue), timeoutMs);
  const { value, failure } = await runScript({ code }, context, {
    signal: AbortSignal.any([context.signal, deadline.signal]),
    log: (text) => report.addLog(text),
    onStep: (...step) => report.addStep(...step),
  }).finally(() => clearTimeout(timer));
  if (failure) throw await report.failure(failure);
  return report.success(value);
}
