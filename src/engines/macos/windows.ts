import { DaError } from '../../base/errors.ts';
import { type Rect, sameRect } from '../../base/geometry.ts';
import type { WindowChange, Windows } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Arrangement } from './arrangement.ts';
import { Mac } from './constants.ts';
import { Element, FRAME, frameOf, windowsOf } from './element.ts';
import type { Frameworks } from './frameworks.ts';
import { Pool } from './objects.ts';
import { isWindowLevel, shownSurfaces, unshownSurfaces } from './surfaces.ts';
import { WindowList } from './window-list.ts';

async function frameNow(window: Element): Promise<Rect | undefined> {
  const values = await window.getAll(FRAME);
  return values && frameOf(values);
}

async function reveal(window: Element, app: Element): Promise<void> {
  if ((await app.get('AXHidden')).number()) await app.set('AXHidden', false);
  if ((await window.get('AXMinimized')).number()) await window.set('AXMinimized', false);
}

export function createWindows(api: Frameworks, access: Access): Windows {
  const list = new WindowList(api, access);
  /** macOS has no maximised state, so the frames before and after are kept here. */
  const maximized = new Map<number, { before: Rect; after: Rect }>();

  function isMaximized(id: number, frame: Rect | undefined): boolean {
    const after = maximized.get(id)?.after;
    return Boolean(after && frame && sameRect(after, frame));
  }

  /** Does nothing to a window that has gone; the caller sees that in the list. */
  async function withWindow(id: number, act: (window: Element, app: Element) => Promise<unknown>): Promise<void> {
    access.checkControl();
    const surface = [...shownSurfaces(api, isWindowLevel), ...unshownSurfaces(api)].find((found) => found.id === id);
    if (!surface) return;
    await Pool.during(api, async (pool) => {
      const app = Element.app(pool, surface.pid);
      const window = (await windowsOf(app)).get(id);
      if (window) return act(window, app);
      throw new DaError('UNSUPPORTED', `${surface.app} gives no access to that window`, 'Click or drag it instead.');
    });
  }

  const changes: Record<WindowChange, (window: Element, app: Element, id: number) => Promise<unknown>> = {
    minimize: (window) => window.set('AXMinimized', true),
    close: async (window) => (await window.get('AXCloseButton')).element()?.perform('AXPress'),
    async maximize(window, app, id) {
      await reveal(window, app);
      const before = await frameNow(window);
      if (!before || isMaximized(id, before) || !(await window.canSet('AXSize'))) return;
      // The green button would move it to a Space of its own. macOS keeps this frame clear of the menu bar.
      await window.setFrame(Arrangement.read(api).monitorOf(before).bounds);
      const after = await frameNow(window);
      if (after) maximized.set(id, { before, after });
    },
    async restore(window, app, id) {
      await reveal(window, app);
      if ((await window.get('AXFullScreen')).number()) await window.set('AXFullScreen', false);
      const before = isMaximized(id, await frameNow(window)) && maximized.get(id)?.before;
      if (before) await window.setFrame(before);
      maximized.delete(id);
    },
  };

  return {
    gap: 'Windows on other Spaces, such as full-screen apps, are not listed; da_launch with the name of the app goes there.',
    async list() {
      const windows = await list.all();
      const focused = await list.focusedAmong(windows);
      const arrangement = Arrangement.read(api);
      return windows.map(({ id, pid, app, title = '', bounds, level, isOnScreen }) => ({
        id,
        pid,
        app,
        title,
        area: arrangement.toArea(bounds),
        isVisible: isOnScreen,
        isFocused: id === focused,
        isMaximized: isMaximized(id, bounds) || arrangement.fillsDisplay(bounds),
        // A sheet is no window of its own, so only a dialog that blocks its whole app is listed.
        isModal: level === Mac.kCGModalPanelWindowLevel,
        isShell: false,
      }));
    },
    async popups() {
      const arrangement = Arrangement.read(api);
      // What fills a whole display is a clear overlay, which hides nothing.
      return (await list.popups())
        .filter(({ bounds }) => !arrangement.fillsDisplay(bounds))
        .map(({ pid, bounds }) => ({ pid, area: arrangement.toArea(bounds) }));
    },
    focused: async () => list.focusedAmong(await list.shown()),
    activate: (id) =>
      withWindow(id, async (window, app) => {
        await reveal(window, app);
        await window.set('AXMain', true);
        await window.perform('AXRaise');
        await app.set('AXFrontmost', true);
      }),
    place: (id, area) => withWindow(id, (window) => window.setFrame(Arrangement.read(api).toBounds(area))),
    change: (id, change) => withWindow(id, (window, app) => changes[change](window, app, id)),
  };
}
