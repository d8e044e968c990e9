// The top-level windows that show, each as a program's window, a part of the shell or a popup.
import type { Rect } from '../../base/geometry.ts';
import { Win } from './constants.ts';
import { Struct, textOf } from './structs.ts';
import { outValue, type Win32 } from './win32.ts';

const SHELL_CLASSES = ['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd'];

interface Surface {
  readonly id: number;
  readonly role: 'window' | 'shell' | 'popup';
  readonly title: string;
  readonly area: Rect;
}

/** With the invisible borders that a top-level window has. */
export function boundsOf(api: Win32, id: number): Rect {
  const rect = new Struct('RECT');
  api.GetWindowRect(id, rect.bytes);
  return rect.rect('left');
}

export function frameOf(api: Win32, id: number): Rect {
  const rect = new Struct('RECT');
  const failure = api.DwmGetWindowAttribute(id, Win.DWMWA_EXTENDED_FRAME_BOUNDS, rect.bytes, rect.bytes.length);
  return failure ? boundsOf(api, id) : rect.rect('left');
}

function surfaceOf(api: Win32, id: number): Surface | undefined {
  // Suspended apps and the windows of other virtual desktops count as visible, but are cloaked.
  if (!api.IsWindowVisible(id) || outValue((out) => api.DwmGetWindowAttribute(id, Win.DWMWA_CLOAKED, out, 4)))
    return undefined;
  const area = frameOf(api, id);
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

/** Topmost first. */
export const surfacesOf = (api: Win32): Surface[] =>
  api.collect((callback) => api.EnumWindows(callback, 0)).flatMap((id) => surfaceOf(api, Number(id)) ?? []);

/** Those that lie above all windows. */
export function openPopups(api: Win32): Surface[] {
  const all = surfacesOf(api);
  const firstWindow = all.findIndex(({ id, role }) => role === 'window' && !api.IsIconic(id));
  return all.slice(0, Math.max(0, firstWindow)).filter(({ role }) => role === 'popup');
}
