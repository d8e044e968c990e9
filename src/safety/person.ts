import type { Hook, HookServices } from '../server/hook.ts';

export function personHooks(_services: HookServices): Hook[] {
  return [];
}
