// The top-level windows that show, each as a program's window, a part of the shell or a popup.
import { centerOf, type Point, type Rect } from '../../base/geometry.ts';
import { Win } from './constants.ts';
import { packedPoint, Struct, textOf } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

const SHELL_CLASSES = ['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd'];
/** Menus and lists. Some have a title, such as XAML's "PopupHost", which is translated. */
const POPUP_CLASSES = [
  '#32768',
  'ComboLBox',
  'tooltips_class32',
  'Xaml_WindowedPopupClass',
  'Microsoft.UI.Content.PopupWindowSiteBridge',
  'MozillaDropShadowWindowClass',
];
const SHADOW_CLASSES = ['SysShadow', 'MSO_BORDEREFFECT_WINDOW_CLASS', 'VisualStudioGlowWindow'];
export const CORE_WINDOW_CLASS = 'Windows.UI.Core.CoreWindow';
/** Start, Search, Task View, notifications and at times the taskbar lie in bands above the desktop, which EnumWindows skips. */
const UPPER_BAND_CLASSES = [
  CORE_WINDOW_CLASS,
  'XamlExplorerHostIslandWindow',
  'TopLevelWindowForOverflowXamlIsland',
  'ControlCenterWindow',
  'Shell_TrayWnd',
];
/** Windows come and go during a search, which could otherwise lead in a circle. */
const MAX_WINDOWS_OF_CLASS = 1000;

export interface Surface {
  readonly id: number;
  readonly role: 'window' | 'shell' | 'popup';
  readonly className: string;
  readonly title: string;
  readonly area: Rect;
  readonly isClickThrough: boolean;
}

export const classOf = (api: Win32, id: Handle): string =>
  textOf((memory, length) => api.GetClassNameW(id, memory, length));

/** The top-level windows of a class, or the direct children of `parent` that have it. */
export function windowsOfClass(api: Win32, className: string, parent = 0): number[] {
  const found: number[] = [];
  while (found.length < MAX_WINDOWS_OF_CLASS) {
    const next = Number(api.FindWindowExW(parent, found.at(-1) ?? 0, className, null));
    if (!next) break;
    found.push(next);
  }
  return found;
}

/** A window's rectangle, with the invisible borders that a top-level window has. */
export function boundsOf(api: Win32, id: number): Rect {
  const rect = new Struct('RECT');
  api.GetWindowRect(id, rect.bytes);
  return rect.rect('left');
}

/** A window's rectangle as it shows. */
export function frameOf(api: Win32, id: number): Rect {
  const rect = new Struct('RECT');
  const failure = api.DwmGetWindowAttribute(id, Win.DWMWA_EXTENDED_FRAME_BOUNDS, rect.bytes, rect.bytes.length);
  return failure ? boundsOf(api, id) : rect.rect('left');
}

function isShown(api: Win32, id: number): boolean {
  // Suspended apps and the windows of other virtual desktops count as visible, but are cloaked.
  return api.IsWindowVisible(id) !== 0 && !outValue((out) => api.DwmGetWindowAttribute(id, Win.DWMWA_CLOAKED, out, 4));
}

function hasZeroAlpha(api: Win32, id: number): boolean {
  const alpha = Buffer.alloc(1);
  const flags = Number(outValue((out) => api.GetLayeredWindowAttributes(id, null, alpha, out)));
  return (flags & Win.LWA_ALPHA) !== 0 && alpha[0] === 0;
}

function samplePoints(area: Rect): Point[] {
  const { x, y } = centerOf(area);
  const steps = [-0.4, 0, 0.4];
  return steps.flatMap((dx) => steps.map((dy) => ({ x: x + dx * area.width, y: y + dy * area.height })));
}

/** Whether hit tests all over a window reach something below it. Only they tell of pixels that it leaves clear. */
function isClear(api: Win32, id: number, area: Rect, above: readonly Surface[]): boolean {
  let hasPassed = false;
  for (const point of samplePoints(area)) {
    const hit = Number(api.GetAncestor(api.WindowFromPoint(packedPoint(point)), Win.GA_ROOT));
    if (hit === id) return false;
    hasPassed ||= hit !== 0 && !above.some((surface) => surface.id === hit);
  }
  return hasPassed;
}

function surfaceOf(api: Win32, id: number, foreground: number, above: readonly Surface[]): Surface | undefined {
  if (!isShown(api, id)) return undefined;
  const area = frameOf(api, id);
  const className = classOf(api, id);
  if (area.width <= 1 || area.height <= 1 || SHADOW_CLASSES.includes(className)) return undefined;

  const title = textOf((memory, length) => api.InternalGetWindowText(id, memory, length));
  const plain = { id, className, title, area, isClickThrough: false };
  if (SHELL_CLASSES.includes(className)) return { ...plain, role: 'shell' };
  const extra = api.GetWindowLongW(id, Win.GWL_EXSTYLE);
  const hasCaption = (api.GetWindowLongW(id, Win.GWL_STYLE) & Win.WS_CAPTION) === Win.WS_CAPTION;
  const isLayered = (extra & Win.WS_EX_LAYERED) !== 0;
  const isInUpperBand = UPPER_BAND_CLASSES.includes(className);
  // Hit tests skip a disabled window too, so they say nothing of one.
  const mayBeClear = (isInUpperBand || (isLayered && !hasCaption)) && id !== foreground && api.IsWindowEnabled(id);
  const isClickThrough =
    (isLayered && ((extra & Win.WS_EX_TRANSPARENT) !== 0 || hasZeroAlpha(api, id))) ||
    (Boolean(mayBeClear) && isClear(api, id, area, above));

  const isHelper = (extra & (Win.WS_EX_TOOLWINDOW | Win.WS_EX_NOACTIVATE)) !== 0;
  const isWindow =
    !POPUP_CLASSES.includes(className) &&
    (hasCaption || extra & Win.WS_EX_APPWINDOW || (title && (!isHelper || isInUpperBand || id === foreground)));
  if (isClickThrough) return isWindow && !isInUpperBand ? { ...plain, role: 'window', isClickThrough } : undefined;
  return { ...plain, role: isWindow ? 'window' : 'popup' };
}

/** Topmost first. */
export function surfacesOf(api: Win32): Surface[] {
  const foreground = Number(api.GetForegroundWindow());
  const enumerated = api.collect((callback) => api.EnumWindows(callback, 0)).map(Number);
  const known = new Set([0, Number(api.GetDesktopWindow()), ...enumerated]);
  const upper = new Set([foreground, ...UPPER_BAND_CLASSES.flatMap((name) => windowsOfClass(api, name))]);
  const surfaces: Surface[] = [];
  for (const id of [...[...upper].filter((each) => !known.has(each)), ...enumerated]) {
    const surface = surfaceOf(api, id, foreground, surfaces);
    if (surface) surfaces.push(surface);
  }
  return surfaces;
}

/**
 * The popups that lie above the window in front, or above all windows. One that is always on top may lie above them in
 * turn, and must not hide them.
 */
export function openPopups(api: Win32): Surface[] {
  const all = surfacesOf(api);
  const foreground = Number(api.GetForegroundWindow());
  const isOpenWindow = ({ id, role, isClickThrough }: Surface): boolean =>
    role === 'window' && !isClickThrough && !api.IsIconic(id);
  const end = Math.max(
    all.findIndex(isOpenWindow),
    all.findIndex((surface) => surface.id === foreground && isOpenWindow(surface)),
  );
  return all.slice(0, end < 0 ? all.length : end).filter(({ role }) => role === 'popup');
}
