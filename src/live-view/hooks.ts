import type { Hook, HookServices } from '../server/hook.ts';

export function liveViewHooks(_services: HookServices): Hook[] {
  return [];
}
