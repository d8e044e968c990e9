import * as z from 'zod';
import { DaError, quote } from '../../base/errors.ts';
import { TIMES } from '../../desktop/timing.ts';
import { waitUntil } from '../../desktop/waiting.ts';
import type { Matches, Selection, Webview } from '../../desktop/webview.ts';
import { shortText, wait } from '../arguments.ts';
import { type } from '../keyboard.ts';
import type { Context } from '../tool.ts';
import { pageTool } from './define.ts';

const selection = {
  selector: shortText.describe('CSS'),
  index: z.int().min(0).optional().describe('Which of several matches, from 0'),
};

/** A step of a batch or a script follows an action, so its element may be yet to appear. */
async function awaitElement({ desktop, call, signal }: Context, { selector, index }: Selection): Promise<Webview> {
  const webview = await desktop.need('webview');
  const shows = async (): Promise<true | undefined> =>
    (await webview.query({ selector, index })).visibleCount > 0 || undefined;
  if (call.parent) await waitUntil({ timeoutMs: TIMES.target, intervalMs: 25, signal }, shows);
  return webview;
}

export const tauriClick = pageTool({
  name: 'da_tauri_click',
  description: "Scroll to an element of the app's page and click it.",
  effect: 'acts',
  schema: z.strictObject(selection),
  async run(args, context) {
    const { index, tag, text } = await (await awaitElement(context, args)).click(args, context.signal);
    return { data: { clicked: tag, index, text } };
  },
});

const typing = ({ text, secret }: { text?: string; secret?: string }): z.output<typeof type.schema> =>
  type.schema.parse({ text, secret });

export const tauriType = pageTool({
  name: 'da_tauri_type',
  description: "Type text at the end of a field of the app's page. A newline presses Enter.",
  effect: 'acts',
  schema: z.strictObject({
    ...selection,
    ...type.schema.pick({ text: true, secret: true }).shape,
    clear: z.boolean().default(false).describe('Empty the field first'),
  }),
  // Text that cannot be typed must not cost the field its content.
  check: (args, services) => type.check?.(typing(args), services),
  durationMs: (args, plan) => type.durationMs?.(typing(args), plan) ?? 0,
  async run(args, context) {
    const { selector, index, clear } = args;
    await (await awaitElement(context, args)).edit({ selector, index }, clear, context.signal);
    return type.run(typing(args), context);
  },
});

export const tauriRead = pageTool({
  name: 'da_tauri_read',
  description: "Read the text, value and states of elements of the app's page. A password is never read.",
  effect: 'reads',
  schema: z.strictObject({ ...selection, attribute: shortText.optional().describe('Also read this attribute') }),
  async run(args, { desktop }) {
    const { count, matches } = await (await desktop.need('webview')).query(args);
    if (count === 0)
      throw new DaError('NOT_FOUND', `nothing matches ${quote(args.selector)}`, 'Wait for it with da_tauri_wait.');
    const cut = count > matches.length && {
      note: `Cut to the first ${matches.length}. Narrow the selector, or give index.`,
    };
    return { data: { count, matches, ...cut } };
  },
});

const CONDITIONS = {
  visible: ({ visibleCount }: Matches) => visibleCount > 0,
  hidden: ({ visibleCount }: Matches) => visibleCount === 0,
  present: ({ count }: Matches) => count > 0,
  absent: ({ count }: Matches) => count === 0,
};

export const tauriWait = pageTool({
  name: 'da_tauri_wait',
  description: "Wait until an element of the app's page shows, is hidden, exists or is gone.",
  effect: 'reads',
  schema: z.strictObject({
    ...selection,
    state: z.enum(['visible', 'hidden', 'present', 'absent']).default('visible'),
    text: shortText.optional().describe('Count only elements that hold this text, in any case'),
    timeoutMs: wait.timeoutMs,
  }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run({ state, timeoutMs, ...query }, { desktop, signal }) {
    const webview = await desktop.need('webview');
    let last: Matches | undefined;
    const found = await waitUntil({ timeoutMs, intervalMs: 25, signal }, async () => {
      last = await webview.query(query);
      return CONDITIONS[state](last) ? last : undefined;
    });
    if (found) return { data: { state, count: found.count, visibleCount: found.visibleCount } };
    throw new DaError(
      'TIMEOUT',
      `after ${timeoutMs} ms, ${quote(query.selector)} is not ${state}: ${last?.count} match, and ${last?.visibleCount} show`,
      'Check the selector with da_tauri_read, or wait longer.',
    );
  },
});
