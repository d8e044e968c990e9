// Describes the programs' windows: whose they are, and which of them block which.
import type { WindowInfo } from '../../desktop/engine.ts';
import { Win } from './constants.ts';
import { pidOf, programName } from './processes.ts';
import { CORE_WINDOW_CLASS, type Surface, surfacesOf } from './surfaces.ts';
import type { Win32 } from './win32.ts';

/** ApplicationFrameHost draws the frames of all UWP apps. The app itself owns the CoreWindow inside. */
function appPidOf(api: Win32, { id, className, title }: Surface): number {
  if (className !== 'ApplicationFrameWindow') return pidOf(api, id);
  // While an app is minimised or starting, its CoreWindow is a top-level window with the same title.
  const core = api.FindWindowExW(id, 0, CORE_WINDOW_CLASS, null) || api.FindWindowExW(0, 0, CORE_WINDOW_CLASS, title);
  return pidOf(api, core || id);
}

/** Windows has no modal style. A program disables a dialog's owner, or for a dialog without one all its other windows. */
function modalIds(api: Win32, windows: readonly WindowInfo[]): Set<number> {
  const disabled = new Map(windows.filter(({ id }) => !api.IsWindowEnabled(id)).map((window) => [window.id, window]));
  const modal = new Set<number>();
  if (disabled.size === 0) return modal;
  for (const window of windows.filter(({ id }) => !disabled.has(id))) {
    if (window.ownerId === undefined) {
      const others = windows.filter((other) => other !== window && other.pid === window.pid);
      if (others.length > 0 && others.every(({ id }) => disabled.has(id))) modal.add(window.id);
    }
    // A dialog that has opened another is disabled itself, and still blocks its own owner.
    let dialog: WindowInfo | undefined = window;
    while (dialog && disabled.has(dialog.ownerId ?? 0) && !modal.has(dialog.id)) {
      modal.add(dialog.id);
      dialog = disabled.get(dialog.ownerId ?? 0);
    }
  }
  return modal;
}

export class WindowList {
  readonly #api: Win32;
  /** The programs' names in the last list, by window and pid. Asking for one opens its process. */
  #names = new Map<string, string>();

  constructor(api: Win32) {
    this.#api = api;
  }

  /** Topmost first. */
  read(): WindowInfo[] {
    const api = this.#api;
    const foreground = Number(api.GetForegroundWindow());
    const surfaces = surfacesOf(api).filter(({ role }) => role !== 'popup');
    const listed = new Set(surfaces.map(({ id }) => id));
    const names = new Map<string, string>();
    const windows = surfaces.map((surface): WindowInfo => {
      const { id, role, title, area, isClickThrough } = surface;
      const pid = appPidOf(api, surface);
      const app = this.#names.get(`${id} ${pid}`) ?? programName(api, pid);
      names.set(`${id} ${pid}`, app);
      // Some toolkits give every window a hidden owner.
      const ownerId = Number(api.GetWindow(id, Win.GW_OWNER));
      return {
        id,
        pid,
        app,
        title,
        area,
        isVisible: !api.IsIconic(id),
        isFocused: id === foreground,
        isMaximized: api.IsZoomed(id) !== 0,
        isShell: role === 'shell',
        ...(listed.has(ownerId) && { ownerId }),
        ...(isClickThrough && { isClickThrough }),
      };
    });
    this.#names = names;
    const modal = modalIds(api, windows);
    return windows.map((window) => (modal.has(window.id) ? { ...window, isModal: true } : window));
  }
}
