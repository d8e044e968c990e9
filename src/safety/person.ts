import type { Hook } from '../server/hook.ts';
import type { Services } from '../tools/tool.ts';
import { noticeHook } from './person/notice-hook.ts';
import { quietHook } from './person/quiet-hook.ts';
import { stopHook } from './person/stop-hook.ts';

/** The rules by which the person at the desktop comes before the agent. */
export function personHooks(services: Services): Hook[] {
  // The stop is looked for after the wait for quiet, and a call that either refuses shows no notice.
  return [quietHook(services), stopHook(services), noticeHook(services)];
}
