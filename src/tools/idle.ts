import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { describeRect } from '../base/geometry.ts';
import { resolveScope } from '../desktop/scope.ts';
import { ScreenWatch } from '../desktop/settling.ts';
import { duration, scope, wait } from './arguments.ts';
import { defineTool } from './tool.ts';

export const waitForIdle = defineTool({
  name: 'da_wait_for_idle',
  description: 'Wait until the screen has been still for quietMs.',
  effect: 'reads',
  schema: z.strictObject({
    ...scope,
    quietMs: duration.default(300),
    timeoutMs: wait.timeoutMs,
  }),
  durationMs: ({ timeoutMs, quietMs }) => Math.max(timeoutMs, quietMs),
  async run({ quietMs, timeoutMs, ...where }, { desktop, signal }) {
    const began = performance.now();
    const watch = await ScreenWatch.begin(desktop, await resolveScope(desktop, where));
    const { changed, restless } = await watch.settle(
      { reactionMs: quietMs, quietMs, timeoutMs: Math.max(timeoutMs, quietMs) },
      signal,
    );
    if (!restless)
      return { data: { idle: true, changed: changed !== undefined, waitedMs: Math.round(performance.now() - began) } };
    throw new DaError(
      'TIMEOUT',
      `after ${timeoutMs} ms, ${describeRect(watch.layout.rectToShared(restless))} is still changing`,
      'If that is an animation, give a region without it, or use da_wait_for_text.',
    );
  },
});
