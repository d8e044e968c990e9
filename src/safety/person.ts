import type { Hook, HookServices } from '../server/hook.ts';
import { stopHook } from './person/stop-hook.ts';

/** The rules by which the person at the desktop comes before the agent. */
export function personHooks(services: HookServices): Hook[] {
  return [stopHook(services)];
}
