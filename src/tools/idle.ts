import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { describeRect } from '../base/geometry.ts';
import { resolveScope } from '../desktop/scope.ts';
import { ScreenWatch } from '../desktop/settling.ts';
import { TIMES } from '../desktop/timing.ts';
import { responseOf } from '../desktop/windows/responding.ts';
import { Stack } from '../desktop/windows/stack.ts';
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
  async run({ quietMs, timeoutMs, ...where }, context) {
    const { desktop, signal } = context;
    const began = performance.now();
    const remainingMs = (): number => Math.max(began + timeoutMs - performance.now(), quietMs);
    const watched = await resolveScope(desktop, where);
    let hasChanged = false;
    for (;;) {
      const watch = await ScreenWatch.begin(desktop, watched);
      const { changed, restless } = await watch.settle(
        { reactionMs: quietMs, quietMs, timeoutMs: remainingMs() },
        signal,
      );
      hasChanged ||= changed !== undefined;
      if (restless)
        throw new DaError(
          'TIMEOUT',
          `after ${timeoutMs} ms, ${describeRect(watch.layout.rectToShared(restless))} is still changing`,
          'If that is an animation, give a region without it, or use da_wait_for_text.',
        );
      // A program that is blocked is still, but not idle.
      const window =
        watched.window ?? (where.region ? undefined : (await Stack.of(desktop, { withPopups: false })).front);
      const response = await responseOf(context, window, Math.max(remainingMs(), TIMES.reaction));
      if (response === 'none')
        throw new DaError(
          'TIMEOUT',
          `after ${timeoutMs} ms, ${quote(window?.title ?? '')} does not respond`,
          'Wait longer.',
        );
      const waitedMs = Math.round(performance.now() - began);
      hasChanged ||= response === 'late' && (await watch.changes(0, signal));
      if (response === 'prompt' || waitedMs + quietMs > timeoutMs)
        return { data: { idle: true, changed: hasChanged, waitedMs } };
    }
  },
});
