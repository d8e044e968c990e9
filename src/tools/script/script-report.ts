// What `da_script` tells of a script: its value and log, or where it failed, what it had done and what is on screen.
import { DaError } from '../../base/errors.ts';
import type { EncodedImage } from '../../vision/encoding.ts';
import { Sequence } from '../sequence.ts';
import { type Context, imagesOf, type Step, type ToolResult, textOf, wantsBrief } from '../tool.ts';
import { describeStep } from './describe-step.ts';
import type { Failure } from './protocol.ts';
import { Remarks } from './remarks.ts';
import { runScript } from './run-script.ts';

const MAX_VALUE_BYTES = 18_000;
const MAX_LOG_BYTES = 8000;
const MAX_REASON_BYTES = 3000;
const MAX_SCREEN_BYTES = 5000;
const MAX_SOURCE_LINE_LENGTH = 160;
const MAX_ACTIONS_LISTED = 15;
const MAX_ACTIONS_IN_BRIEF = 2;
const MAX_IMAGES = 3;
const MAX_LOG_LINES = 1000;

function cut(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return read < text.length ? `${text.slice(0, read)}… (${text.length - read} more characters are cut)` : text;
}

class ScriptReport {
  readonly remarks = new Remarks();
  readonly #code: string;
  readonly #context: Context;
  #log: string[] = [];
  #logBytes = 0;
  #droppedLines = 0;
  #latestActions: string[] = [];
  #actionCount = 0;
  readonly #unconfirmed = new Set<string>();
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
    if ('data' in outcome && outcome.data.confirmed === false)
      this.#unconfirmed.add(`${tool.name} in line ${line ?? '?'}`);
    this.#latestActions = [...this.#latestActions, isPartial ? `${action} (failed part way)` : action].slice(
      -(wantsBrief(this.#context.call) ? MAX_ACTIONS_IN_BRIEF : MAX_ACTIONS_LISTED),
    );
  }

  success(value: unknown): ToolResult {
    const shown = typeof value === 'string' ? value : JSON.stringify(value);
    const ending =
      shown === undefined
        ? `Done, with ${this.#actionCount} action${this.#actionCount === 1 ? '' : 's'}.`
        : `Returned: ${cut(shown, MAX_VALUE_BYTES)}`;
    const note = this.#remarkLines().join(' ');
    const text = [...this.#logLines(), ...this.#remarkLines(), ending].join('\n');
    if (this.#images.length > 0 || Buffer.byteLength(shown ?? '') > MAX_VALUE_BYTES)
      return { text, images: this.#images };
    return {
      data: {
        ...(value !== undefined && { value }),
        logs: this.#logLines(),
        actions: this.#actionCount,
        ...(note && { note }),
      },
      text,
    };
  }

  async failure({ code, reason, nextStep, line, isFaultOfScript }: Failure): Promise<DaError> {
    const source = line && this.#code.split('\n')[line - 1].trim().slice(0, MAX_SOURCE_LINE_LENGTH);
    const log = this.#logLines();
    const isUnparsed = isFaultOfScript && reason.startsWith('SyntaxError');
    const report = [
      cut(nextStep ?? (isFaultOfScript ? 'Correct the script.' : 'Do not repeat what was done.'), MAX_REASON_BYTES),
      ...(source && (isFaultOfScript || !wantsBrief(this.#context.call)) ? [`Line ${line}: ${source}`] : []),
      ...this.#actionLines(),
      ...this.#remarkLines(),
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

  #remarkLines(): string[] {
    const lines = [...this.#unconfirmed].slice(0, MAX_ACTIONS_LISTED);
    const remarks = this.remarks.describe((line) => `Line ${line ?? '?'}: `);
    return [...(lines.length > 0 ? [`Sent, but not read back: ${lines.join(', ')}.`] : []), ...remarks];
  }

  #actionLines(): string[] {
    if (this.#actionCount === 0) return ['No action was done.'];
    const isCut = this.#actionCount > this.#latestActions.length;
    return [isCut ? `${this.#actionCount} actions were done, lastly:` : 'Done before that:', ...this.#latestActions];
  }

  async #screenLines(): Promise<string[]> {
    const { call, plan, signal } = this.#context;
    const isObserved = wantsBrief(call) || (call.checked?.args.observe === 'changes' && this.#actionCount > 0);
    if (signal.aborted || isObserved) return [];
    try {
      return ['On screen:', cut(textOf(await plan('da_snapshot', { brief: true }).run(signal)), MAX_SCREEN_BYTES)];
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
    sequence: new Sequence(context),
    remarks: report.remarks,
    log: (text) => report.addLog(text),
    onStep: (...step) => report.addStep(...step),
  }).finally(() => clearTimeout(timer));
  if (failure) throw await report.failure(failure);
  return report.success(value);
}
