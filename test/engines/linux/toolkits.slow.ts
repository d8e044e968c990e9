// What each toolkit's tree must tell truthfully, in view or not.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openChromium, openFirefox, pageWith } from '../../desktops/browsers.ts';
import { startControls } from '../../desktops/controls.ts';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { until } from '../../desktops/processes.ts';

/** Its programs tell what they have received in their titles. */
async function stage() {
  const desktop = await startDesktop({ width: 1600, height: 1000 });
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  const element = async (action, name, value) =>
    (await agent.call('da_element', { action, name, value, timeoutMs: 30_000 })).data;
  const file = (name, text) => {
    writeFileSync(join(desktop.home, name), text);
    return join(desktop.home, name);
  };
  return { desktop, agent, element, file, titles: () => expect.poll(() => desktop.run('wmctrl', '-l')) };
}

const repeated = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');

const FORM = `<div style="height: 60px; overflow: auto">${repeated(60, (n) => `<a href="#" onclick="document.title = 'Note ${n}.'">Note ${n}</a><br>`)}</div>
<input type="date" aria-label="Due" value="2026-03-04"> <input type="time" aria-label="Start" value="13:45">
<input readonly aria-label="Serial" value="S-1"> <input disabled aria-label="Off">
<input type="number" aria-label="Count" value="3" oninput="document.title = 'Count ' + value">
<input type="range" aria-label="Gain" max="1" step="0.1" value="0.3">
<div role="slider" tabindex="0" aria-label="Stuck" aria-valuenow="30" aria-valuemin="0" aria-valuemax="100" style="height: 20px"></div>
<div role="checkbox" tabindex="0" aria-checked="mixed">All</div>
<div contenteditable role="textbox" aria-multiline="true" aria-label="Letter"><p>Dear <b>Ada</b></p><p>Hello</p></div>
<select aria-label="Town" onchange="document.title = value"><optgroup label="All">${repeated(300, (n) => `<option>Town ${n}`)}</select>
${repeated(80, (n) => `<div>Invoice ${n} <button onclick="document.title = 'Deleted ${n}.'">Delete</button></div>`)}`;

const SELECTS = `<select aria-label="Add filter" onchange="document.title += ' +' + value; selectedIndex = 0">
<option>None<option>Tracker</select>
<select aria-label="Owner" onchange="document.title = value + '.'"><option>Me
<optgroup label="Active"><option>Ada<option selected>Bruno<option>Chiara</optgroup>
<optgroup label="Locked"><option>Dmitri<option>Elif<option>Farid</optgroup></select>`;

const UNDER_A_FOOTER = `<button style="margin: calc(100vh - 60px) 0 100vh" onclick="document.title = 'Edited.'">Edit</button>
<nav style="position: fixed; inset: auto 0 0; height: 90px; background: silver" onclick="document.title = 'Missed.'">
<a href="#">Support</a></nav>`;

describe.for([
  ['Chromium', openChromium],
  ['Firefox', openFirefox],
])('%s', ([, open]) => {
  test('reads back what a page holds, and reaches what is out of view', async () => {
    const { desktop, agent, element, titles } = await stage();
    open(desktop, pageWith(desktop, FORM), { scale: 1.25, size: [900, 650] });
    await agent.outlineWith(/input "Serial"/);
    expect((await element('read', 'Due')).value).toBe('03/04/2026');
    expect((await element('read', 'Start')).value).toMatch(/^01:45\sPM$/);
    expect((await element('read', 'Serial')).states).toEqual(['readonly']);
    expect((await element('read', 'Off')).states).toEqual(['disabled']);
    expect((await element('read', 'Gain')).value).toBe('0.3');
    expect((await element('read', 'All')).states).toEqual(['mixed']);
    expect((await element('read', 'Letter')).value).toBe('Dear Ada\nHello');

    expect((await agent.try('da_element', { action: 'set', name: 'Stuck', value: '70' })).isError).toBe(true);
    expect((await element('read', 'Stuck')).value).toBe('30');
    await element('press', 'Note 40');
    await titles().toContain('Note 40.');
    await element('set', 'Count', '12');
    await titles().toContain('Count 12');
    await element('set', 'Town', 'Town 250');
    await titles().toContain('Town 250');
    await agent.call('da_element', { action: 'press', name: 'Delete', near: 'Invoice 71' });
    await titles().toContain('Deleted 71.');
    expect((await agent.call('da_read')).text).toContain('Invoice 2 [Delete]\nInvoice 3 [Delete]');
  });

  test('chooses an option only once, although the select does not show it afterwards', async () => {
    const { desktop, agent, element, titles } = await stage();
    open(desktop, pageWith(desktop, SELECTS));
    await agent.outlineWith(/select "Owner"/);
    const reply = await agent.try('da_element', { action: 'set', name: 'Add filter', value: 'Tracker' });
    expect(reply.text).toMatch(/did not take the value; it holds "None"/);
    expect(desktop.run('wmctrl', '-l').match(/\+Tracker/g)).toHaveLength(1);
    for (const owner of ['Elif', 'Chiara', 'Farid', 'Me']) {
      const { value, confirmed } = await element('set', 'Owner', owner);
      expect(value).toBe(confirmed ? owner : undefined);
      await titles().toContain(`${owner}.`);
    }
  });

  test('enters a date and a time part by part', async () => {
    const { desktop, agent, element, titles } = await stage();
    const field = (type, value) =>
      `<input type="${type}" aria-label="The ${type}" value="${value}" oninput="document.title = value + '.'">`;
    open(desktop, pageWith(desktop, field('date', '') + field('time', '09:30')));
    await agent.outlineWith(/input "The time"/);
    for (const [name, value, received] of [
      ['The date', '2028-02-10', '2028-02-10.'],
      ['The date', '1/3/2029', '2029-01-03.'],
      ['The time', '1:45 pm', '13:45.'],
    ]) {
      expect(await element('set', name, value)).toMatchObject({ confirmed: true });
      await titles().toContain(received);
    }
    const set = async (value) => (await agent.try('da_element', { action: 'set', name: 'The date', value })).text;
    expect(await set('tomorrow')).toMatch(/^INVALID_ARGUMENT.*"Month/);
    expect(await set('25/12/2028')).toMatch(/did not take the value/);
  });

  test('scrolls a button out from under a fixed footer', async () => {
    const { desktop, agent, element, titles } = await stage();
    open(desktop, pageWith(desktop, UNDER_A_FOOTER));
    await agent.outlineWith(/link "Support"/);
    await element('press', 'Edit');
    await titles().toContain('Edited.');
  });

  test('keeps to the tree among 5,000 links', async () => {
    const { desktop, agent, element, titles } = await stage();
    const links = repeated(
      5000,
      (n) => `<a href="#${n}" onclick="document.title = 'Opened ${n}.'">Report ${n}</a><br>`,
    );
    open(desktop, pageWith(desktop, links));
    await agent.outlineWith(/link "Report 3"/);
    expect((await agent.call('da_snapshot')).text).not.toMatch(/ocr.*Report|too many/i);
    await element('press', 'Report 4321');
    await titles().toContain('Opened 4321.');
  });
});

test('GTK scrolls to a row or a button far out of view, and still lists what shows', async () => {
  const { agent, witness, pressed } = await startControls({ rows: 1500 });
  await agent.call('da_element', { action: 'select', name: 'Invoice 1234' });
  await expect.poll(() => witness.events('selected').at(-1)).toMatchObject({ row: 'Invoice 1234' });
  await agent.call('da_element', { action: 'scroll_into_view', name: 'Option 900' });
  expect((await agent.call('da_snapshot')).text).toMatch(/button "Option 900"(?!.*ocr)/);
  await agent.call('da_element', { action: 'press', name: 'Option 901' });
  await expect.poll(pressed).toContain('Option 901');
  const { text } = await agent.call('da_read');
  expect(text).toContain('| Title | Amount |\n|---|---|\n| Invoice 0 | 0 EUR |');
  expect(text).not.toContain('swordfish');
});

const QT_FORM = `from PyQt5.QtCore import *
from PyQt5.QtWidgets import *
app = QApplication([])
window = QWidget(windowTitle='Sample')
form = QFormLayout(window)
form.addRow('Serial', QLineEdit('S-1', readOnly=True))
form.addRow('Due', QDateEdit(QDate(2026, 3, 4), displayFormat='yyyy-MM-dd'))
form.addRow('Weight', QSpinBox(valueChanged=lambda value: window.setWindowTitle(f'Weight {value}')))
every = QCheckBox('All', tristate=True)
every.setCheckState(Qt.PartiallyChecked)
form.addRow(every)
towns = QComboBox()
towns.addItems([f'Town {n}' for n in range(120)])
towns.currentTextChanged.connect(window.setWindowTitle)
form.addRow('Place', towns)
pane = QWidget()
column = QVBoxLayout(pane)
for n in range(60):
    column.addWidget(QPushButton(f'Job {n}', clicked=lambda _, n=n: window.setWindowTitle(f'Ran {n}.')))
area = QScrollArea()
area.setWidget(pane)
form.addRow(area)
window.show()
app.exec_()`;

test('a Qt program that the user starts has a tree, and the desktop’s switch is put back', async () => {
  const { desktop, agent, element, file, titles } = await stage();
  const { QT_LINUX_ACCESSIBILITY_ALWAYS_ON, ...plain } = desktop.env;
  const isEnabled = () =>
    desktop
      .run(
        'dbus-send',
        '--session',
        '--print-reply',
        '--dest=org.a11y.Bus',
        '/org/a11y/bus',
        'org.freedesktop.DBus.Properties.Get',
        'string:org.a11y.Status',
        'string:IsEnabled',
      )
      .includes('true');
  expect(isEnabled()).toBe(false);
  desktop.open(['/usr/bin/python3', '-c', 'import tkinter; tkinter.Tk().mainloop()']);
  await desktop.untilFocused('tk');
  await agent.call('da_snapshot');
  await until('the switch to be on', isEnabled);

  desktop.open([
    'env',
    '-i',
    ...Object.entries(plain).map((entry) => entry.join('=')),
    '/usr/bin/python3',
    file('form.py', QT_FORM),
  ]);
  await desktop.untilFocused('Sample');
  await agent.outlineWith(/input "Serial".*readonly/);
  expect(await element('read', 'Serial')).toMatchObject({ value: 'S-1', states: expect.arrayContaining(['readonly']) });
  expect((await element('read', 'Due')).value).toBe('2026-03-04');
  expect((await element('read', 'All')).states).toEqual(['mixed']);
  await element('set', 'Weight', '12');
  await titles().toContain('Weight 12');
  await element('scroll_into_view', 'Job 50');
  await element('press', 'Job 50');
  await titles().toContain('Ran 50.');
  await element('set', 'Place', 'Town 100');
  await titles().toContain('Town 100');
  await agent.stop();
  await until('the switch to be off', () => !isEnabled());
});

test('a sheet tells its size, its cells by address, their formulas and all its rows', async () => {
  const { desktop, agent, element, file } = await stage();
  const source = file(
    'dues.csv',
    repeated(300, (n) => (n === 150 ? '\n' : `INV-${n},${n}.5,"=SUM(B${n + 1};1)"\n`)),
  );
  desktop.run('soffice', '--headless', '--convert-to', 'ods', '--outdir', desktop.home, source);
  desktop.open(['soffice', '--norestore', '--nologo', join(desktop.home, 'dues.ods')], {
    env: { SAL_USE_VCLPLUGIN: 'gtk3' },
  });
  expect(await agent.outlineWith(/has \d+ rows/)).toContain('has 300 rows');
  expect(await element('read', 'C290')).toMatchObject({
    value: '290.5',
    formula: expect.stringMatching(/^=SUM\(B290[,;]1\)$/),
  });
  await element('set', 'D2', '=SUM(B1:B2)');
  expect(await element('read', 'D2')).toSatisfy(
    ({ value, formula = '=SUM(B1:B2)' }) => value === '2' && formula === '=SUM(B1:B2)',
  );
  await element('set', 'F200', 'late');
  const lines = (await agent.call('da_read')).text.split('\n');
  expect(lines.filter((line) => line.includes('INV-'))).toHaveLength(299);
  expect(lines).toContain('| 200 | INV-199 | 199.5 | 200.5 |  |  | late |');
});

const SWING_FORM = `import javax.swing.*;
public class Form {
  public static void main(String[] arguments) {
    JFrame frame = new JFrame("Sample");
    JTextField field = new JTextField(20);
    field.getAccessibleContext().setAccessibleName("Unseen name");
    JButton button = new JButton("Save");
    button.addActionListener(event -> frame.setTitle("Saved " + field.getText()));
    frame.add(field, "North");
    frame.add(button);
    frame.pack();
    frame.setVisible(true);
  }
}`;

test('a Java program that is launched has a tree', async () => {
  const { agent, element, file, titles } = await stage();
  await agent.call('da_launch', { argv: ['java', file('Form.java', SWING_FORM)], detached: false });
  await element('set', 'Unseen name', 'Ada');
  await element('press', 'Save');
  await titles().toContain('Saved Ada');
});
