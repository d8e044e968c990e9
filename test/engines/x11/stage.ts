// Desktops with a chosen window manager, and small GTK programs that a test scripts in Python.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connectX11 } from '../../../src/engines/x11/engine.ts';
import { startDesktop } from '../../desktops/fixtures.ts';
import { until } from '../../desktops/processes.ts';

export async function startManaged(manager: string, options = {}) {
  const desktop = await startDesktop({ ...options, windowManager: manager === 'openbox' });
  if (manager === 'i3') {
    writeFileSync(join(desktop.home, 'i3.conf'), '# i3 config file (v4)\nfont pango:DejaVu Sans 9\n');
    desktop.open(['i3', '-c', join(desktop.home, 'i3.conf')]);
  }
  if (manager === 'xfwm4') {
    await desktop.startBus();
    desktop.open(['xfwm4', '--compositor=on']);
  }
  await until(manager, () => desktop.run('wmctrl', '-m'));
  return desktop;
}

export async function startEngine(desktop) {
  const engine = await connectX11(desktop.env);
  onTestFinished(() => engine.close());
  return engine;
}

const PRELUDE = `import sys, time, gi
gi.require_versions({'Gtk': '3.0', 'Gdk': '3.0'})
from gi.repository import Gtk, Gdk, GLib
def log(line): open(sys.argv[1], 'a').write(f'{line}\\n')
def show(title, x=0, y=0, width=300, height=200, **options):
  window = Gtk.Window(title=title, default_width=width, default_height=height, **options)
  window.move(x, y)
  window.field = Gtk.Entry()
  window.field.connect('changed', lambda field: log(field.get_text()))
  window.add(window.field)
  window.show_all()
  return window
def popup(*place): return show('', *place, type=Gtk.WindowType.POPUP)
def grab(window):
  while Gdk.keyboard_grab(window.get_window(), False, 0) != Gdk.GrabStatus.SUCCESS: time.sleep(0.02)
def obey(*_):
  exec(eval(sys.stdin.readline()), globals())
  Gdk.Display.get_default().sync()
  print('done', flush=True)
  return True
GLib.io_add_watch(0, GLib.IO_IN, obey)
Gtk.main()`;

let programCount = 0;

/** `run` executes more code in it, and `log` gives each text that a field has held and what the code has logged. */
export async function openProgram(desktop, code: string, env = {}) {
  const file = join(desktop.home, `program-${++programCount}`);
  const child = desktop.open(['/usr/bin/python3', '-c', PRELUDE, file], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const run = (more: string) =>
    new Promise((resolve) => {
      child.stdout.once('data', resolve);
      child.stdin.write(`${JSON.stringify(more)}\n`);
    });
  await run(code);
  return {
    pid: child.pid,
    run,
    log: () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []),
  };
}
