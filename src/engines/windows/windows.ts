import type { Windows } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { type Input, mouseEvent } from './input.ts';
import { pidOf } from './processes.ts';
import { boundsOf, frameOf, openPopups } from './surfaces.ts';
import type { Win32 } from './win32.ts';
import { WindowList } from './window-list.ts';

const SHOW_COMMANDS = { minimize: Win.SW_MINIMIZE, maximize: Win.SW_MAXIMIZE, restore: Win.SW_RESTORE };

export function createWindows(api: Win32, access: Access, input: Input): Windows {
  const list = new WindowList(api);
  return {
    list: async () => list.read(),
    popups: async () => openPopups(api).map(({ id, area }) => ({ pid: pidOf(api, id), area })),
    focused: async () => Number(api.GetForegroundWindow()) || undefined,
    caughtUp: (limitMs) => input.queue.drained(limitMs),
    async activate(id) {
      access.checkInput(id);
      if (api.IsIconic(id)) api.ShowWindowAsync(id, Win.SW_RESTORE);
      if (api.IsHungAppWindow(id)) return;
      // The foreground lock yields to the program that sent the last input, and to one that shares the input of the front one.
      input.send([mouseEvent(0)]);
      const front = api.GetForegroundWindow();
      const threads = [api.GetCurrentThreadId(), api.GetWindowThreadProcessId(front, null)] as const;
      const isShared = !api.IsHungAppWindow(front) && api.AttachThreadInput(...threads, 1);
      api.BringWindowToTop(id);
      api.SetForegroundWindow(id);
      if (isShared) api.AttachThreadInput(...threads, 0);
    },
    // These only post their requests, so a program that hangs cannot hold them up.
    async place(id, { x, y, width, height }) {
      access.checkInput(id);
      const bounds = boundsOf(api, id);
      const frame = frameOf(api, id);
      api.SetWindowPos(
        id,
        0,
        x + bounds.x - frame.x,
        y + bounds.y - frame.y,
        width + bounds.width - frame.width,
        height + bounds.height - frame.height,
        Win.SWP_NOZORDER | Win.SWP_NOACTIVATE | Win.SWP_ASYNCWINDOWPOS,
      );
    },
    async change(id, change) {
      access.checkInput(id);
      if (change === 'close') {
        // Behind a modal dialog the close button is dead, and the program does not expect the message.
        if (api.IsWindowEnabled(id)) api.PostMessageW(id, Win.WM_SYSCOMMAND, Win.SC_CLOSE, 0);
        return;
      }
      // A window that was minimized while maximized comes back maximized, so it needs restoring twice.
      if (change === 'restore' && api.IsIconic(id)) api.ShowWindowAsync(id, Win.SW_RESTORE);
      api.ShowWindowAsync(id, SHOW_COMMANDS[change]);
    },
  };
}
