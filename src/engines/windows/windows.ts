import type { Rect } from '../../base/geometry.ts';
import type { Windows } from '../../desktop/engine.ts';
import { type Access, ownerOf } from './access.ts';
import { Win } from './constants.ts';
import { mouseEvent, sendInput } from './input.ts';
import { programName } from './processes.ts';
import { fromWide, Struct } from './structs.ts';
import { outValue, type Win32 } from './win32.ts';

const SHELL_CLASSES = ['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd'];
const LONGEST_TEXT = 512;

interface Surface {
  readonly id: number;
  readonly role: 'window' | 'shell' | 'popup';
  readonly title: string;
  readonly area: Rect;
}

function textOf(read: (memory: Buffer, length: number) => void): string {
  const memory = Buffer.alloc(2 * LONGEST_TEXT);
  read(memory, LONGEST_TEXT);
  return fromWide(memory);
}

function surfaceOf(api: Win32, id: number): Surface | undefined {
  // Suspended apps and the windows of other virtual desktops count as visible, but are cloaked.
  if (!api.IsWindowVisible(id) || outValue((out) => api.DwmGetWindowAttribute(id, Win.DWMWA_CLOAKED, out, 4)))
    return undefined;
  const rect = new Struct('RECT');
  // The plain rectangle includes invisible borders.
  if (api.DwmGetWindowAttribute(id, Win.DWMWA_EXTENDED_FRAME_BOUNDS, rect.bytes, rect.bytes.length) !== 0)
    api.GetWindowRect(id, rect.bytes);
  const area = rect.rect('left');
  if (area.width <= 1 || area.height <= 1) return undefined;

  const title = textOf((memory, length) => api.InternalGetWindowText(id, memory, length));
  if (SHELL_CLASSES.includes(textOf((memory, length) => api.GetClassNameW(id, memory, length))))
    return { id, role: 'shell', title, area };
  const extra = api.GetWindowLongW(id, Win.GWL_EXSTYLE);
  const hasCaption = (api.GetWindowLongW(id, Win.GWL_STYLE) & Win.WS_CAPTION) === Win.WS_CAPTION;
  if (extra & Win.WS_EX_APPWINDOW || (!(extra & Win.WS_EX_TOOLWINDOW) && (hasCaption || title)))
    return { id, role: 'window', title, area };
  // Overlays that clicks pass through hide nothing.
  return extra & Win.WS_EX_TRANSPARENT ? undefined : { id, role: 'popup', title, area };
}

export function createWindows(api: Win32, access: Access): Windows {
  /** Topmost first. */
  const surfaces = (): Surface[] =>
    api.collect((callback) => api.EnumWindows(callback, 0)).flatMap((id) => surfaceOf(api, Number(id)) ?? []);
  return {
    async list() {
      const front = Number(api.GetForegroundWindow());
      return surfaces()
        .filter(({ role }) => role !== 'popup')
        .map(({ id, role, title, area }) => {
          const pid = ownerOf(api, id);
          return {
            id,
            pid,
            app: programName(api, pid),
            title,
            area,
            isVisible: !api.IsIconic(id),
            isFocused: id === front,
            isShell: role === 'shell',
          };
        });
    },
    async popups() {
      const all = surfaces();
      const firstWindow = all.findIndex(({ id, role }) => role === 'window' && !api.IsIconic(id));
      return all
        .slice(0, Math.max(0, firstWindow))
        .filter(({ role }) => role === 'popup')
        .map(({ id, area }) => ({ pid: ownerOf(api, id), area }));
    },
    async activate(id) {
      access.checkInput(id);
      if (api.IsIconic(id)) api.ShowWindowAsync(id, Win.SW_RESTORE);
      if (api.IsHungAppWindow(id)) return;
      // The foreground lock yields to the program that sent the last input, and to one that shares the input of the front one.
      sendInput(api, [mouseEvent(0)]);
      const front = api.GetForegroundWindow();
      const threads = [api.GetCurrentThreadId(), api.GetWindowThreadProcessId(front, null)] as const;
      const isShared = !api.IsHungAppWindow(front) && api.AttachThreadInput(...threads, 1);
      api.BringWindowToTop(id);
      api.SetForegroundWindow(id);
      if (isShared) api.AttachThreadInput(...threads, 0);
    },
  };
}
