import { DaError } from '../base/errors.ts';
import type { Hook } from '../server/hook.ts';
import {
  givenArguments,
  isWorthRepeating,
  outcomeFlags,
  recordedResult,
  recordedTarget,
  recordingOf,
} from '../tools/script/recording/recording.ts';
import type { Call, Services } from '../tools/tool.ts';

/** Keeps each client's actions and waits for `da_recording`. */
export function recordingHooks({ settings }: Services): Hook[] {
  if (settings.disabledTools.includes('da_recording')) return [];
  const callsWithSteps = new WeakSet<Call>();
  const hook: Hook = {
    after(call, outcome) {
      const { checked, parent } = call;
      // To read all of a window, `da_read` may scroll it, and then scrolls back.
      if (parent?.name === 'da_read') return;
      if (parent && checked?.effect !== 'reads') callsWithSteps.add(parent);
      if (!checked || callsWithSteps.has(call)) return;
      const { name: tool } = checked.tool;
      const flags = outcomeFlags(tool, checked.args, outcome instanceof DaError ? outcome : undefined);
      if (!flags || !isWorthRepeating(tool, checked.args, checked.effect === 'reads')) return;
      recordingOf(call.client).add({
        tool,
        args: givenArguments(call.given, checked.args),
        targets: call.targets.map(recordedTarget),
        result: 'data' in outcome ? recordedResult(outcome.data) : undefined,
        ...flags,
      });
    },
  };
  return [hook];
}
