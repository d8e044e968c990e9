import { describe, expect, test } from 'vitest';
import { until } from '../../desktops/processes.ts';
import { openProgram, startEngine, startManaged } from './stage.ts';

const OVERLAY = [
  '/usr/bin/python3',
  '-c',
  `from PyQt5.QtWidgets import *; from PyQt5.QtCore import Qt
app = QApplication(['overlay']); window = QWidget(windowTitle='Overlay')
window.setWindowFlags(Qt.FramelessWindowHint | Qt.WindowStaysOnTopHint | Qt.WindowTransparentForInput | Qt.X11BypassWindowManagerHint)
window.setGeometry(app.primaryScreen().geometry()); window.show(); app.exec_()`,
];

async function stage(manager: string) {
  const desktop = await startManaged(manager);
  const engine = await startEngine(desktop);
  const { windows } = engine;
  const named = async (title: string) => (await windows.list()).find((window) => window.title === title);
  const shown = async () => (await windows.list()).filter(({ isVisible }) => isVisible).map(({ title }) => title);
  const program = await openProgram(desktop, "back = show('Back')");
  await until('the window', async () => (await named('Back'))?.isFocused);
  return { desktop, engine, windows, named, shown, program };
}

describe.for(['openbox', 'xfwm4', 'i3'])('under %s', (manager) => {
  test('dialogs, popups and overlays are told apart from frames', async () => {
    const { desktop, windows, named, shown, program } = await stage(manager);
    await program.run("ask = show('Ask', 50, 50, transient_for=back, modal=True, type_hint=Gdk.WindowTypeHint.DIALOG)");
    await expect.poll(shown).toEqual(['Ask', 'Back']);
    const back = await named('Back');
    expect(back).toMatchObject({ ownerId: undefined, isModal: false, isClickThrough: false });
    await expect.poll(() => named('Ask')).toMatchObject({ ownerId: back.id, isModal: true });
    expect(await windows.popups()).toEqual([]);

    desktop.open(OVERLAY);
    await until('the overlay', () => desktop.run('xdotool', 'search', '--onlyvisible', '--name', 'Overlay'));
    const arrivals = await windows.arrivals();
    await program.run('menu = popup(400, 300, 200, 100)');
    expect(await windows.popups()).toEqual([{ pid: program.pid, area: { x: 400, y: 300, width: 200, height: 100 } }]);
    expect(await windows.arrivals()).toBeGreaterThan(arrivals);
    await program.run('menu.get_window().lower()');
    expect(await windows.popups()).toEqual([]);

    await program.run(`import ctypes
xlib = ctypes.CDLL('libX11.so.6'); xlib.XOpenDisplay.restype = ctypes.c_void_p; display = ctypes.c_void_p(xlib.XOpenDisplay(None))
ctypes.CDLL('libXext.so.6').XShapeCombineRectangles(display, ${(await named('Ask')).id}, 2, 0, 0, None, 0, 0, 0); xlib.XSync(display, 0)`);
    await expect.poll(() => named('Ask')).toMatchObject({ isVisible: true, isClickThrough: true });
  });

  test('keys do not outrun a dialog that takes a while to open', async () => {
    const { engine, windows, named, program } = await stage(manager);
    await program.run(`def later():
  time.sleep(0.2); show('Ask', transient_for=back, modal=True)
back.field.connect('activate', lambda _: GLib.idle_add(later))`);
    await (await engine.keyboard.hold([{ name: 'Enter' }]))();
    await windows.caughtUp(20_000);
    expect(await named('Ask')).toMatchObject({ isFocused: true });
  });
});

test.for(['openbox', 'xfwm4'])(
  'under %s, a window that is shaded, minimised or elsewhere does not show',
  async (manager) => {
    const { desktop, windows, named, shown } = await stage(manager);
    const { id } = await named('Back');
    desktop.run('wmctrl', '-n', '2');
    for (const [program, ...args] of [
      ['wmctrl', '-r', 'Back', '-b', 'add,shaded'],
      ['xdotool', 'windowminimize', String(id)],
      ['wmctrl', '-r', 'Back', '-t', '1'],
    ]) {
      desktop.run(program, ...args);
      await expect.poll(shown).toEqual([]);
      await windows.activate(id);
      await expect.poll(shown).toEqual(['Back']);
    }
  },
);

test('under i3, floating windows lie above tiled ones, and one tab shows', async () => {
  const { desktop, windows, named, shown, program } = await stage('i3');
  await program.run("show('Second')");
  await until('the window', async () => (await named('Second'))?.isFocused);
  for (const layout of ['tabbed', 'stacking']) {
    desktop.run('i3-msg', `layout ${layout}`);
    await expect.poll(shown).toEqual(['Second']);
    expect(await windows.popups()).toEqual([]);
  }
  desktop.run('i3-msg', 'floating enable; focus tiling');
  await until('the focus', async () => (await named('Back'))?.isFocused);
  expect(await shown()).toEqual(['Second', 'Back']);
  desktop.run('i3-msg', 'workspace 2');
  await expect.poll(shown).toEqual([]);
});

test("the window manager's own menu is a popup", async () => {
  const { desktop, windows } = await stage('openbox');
  desktop.run('xdotool', 'mousemove', '800', '400', 'click', '3');
  await expect.poll(() => windows.popups()).toHaveLength(1);
});
