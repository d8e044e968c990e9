// The main content of a window is read wherever the program keeps it.
import { expect, test } from 'vitest';
import { openChromium, pageWith } from '../desktops/browsers.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { openProgram } from '../engines/x11/stage.ts';

const GTK = `
main, tabs, column = Gtk.Window(title='Plan', default_width=600, default_height=500), Gtk.Notebook(), Gtk.VBox()
more, chart, editor = Gtk.Expander(label='More', expanded=True), Gtk.DrawingArea(height_request=60), Gtk.TextView()
more.add(Gtk.Label(label='Packed on Monday'))
chart.connect('draw', lambda widget, pen: Gtk.render_layout(widget.get_style_context(), pen, 20, 20, widget.create_pango_layout('Total weight 48 kg')))
editor.get_buffer().set_text('one\\ntwo')
for widget in more, chart, editor: column.pack_start(widget, widget is editor, True, 0)
tabs.append_page(column, Gtk.Label(label='Boxes'))
main.add(tabs)
main.show_all()`;

const QT = `
from PyQt5.QtWidgets import *
from PyQt5.QtGui import QPainter
class Screen(QWidget):
  def paintEvent(self, _): QPainter(self).drawText(20, 30, 'Build finished')
app, main, screen = QApplication([]), QWidget(windowTitle='Notes'), Screen(minimumHeight=60)
QScrollBar(screen).move(400, 0)
column = QVBoxLayout(main)
for widget in QPushButton('Save'), QPlainTextEdit('Il1 O0'), screen: column.addWidget(widget)
main.resize(500, 500)
main.show()
app.exec()`;

const EDITOR = `<div><div style="overflow: hidden; position: relative; width: 3px; height: 0">
<textarea style="position: absolute; bottom: -1em; width: 900px; height: 1em">42</textarea></div>
<div><pre role="presentation">a = <span style="color: red">1</span></pre><pre role="presentation">  b = 42</pre></div></div>`;

async function stage() {
  const desktop = await startDesktop();
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  const read = async () => (await agent.call('da_read')).text.split('\n').slice(1).filter(Boolean);
  return { desktop, agent, read };
}
const OCR_HEADING = 'Seen only by ocr, as far as it is in view:';

test("reads a tab's page, what an expander reveals, and the text on a small canvas", async () => {
  const { desktop, agent, read } = await stage();
  await openProgram(desktop, GTK);
  await agent.outlineWith('Total weight');
  expect(await read()).toEqual([
    '[Boxes]',
    '[x] More',
    'Packed on Monday',
    'one',
    'two',
    OCR_HEADING,
    'Total weight 48 kg',
  ]);
});

test("reads Qt's editor from its tree, and a widget with only a scroll bar in it from its pixels", async () => {
  const { desktop, agent, read } = await stage();
  desktop.open(['/usr/bin/python3', '-c', QT]);
  await agent.outlineWith(/input.*Build finished/s);
  expect(await read()).toEqual(['[Save]', 'Il1 O0', OCR_HEADING, 'Build finished']);
});

test("a page's code editor keeps its lines, without the hidden field that takes its keys", async () => {
  const { desktop, agent, read } = await stage();
  openChromium(desktop, pageWith(desktop, `<h1>Cell</h1>${EDITOR}`));
  await agent.outlineWith('heading "Cell"');
  expect((await read()).slice(0, 3)).toEqual(['# Cell', 'a = 1', '  b = 42']);
});
