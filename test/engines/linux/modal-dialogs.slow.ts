// GTK 3 runs an action inside the request for it, and with that any modal dialog that the action opens.
import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { openProgram } from '../x11/stage.ts';

const PROGRAM = `
def ask(*_):
  question, entry = Gtk.Dialog(title='Question', transient_for=main), Gtk.Entry(visible=True)
  entry.connect('activate', lambda _: (log(entry.get_text()), question.destroy()))
  question.vbox.add(entry)
  question.run()
main, box = Gtk.Window(title='Main'), Gtk.VBox()
check, size, tabs = Gtk.CheckButton(label='Encrypt'), Gtk.ComboBoxText(), Gtk.Notebook()
for name in 'Small', 'Custom': size.append_text(name)
size.set_active(0)
for name in 'General', 'Advanced': tabs.append_page(Gtk.Label(label='Page', visible=True), Gtk.Label(label=name))
for widget, signal in (check, 'toggled'), (size, 'changed'), (tabs, 'switch-page'):
  box.add(widget)
  widget.connect(signal, ask)
main.add(box)
main.show_all()`;

test.for([
  ['a checkbox', { action: 'press', name: 'Encrypt' }, 'SIGTERM'],
  ['a select', { action: 'set', name: 'Small', value: 'Custom' }, 'SIGTERM'],
  ['a tab', { action: 'select', name: 'Advanced' }, 'SIGKILL'],
])('a dialog that %s has opened still takes keys after the server has ended', async ([, step, signal]) => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const program = await openProgram(desktop, PROGRAM);
  const first = await startAgent({ env: desktop.env });
  await first.outlineWith(/checkbox "Encrypt"(?!.*ocr)/);
  expect((await first.try('da_element', step)).text).toMatch(/"confirmed":true|the dialog "Question"/);
  await first.call('da_wait_for_window', { window: 'Question' });
  process.kill(first.pid, signal);
  await first.stop();

  const second = await startAgent({ env: desktop.env });
  await second.call('da_type', { window: 'Question', text: 'yes\n' });
  await expect.poll(program.log).toEqual(['yes']);
});
