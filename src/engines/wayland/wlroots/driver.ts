import type { Windows } from '../../../desktop/engine.ts';
import { Arrangement } from '../arrangement.ts';
import { DEVICES } from '../client/seat.ts';
import type { Compositor, Driver } from '../compositor.ts';
import { dataControl } from '../data-control.ts';
import { settle } from '../input.ts';
import { textClipboard } from '../selection.ts';
import { hyprlandIpc } from './hyprland.ts';
import type { Ipc } from './ipc.ts';
import { VirtualKeyboard } from './keyboard.ts';
import { virtualPointer } from './pointer.ts';
import { Screencopy } from './screencopy.ts';
import { swayIpc } from './sway.ts';
import { Toplevels } from './toplevels.ts';

function placedWindows(
  ipc: Ipc,
  arrange: () => Promise<Arrangement>,
  toplevels: Toplevels | undefined,
  ensureKeyboard: () => Promise<void>,
): Windows {
  // The compositor reports a size before the program has taken it, and a late answer would undo the next change.
  async function resize(id: number, request: Promise<void>): Promise<void> {
    await request;
    await settle((await ipc.list()).find((window) => window.id === id)?.pid);
  }
  return {
    async list() {
      const [windows, arrangement] = await Promise.all([ipc.list(), arrange()]);
      return windows.map((window) => ({
        ...window,
        area: arrangement.toPixels(window.area).area,
        content: arrangement.toPixels(window.content),
        isShell: false,
      }));
    },
    // No compositor lists menus or tooltips.
    popups: async () => [],
    activate: (id) => ensureKeyboard().then(() => ipc.activate(id)),
    place: async (id, area) => resize(id, ipc.place(id, (await arrange()).toLogical(area))),
    change: (id, change) => (change === 'close' ? ipc.change(id, change) : resize(id, ipc.change(id, change))),
    watch: toplevels?.watch.bind(toplevels),
  };
}

/** sway, Hyprland and their kin, through the protocols that wlroots brought. */
export function driveWlroots(compositor: Compositor): Driver {
  const { wayland, seat, outputs } = compositor;
  const arrange = async (): Promise<Arrangement> => new Arrangement(await outputs.list());
  const screencopy = new Screencopy(wayland);
  const toplevels = wayland.offers('zwlr_foreign_toplevel_manager_v1') ? new Toplevels(compositor) : undefined;
  const ipc = swayIpc(compositor) ?? hyprlandIpc(wayland.path, wayland.compositorPid);
  // On a seat without a keyboard, no program learns that it has the focus.
  const ensureKeyboard = async (): Promise<void> => {
    if (!(seat.devices & DEVICES.keyboard)) await keyboard?.hold([]);
  };
  const windows = ipc ? placedWindows(ipc, arrange, toplevels, ensureKeyboard) : toplevels;
  const selection = dataControl(wayland, seat);
  const keyboard: VirtualKeyboard | undefined = wayland.offers('zwp_virtual_keyboard_manager_v1')
    ? new VirtualKeyboard(compositor, windows, selection)
    : undefined;
  return {
    screen: {
      displays: async () => (await arrange()).displays(),
      capture: async (frame) => screencopy.capture(await arrange(), frame),
    },
    pointer: wayland.offers('zwlr_virtual_pointer_manager_v1') ? virtualPointer(compositor, ipc?.pointer) : undefined,
    keyboard,
    windows,
    clipboard: selection && textClipboard(selection),
    close: () => screencopy.close(),
  };
}
