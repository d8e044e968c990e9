import { DaError } from '../base/errors.ts';
import type { Hook, HookServices } from '../server/hook.ts';
import {
  givenArguments,
  isWorthRepeating,
  recordedResult,
  recordedTarget,
  recordingOf,
} from '../tools/script/recording/recording.ts';
import type { Call } from '../tools/tool.ts';

/** Keeps each client's actions and waits for `da_recording`. */
export function recordingHooks({ settings }: HookServices): Hook[] {
  if (settings.disabledTools.includes('da_recording')) return [];
  const callsWithSteps = new WeakSet<Call>();
  const hook: Hook = {
    after(call, outcome) {
      const { checked, parent } = call;
      if (parent && checked?.effect !== 'reads') callsWithSteps.add(parent);
      const isFailed = outcome instanceof DaError;
      if (!checked || (isFailed && !outcome.hasActed) || callsWithSteps.has(call)) return;
      if (!isWorthRepeating(checked.tool.name, checked.args, checked.effect === 'reads')) return;
      recordingOf(call.client).add({
        tool: checked.tool.name,
        args: givenArguments(call.given, checked.args),
        targets: call.targets.map(recordedTarget),
        result: 'data' in outcome ? recordedResult(outcome.data) : undefined,
        isPartial: isFailed,
      });
    },
  };
  return [hook];
}
