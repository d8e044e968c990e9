import { desktopNotesHook } from './desktop-notes.ts';
import type { Hook, HookServices } from './hook.ts';

export function monitoringHooks(services: HookServices): Hook[] {
  return services.settings.headless ? [desktopNotesHook(services)] : [];
}
