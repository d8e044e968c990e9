import type { Windows } from '../../../desktop/engine.ts';
import { Arrangement } from '../arrangement.ts';
import type { Compositor, Driver } from '../compositor.ts';
import { dataControl } from '../data-control.ts';
import { textClipboard } from '../selection.ts';
import { hyprlandIpc } from './hyprland.ts';
import type { Ipc } from './ipc.ts';
import { VirtualKeyboard } from './keyboard.ts';
import { virtualPointer } from './pointer.ts';
import { Screencopy } from './screencopy.ts';
import { swayIpc } from './sway.ts';
import { Toplevels } from './toplevels.ts';

function placedWindows(ipc: Ipc, arrange: () => Promise<Arrangement>, toplevels: Toplevels | undefined): Windows {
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
    // No compositor lists them.
    popups: async () => [],
    activate: ipc.activate,
    place: async (id, area) => ipc.place(id, (await arrange()).toLogical(area)),
    change: ipc.change,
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
  const windows = ipc ? placedWindows(ipc, arrange, toplevels) : toplevels;
  const selection = dataControl(wayland, seat);
  return {
    screen: {
      displays: async () => (await arrange()).displays(),
      capture: async (frame) => screencopy.capture(await arrange(), frame),
    },
    pointer: wayland.offers('zwlr_virtual_pointer_manager_v1') ? virtualPointer(compositor, ipc?.pointer) : undefined,
    keyboard: wayland.offers('zwp_virtual_keyboard_manager_v1')
      ? new VirtualKeyboard(compositor, windows, selection)
      : undefined,
    windows,
    clipboard: selection && textClipboard(selection),
    close: () => screencopy.close(),
  };
}
