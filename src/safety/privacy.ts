import type { Hook, HookServices } from '../server/hook.ts';

export function privacyHooks(_services: HookServices): Hook[] {
  return [];
}
