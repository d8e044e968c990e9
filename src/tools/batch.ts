import * as z from 'zod';
import { pause } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import { PointerWatch } from '../desktop/input/interruption.ts';
import { type Patience, ScreenWatch } from '../desktop/settling.ts';
import { type Context, defineTool, imagesOf, type Step, type ToolResult, textOf } from './tool.ts';

const NAME = 'da_batch';
const MOST_STEPS = 50;
/** How long a step's target may take to appear after the step before. */
const SEEKING_MS = 3000;
const BETWEEN_STEPS: Patience = {
  reactionMs: 120,
  quietMs: 200,
  timeoutMs: 1500,
  animationMs: 500,
  followsInput: true,
};
/** Under what clients take in one result. */
const MOST_TEXT = 100_000;
const MOST_IMAGE_BYTES = 6 * 2 ** 20;

const schema = z.strictObject({
  steps: z
    .array(z.strictObject({ tool: z.string().max(100), args: z.record(z.string(), z.unknown()).optional() }))
    .min(1)
    .max(MOST_STEPS),
});

function planned({ steps }: z.output<typeof schema>, plan: Context['plan']): Step[] {
  return steps.map(({ tool, args }, index) => {
    try {
      if (tool === NAME) throw new DaError('INVALID_ARGUMENT', 'a batch cannot hold a batch', 'List its steps here.');
      return plan(tool, args);
    } catch (error) {
      if (!(error instanceof DaError)) throw error;
      throw new DaError(
        error.code,
        `no step ran, because of step ${index + 1} (${tool}): ${error.reason}`,
        error.nextStep,
      );
    }
  });
}

/** A step that was not found has done nothing, so it can be tried again. */
async function runSeeking(step: Step, signal: AbortSignal): Promise<ToolResult> {
  for (const end = performance.now() + SEEKING_MS; ; await pause(100, signal)) {
    try {
      return await step.run(signal);
    } catch (error) {
      const isMiss = error instanceof DaError && error.code === 'NOT_FOUND' && !error.hasActed;
      if (!isMiss || performance.now() >= end) throw error;
    }
  }
}

async function runStep(
  step: Step,
  previous: Step | undefined,
  person: PointerWatch,
  { desktop, signal }: Context,
): Promise<ToolResult> {
  const { tool, args } = step;
  const followsAction = previous !== undefined && previous.tool.effect !== 'reads';
  const seeks = previous !== undefined && (tool.seeks?.(args) ?? false);
  const looksOnce = tool.effect === 'reads' && !('timeoutMs' in args);
  // Input that outruns a dialog goes into the window before it.
  const couldOutrun = tool.effect === 'acts' && !previous?.tool.opensNothing?.(previous.args);
  if (seeks || (followsAction && (looksOnce || couldOutrun))) {
    const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
    await person.during(signal, (watched) => watch.settle(BETWEEN_STEPS, watched));
  }
  const run = (watched: AbortSignal): Promise<ToolResult> => (seeks ? runSeeking(step, watched) : step.run(watched));
  if (tool.effect !== 'acts') return person.during(signal, run);
  await person.check();
  const result = await run(signal);
  await person.accept();
  return result;
}

function report(steps: readonly Step[], results: readonly ToolResult[]): string {
  const share = Math.floor(MOST_TEXT / Math.max(1, results.filter((result) => textOf(result).length > 1000).length));
  const cut = (text: string): string =>
    text.length > share ? `${text.slice(0, share)}… (cut; run it alone for all of it)` : text;
  return results.map((result, index) => `${index + 1}. ${steps[index].tool.name}: ${cut(textOf(result))}`).join('\n');
}

function failure(error: DaError, steps: readonly Step[], results: readonly ToolResult[]): DaError {
  const done = results.length;
  const ran = done === 0 ? 'No step before it ran.' : `These ran:\n${report(steps, results)}`;
  const cause = `the batch stopped at step ${done + 1} of ${steps.length} (${steps[done].tool.name}): ${error.reason}`;
  return new DaError(error.code, cause, `${error.nextStep} ${ran}`, { hasActed: done > 0 || error.hasActed });
}

function outcome(steps: readonly Step[], results: readonly ToolResult[]): ToolResult {
  const text = report(steps, results);
  if (text.length < MOST_TEXT / 2 && results.every((result) => 'data' in result))
    return {
      data: { steps: results.map(({ data }, index) => ({ tool: steps[index].tool.name, result: data })) },
      text,
    };
  const all = results.flatMap(imagesOf);
  const images = all.filter(
    (_, index) => all.slice(index).reduce((bytes, { data }) => bytes + data.length, 0) <= MOST_IMAGE_BYTES,
  );
  const dropped = all.length - images.length;
  return {
    text: dropped > 0 ? `${text}\nThe first ${dropped} pictures are left out, as a client takes no more.` : text,
    images,
  };
}

export const batch = defineTool({
  name: NAME,
  description:
    `Run up to ${MOST_STEPS} calls of any other tools, waits included, in one round trip and with no other input between them. ` +
    'It checks all arguments first and stops at the first failure. It lets the screen settle between steps, and waits briefly for a text or a name to appear.',
  effect: 'acts',
  schema,
  durationMs: (args, plan) => planned(args, plan).reduce((sum, { durationMs }) => sum + durationMs + SEEKING_MS, 0),
  async run(args, context) {
    const { desktop, heldButtons, plan } = context;
    const steps = planned(args, plan);
    const [person, heldBefore] = [new PointerWatch(await desktop.engine()), heldButtons.all];
    const results: ToolResult[] = [];
    try {
      for (const [index, step] of steps.entries()) results.push(await runStep(step, steps[index - 1], person, context));
    } catch (error) {
      await heldButtons.releaseAll(heldButtons.all.filter((button) => !heldBefore.includes(button)));
      throw error instanceof DaError ? failure(error, steps, results) : error;
    }
    return outcome(steps, results);
  },
});
