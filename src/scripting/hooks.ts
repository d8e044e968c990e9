import type { Hook, HookServices } from '../server/hook.ts';

export function recordingHooks(_services: HookServices): Hook[] {
  return [];
}
