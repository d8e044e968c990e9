import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { TIMES } from '../desktop/timing.ts';
import { Sequence } from './sequence.ts';
import { type Context, defineTool, imagesOf, type Step, type ToolResult, textOf, wantsBrief } from './tool.ts';

const NAME = 'da_batch';
const MAX_STEPS = 50;
/** Clients cut or refuse a result that is longer than this. */
const MAX_TEXT_LENGTH = 28_000;
const SHORT_RESULT_LENGTH = 300;

const schema = z.strictObject({
  steps: z
    .array(z.strictObject({ tool: z.string().max(100), args: z.record(z.string(), z.unknown()).optional() }))
    .min(1)
    .max(MAX_STEPS),
});

function planSteps({ steps }: z.output<typeof schema>, plan: Context['plan']): Step[] {
  return steps.map(({ tool, args }, index) => {
    try {
      if (tool.endsWith(NAME))
        throw new DaError('INVALID_ARGUMENT', 'a batch cannot hold a batch', 'List its steps here.');
      return plan(tool, args);
    } catch (error) {
      if (!(error instanceof DaError)) throw error;
      const cause = `no step ran, because of step ${index + 1} (${tool}): ${error.reason}`;
      throw new DaError(error.code, cause, error.nextStep);
    }
  });
}

/** Whether a brief report needs it: a look's answer, or an outcome that was not confirmed. A wait only has to end. */
function isNews({ tool, effect }: Step, result: ToolResult): boolean {
  if (!('data' in result) || result.data.note !== undefined) return true;
  return effect === 'reads'
    ? !tool.name.startsWith('da_wait_for_')
    : effect !== 'acts' || result.data.confirmed === false;
}

/** One line for each result. The long ones share the room that the short ones leave. */
function report(
  steps: readonly Step[],
  results: readonly ToolResult[],
  isBrief: boolean,
): { text: string; isCut: boolean } {
  const texts = results.map(textOf);
  const short = texts.filter(({ length }) => length <= SHORT_RESULT_LENGTH);
  const share = Math.floor((MAX_TEXT_LENGTH - short.join('').length) / Math.max(1, texts.length - short.length));
  const lines = texts.map((text, index) => {
    const shown = text.length > share ? `${text.slice(0, share)}… (cut; run it alone for all of it)` : text;
    return `${index + 1}. ${steps[index].tool.name}: ${shown}`;
  });
  const kept = isBrief
    ? [`${results.length} steps ran.`, ...lines.filter((_, index) => isNews(steps[index], results[index]))]
    : lines;
  return { text: kept.join('\n'), isCut: texts.some(({ length }) => length > share) };
}

function failure(error: DaError, steps: readonly Step[], results: readonly ToolResult[], isBrief: boolean): DaError {
  const done = results.length;
  const ran =
    done === 0 ? 'No step before it ran.' : `${isBrief ? '' : 'These ran:\n'}${report(steps, results, isBrief).text}`;
  const cause = `the batch stopped at step ${done + 1} of ${steps.length} (${steps[done].tool.name}): ${error.reason}`;
  const hasActed = error.hasActed || steps.slice(0, done).some(({ effect }) => effect !== 'reads');
  return new DaError(error.code, cause, `${error.nextStep} ${ran}`, { hasActed });
}

function outcome(steps: readonly Step[], results: readonly ToolResult[], isBrief: boolean): ToolResult {
  const { text, isCut } = report(steps, results, isBrief);
  if (!isCut && results.every((result) => 'data' in result))
    return {
      data: { steps: results.map(({ data }, index) => ({ tool: steps[index].tool.name, result: data })) },
      text,
    };
  return { text, images: results.flatMap(imagesOf) };
}

export const batch = defineTool({
  name: NAME,
  description:
    `Run up to ${MAX_STEPS} calls of other tools in one round trip. It checks all arguments first, ` +
    'never outruns a dialog, and stops at the first failure.',
  effect: 'acts',
  schema,
  durationMs: (args, plan) => planSteps(args, plan).reduce((sum, step) => sum + step.durationMs + TIMES.target, 0),
  async run(args, context) {
    const steps = planSteps(args, context.plan);
    const isBrief = wantsBrief(context.call);
    const sequence = new Sequence(context);
    const results: ToolResult[] = [];
    try {
      for (const step of steps) results.push(await sequence.run(step));
    } catch (error) {
      await sequence.abandon();
      // A desktop that has gone fails a step in many ways, and the steps that ran matter in each.
      context.desktop.lifetime();
      const cause: unknown = error instanceof DaError || !context.signal.aborted ? error : context.signal.reason;
      throw cause instanceof DaError ? failure(cause, steps, results, isBrief) : cause;
    }
    return outcome(steps, results, isBrief);
  },
});
