import type { Hook, HookServices } from './hook.ts';

export function monitoringHooks(_services: HookServices): Hook[] {
  return [];
}
