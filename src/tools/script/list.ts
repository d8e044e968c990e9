import * as z from 'zod';
import { DaError } from '../../base/errors.ts';
import { duration } from '../arguments.ts';
import { defineTool, type Tool } from '../tool.ts';
import { displayScaleOf, recordingOf } from './recording/recording.ts';

export const MAX_SCRIPT_LENGTH = 1_000_000;
const DEFAULT_TIMEOUT_MS = 60_000;
/** Clients cut a longer result, and a script that is cut would still run. */
const MAX_RECORDING_BYTES = 30_000;

export const script = defineTool({
  name: 'da_script',
  description:
    'Run JavaScript, the body of an async function, to do a whole task in one call. Await each step; it waits for its target. ' +
    'Gives the return value and console.log lines. No files or network.\n' +
    'desktop (the front window): get(name, {kind, near, index, exact}), ref(ref), menu(...path), key(key), type(text), snapshot({brief, find}), ' +
    'window(title), launch(argv), waitForAny({name: locator}) → name, call(tool, args) → data, setDefaultTimeout(ms)\n' +
    'window: get, menu, key, type, snapshot, read(), waitFor({gone}), close()\n' +
    'element: click({button, count, modifiers}), set(value), toggle(on), select(), type(text or {secret}), value(), isVisible(), waitFor({gone})\n' +
    "const w = desktop.window('Orders');\n" +
    "for (const id of ['7', '8']) await w.get('Delete', {near: id}).click();\n" +
    "return desktop.waitForAny({ok: w.get('Saved'), bad: desktop.window('Error')});",
  effect: 'acts',
  schema: z.strictObject({
    code: z.string().max(MAX_SCRIPT_LENGTH),
    timeoutMs: duration.default(DEFAULT_TIMEOUT_MS),
  }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  run: async ({ code, timeoutMs }, context) =>
    (await import('./script-report.ts')).runAndReport(code, timeoutMs, context),
});

export const recording = defineTool({
  name: 'da_recording',
  description: 'Get a script that repeats your actions so far by name, for da_script or `da-mcp run FILE`.',
  effect: 'reads',
  schema: z.strictObject({ last: z.int().min(1).optional().describe('Only this many steps') }),
  async run({ last }, { call, client, desktop }) {
    const steps = recordingOf(client).last(last);
    const { writeScript } = await import('./recording/script-writer.ts');
    const text = writeScript(steps, steps.length > 0 ? displayScaleOf(await desktop.layout()) : undefined);
    const bytes = Buffer.byteLength(text);
    if (bytes <= MAX_RECORDING_BYTES || !call.isFromMcp) return { text };
    throw new DaError(
      'INPUT_TOO_LARGE',
      `the ${steps.length} steps make a script of ${bytes} bytes, and a result holds ${MAX_RECORDING_BYTES}`,
      'Ask for fewer with last. For all of a long job, start the server with --trace and use `da-mcp trace --script`.',
    );
  },
});

export const SCRIPT_TOOLS: readonly Tool[] = [script, recording];
