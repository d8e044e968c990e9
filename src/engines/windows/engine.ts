import type { Engine } from '../../desktop/engine.ts';
import { accessibilityOnDemand } from '../accessibility-on-demand.ts';
import { Access } from './access.ts';
import { createClipboard } from './clipboard.ts';
import { Handles, Win } from './constants.ts';
import { Input } from './input.ts';
import { WindowsKeyboard } from './keyboard.ts';
import { WindowsPerson } from './person.ts';
import { createPointer } from './pointer.ts';
import { WindowsPrograms } from './programs.ts';
import { createScreen } from './screen.ts';
import type { Win32 } from './win32.ts';
import { createWindows } from './windows.ts';

export function connectWindows(api: Win32): Engine {
  // Otherwise Windows scales every coordinate and picture, by a different amount on each monitor.
  if (!api.SetProcessDpiAwarenessContext(Handles.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2))
    api.SetProcessDpiAwareness(Win.PROCESS_PER_MONITOR_DPI_AWARE);
  const access = new Access(api);
  const input = new Input(api);
  const person = new WindowsPerson(api, input);
  const accessibility = accessibilityOnDemand(async () =>
    (await import('./accessibility/service.ts')).Service.start(api, access),
  );
  return {
    id: `windows ${access.session}`,
    screen: createScreen(api, access),
    pointer: createPointer(api, access, input),
    keyboard: new WindowsKeyboard(api, access, input),
    windows: createWindows(api, access, input),
    programs: new WindowsPrograms(api),
    clipboard: createClipboard(api, access),
    accessibility,
    person,
    checkPermissions() {
      access.checkInput(api.GetForegroundWindow());
      return `session ${access.session} is unlocked, and the window in front takes our input`;
    },
    isAlive: () => true,
    async close() {
      await Promise.all([person.close(), accessibility.close()]);
    },
  };
}
