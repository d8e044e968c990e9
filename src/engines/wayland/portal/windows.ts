import { DaError } from '../../../base/errors.ts';
import { type Rect, sameRect, union } from '../../../base/geometry.ts';
import type { Keyboard, Popup, WindowChange, WindowInfo, Windows } from '../../../desktop/engine.ts';
import { waitUntil } from '../../../desktop/waiting.ts';
import type { Arrangement } from '../arrangement.ts';
import type { Compositor } from '../compositor.ts';
import { AccessibleWindows, type UnplacedWindow } from './accessible-windows.ts';
import type { Session } from './session.ts';
import { XWayland, type XWaylandView } from './xwayland.ts';

/** X11's ids start above this, and ours count from 1. */
const FIRST_X11_ID = 0x200000;
const MAX_SWITCHES = 12;
const SWITCH_LIMIT_MS = 1500;

/**
 * A placeholder for all the windows that cannot be listed, since any of them may cover a window that lacks the focus.
 */
const UNLISTED: UnplacedWindow = {
  id: 0,
  pid: undefined,
  app: '',
  title: 'a window that is not listed',
  isUnplaced: true,
  isVisible: true,
  isFocused: false,
  isShell: true,
};

type Access = () => Promise<{ readonly session: Session; readonly keyboard: Keyboard }>;

/** The compositor lists no windows, so this is what AT-SPI and XWayland know. */
export class PortalWindows implements Windows {
  readonly gap =
    'This desktop hides its windows. Listed are those of X11 programs and of programs with accessibility on, in no known order; only the former have a rect.';
  readonly #access: Access;
  readonly #accessible: AccessibleWindows;
  readonly #xwayland: XWayland;

  constructor(compositor: Compositor, access: Access) {
    this.#access = access;
    this.#accessible = new AccessibleWindows(compositor);
    this.#xwayland = new XWayland(compositor);
  }

  async list(): Promise<WindowInfo[]> {
    const [arrangement, view, accessible] = await Promise.all([
      this.#arrange(),
      this.#xwayland.view(),
      this.#accessible.list(),
    ]);
    const placed = ((await view?.windows.list()) ?? []).map((window) => {
      const content = arrangement.toPixels(view?.toLogical(window.area) ?? window.area);
      // Where X11's coordinates are not the pixels, controls are placed from the window.
      return sameRect(content.area, window.area) ? window : { ...window, area: content.area, content };
    });
    const area = union(arrangement.outputs.map((output) => output.area));
    // The frames of X11 windows are the windows of a program of their own, with the same titles.
    const isX11 = ({ pid, app }: UnplacedWindow): boolean =>
      app === 'mutter-x11-frames' || placed.some((window) => window.pid === pid);
    const hidden = [...accessible.filter((window) => !isX11(window)), ...(placed.length > 0 ? [UNLISTED] : [])];
    return [...hidden.map((window) => ({ ...window, area })), ...placed].sort(
      (a, b) => Number(b.isFocused) - Number(a.isFocused),
    );
  }

  async popups(): Promise<Popup[]> {
    const [arrangement, view] = await Promise.all([this.#arrange(), this.#xwayland.view()]);
    if (!view) return [];
    return (await view.windows.popups()).map(({ pid, area }) => ({
      pid,
      area: arrangement.toPixels(view.toLogical(area)).area,
    }));
  }

  /** No program may raise another's window, so this goes through them with the desktop's shortcut, most recent first. */
  async activate(id: number): Promise<void> {
    if (id >= FIRST_X11_ID) return (await this.#x11(id)).windows.activate(id);
    const { session, keyboard } = await this.#access();
    const focusedId = async (): Promise<number | undefined> =>
      (await this.list()).find(({ isFocused }) => isFocused)?.id;
    const wait = { timeoutMs: SWITCH_LIMIT_MS, intervalMs: 20, signal: new AbortController().signal };
    // A seat without a keyboard focuses nothing.
    await (await keyboard.hold([]))();
    for (let steps = 1, holder = await focusedId(); holder !== id && steps <= MAX_SWITCHES; steps++) {
      const release = await keyboard.hold([{ name: 'Alt' }]);
      try {
        for (let step = 0; step < steps; step++)
          await (await keyboard.hold([{ name: session.mutter ? 'Escape' : 'Tab' }]))();
      } finally {
        await release();
      }
      const before = holder;
      await waitUntil(wait, async () => {
        holder = await focusedId();
        return holder === before ? undefined : holder;
      });
      if (holder !== undefined && holder === before) return;
    }
  }

  async place(id: number, area: Rect): Promise<void> {
    const view = await this.#x11(id);
    return view.windows.place(id, view.fromLogical((await this.#arrange()).toLogical(area)));
  }

  async change(id: number, change: WindowChange): Promise<void> {
    return (await this.#x11(id)).windows.change(id, change);
  }

  close(): Promise<void> {
    return this.#xwayland.close();
  }

  async #arrange(): Promise<Arrangement> {
    return (await this.#access()).session.arrange();
  }

  async #x11(id: number): Promise<XWaylandView> {
    const view = id >= FIRST_X11_ID && (await this.#xwayland.view());
    if (view) return view;
    throw new DaError(
      'UNSUPPORTED',
      "this desktop lets no program change another's window",
      "Focus it, and use the desktop's shortcut with da_key, such as Alt+F4 or Meta+ArrowUp.",
    );
  }
}
