import { expect, test } from 'vitest';
import { field, widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

const brief = { observe: 'brief' };
const icons = (count) =>
  Array.from({ length: count }, (_, at) => widget('button', `Tool ${at}`, 10 + 30 * at, 40, { width: 26 }));
const onTab = (tab, one) => ({ ...one, behind: 'tab', path: [{ id: tab.id, name: tab.name, isOpen: false }] });

/** A dialog whose tabs swap its widgets. */
function openSettings(screen, pages) {
  const tabs = Object.keys(pages).map((name, at) => widget('tab', name, 10 + 120 * at, 10));
  const window = screen.open('Settings', []);
  const show = (shown) => {
    for (const tab of tabs) tab.states = tab === shown ? ['selected'] : [];
    window.widgets = [...tabs, ...pages[shown.name]];
    window.unopened = tabs.flatMap((tab) => (tab === shown ? [] : pages[tab.name].map((one) => onTab(tab, one))));
  };
  for (const tab of tabs) tab.onPress = () => show(tab);
  show(tabs[0]);
  return window;
}

test('a brief outline has names and values, refs only where a name will not do, and no toolbar', async () => {
  const { screen, call } = startInMemory();
  screen.open('Editor', [
    widget('menu', 'File', 10, 5),
    widget('menu', 'Edit', 80, 5),
    ...icons(14),
    field('Title:', 10, 100, { value: 'a | b' }),
    widget('checkbox', 'This | that', 10, 140, { states: ['checked'] }),
    widget('button', 'Remove', 10, 200, { tag: 'first' }),
    widget('button', 'Remove', 10, 260, { tag: 'second' }),
  ]);
  const { text } = await call('da_snapshot', { brief: true });
  expect(text.replace(/#\w+/g, '#ref').split('\n')).toEqual([
    'Window "Editor"',
    '14 icons are left out.',
    'menu File | Edit',
    'input Title ="a | b"',
    'checkbox "This | that" [checked]',
    'button #ref Remove | #ref Remove',
  ]);
  await call('da_element', { action: 'press', ref: text.match(/#\w+/g)[1] });
  expect(screen.pressed).toEqual(['second']);
});

test('a brief observation gives a new window whole, and then only its changes', async () => {
  const { screen, call } = startInMemory();
  screen.open(
    'Form',
    ['Name', 'Town', 'Street'].map((name, at) => field(name, 10, 40 * at)),
  );
  const set = async (value) => (await call('da_element', { action: 'set', name: 'Town', value, ...brief })).text;
  expect(await set('Lima')).toMatch(/\nWindow "Form"\ninput Name \| Town ="Lima" \[focused] \| Street$/);
  expect(await set('Oslo')).toMatch(/\nWindow "Form", changes only\ninput Town ="Oslo" \[focused]$/);
});

test('a wrong name does nothing, and with a brief observation the error shows the right ones', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [widget('button', 'Send', 10, 10), field('Town', 10, 60)]);
  const { code, text, hasActed } = await call('da_element', { action: 'press', name: 'Submit', ...brief });
  expect([code, hasActed, screen.pressed]).toEqual(['NOT_FOUND', false, []]);
  expect(text).toMatch(/\nWindow "Form"\nbutton Send\ninput Town$/);
});

test('a brief batch leaves out the steps that were confirmed, and keeps those that were not', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [field('Town', 10, 10), field('Code', 10, 60, { role: 'password' })]);
  const steps = ['Town', 'Code'].map((name) => ({ tool: 'da_element', args: { action: 'set', name, value: 'x' } }));
  expect((await call('da_batch', { steps, ...brief })).text).toMatch(
    /^2 steps ran\.\n2\. .*"confirmed":false.*\nWindow/,
  );
});

test('a field on another tab is listed, and its tab is selected when it is named', async () => {
  const { screen, call } = startInMemory();
  const width = field('Width', 10, 100, { value: '8' });
  openSettings(screen, { General: [field('Title', 10, 100)], Layout: [width] });
  expect((await call('da_snapshot', { brief: true })).text).toContain('On the tab Layout: input Width ="8"');
  expect((await call('da_snapshot', { find: 'wid' })).text).toContain('On the tab Layout: input Width ="8"');
  expect((await call('da_element', { action: 'set', name: 'Page width', value: '2' })).text).toContain(
    'Other tabs have "Width" in Layout',
  );
  expect((await call('da_element', { action: 'set', name: 'Width', value: '2' })).data).toMatchObject({
    confirmed: true,
    note: 'The tab "Layout" was selected for it.',
  });
  expect(width.value).toBe('2');
});

test.for([
  ['two other tabs have the name', { action: 'set', name: 'Width', value: '2' }, []],
  ['it is a button', { action: 'press', name: 'Reset' }, []],
  ['it is only read', { action: 'read', name: 'Margin' }, []],
  ['the tabs are documents', { action: 'set', name: 'Margin', value: '2' }, [widget('menu', 'File', 500, 10)]],
])('no other tab is selected if %s', async ([, args, more]) => {
  const { screen, call } = startInMemory();
  openSettings(screen, {
    General: [field('Title', 10, 100), ...more],
    Page: [field('Width', 10, 100), field('Margin', 10, 140), widget('button', 'Reset', 10, 180)],
    Table: [field('Width', 10, 100)],
  });
  expect([(await call('da_element', args)).code, screen.pressed]).toEqual(['NOT_FOUND', []]);
});

test('a field that adds its unit holds the number, and one that keeps other text does not', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [
    field('Scale', 10, 10, { value: '100.00%', onValue: (value) => `${Number.parseFloat(value).toFixed(2)}%` }),
    field('Count', 10, 60, { value: '', onValue: (value) => `${value} dozen` }),
  ]);
  const set = (name) => call('da_element', { action: 'set', name, value: '50' });
  expect((await set('Scale')).data).toMatchObject({ value: '50.00%', confirmed: true });
  expect((await set('Count')).code).toBe('TIMEOUT');
});

test("in a form that is a table, a row's first cell names its field, and no other cell does", async () => {
  const { screen, call } = startInMemory();
  const rows = ['Town', 'Street'].map((name, at) => {
    const ancestors = [{ id: name, kind: 'row' }];
    const cells = [name, `Hint ${at}`].map((text, column) =>
      widget('cell', text, 10 + 100 * column, 40 * at + 6, { ancestors }),
    );
    return [...cells, field('', 300, 40 * at, { ancestors })];
  });
  screen.open('Form', rows.flat());
  expect((await call('da_element', { action: 'set', name: 'Hint 0', value: 'x' })).code).toBe('UNSUPPORTED');
  await call('da_element', { action: 'set', name: 'Street', value: 'High Street' });
  expect(rows.map((row) => row[2].value)).toEqual(['', 'High Street']);
});

test("in such a form, a column's heading names the fields below it, and near chooses their row", async () => {
  const { screen, call } = startInMemory();
  const inRow = (id) => ({
    ancestors: [
      { id: 'table', kind: 'table' },
      { id, kind: 'row' },
    ],
  });
  const headings = ['Item', 'Count', 'Price'].map((name, column) =>
    widget('cell', name, 10 + 150 * column, 6, { width: 140, ...inRow('headings') }),
  );
  const rows = ['Bolts', 'Nuts'].map((name, at) => [
    widget('cell', name, 10, 46 + 40 * at, inRow(name)),
    ...[160, 310].map((x) => field('', x, 40 + 40 * at, { width: 120, ...inRow(name) })),
  ]);
  screen.open('Order', [...headings, ...rows.flat()]);
  expect((await call('da_element', { action: 'set', name: 'Price', value: '1' })).code).toBe('AMBIGUOUS');
  await call('da_element', { action: 'set', name: 'Price', near: 'Nuts', value: '2.50' });
  expect(rows.map(([, count, price]) => [count.value, price.value])).toEqual([
    ['', ''],
    ['', '2.50'],
  ]);
});

test('a menu that does not open is said not to, with the dialog that may keep it closed', async () => {
  const { screen, call } = startInMemory();
  const { pid } = screen.open('Ledger', [widget('menu', 'File', 20, 4)]);
  const area = { x: 400, y: 300, width: 300, height: 200 };
  const account = screen.open('Account', [], { pid, area });
  screen.open('Add entry', [], { pid, area, ownerId: account.id, isModal: true });
  expect((await call('da_menu', { path: ['File', 'Save'], window: 'Ledger' })).text).toMatch(
    /the menu "File" did not open.*Answer the dialog "Add entry" first/,
  );
});

test('a missing option is answered with the nearest ones first, and whole', async () => {
  const { screen, call } = startInMemory();
  const wanted = 'SVG - Scalable Vector Graphics (.svg;.svgz)';
  const options = [...Array.from({ length: 60 }, (_, at) => `Format ${at}`), wanted];
  screen.open('Export', [widget('select', 'Type', 20, 20, { value: options[0], options })]);
  const { text } = await call('da_element', { action: 'set', name: 'Type', value: 'SVG - Scalable Graphics (.svg)' });
  expect(text).toContain(`only "${wanted}", "Format`);
});

test('a thumbnail has half the size, and a click in it reaches the same place', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [widget('button', 'Send', 400, 300), widget('button', 'Drop', 200, 150)]);
  const { text } = await call('da_key', { key: 'Shift', observe: 'thumbnail' });
  expect(text).toContain('(400x300)');
  await call('da_click', { x: 210, y: 156, image: /img[\w-]+/.exec(text)[0] });
  expect(screen.pressed).toEqual(['Send']);
});

test('a menu that a program draws inside its window is followed without a tree, and no older text is taken for its item', async () => {
  const { screen, call } = startInMemory();
  const item = widget('label', 'Options', 20, 60, { tag: 'item' });
  const title = widget('label', 'Tools', 20, 4, { onPress: () => window.widgets.push(item) });
  const window = screen.open('Editor', [title, widget('label', 'Options', 400, 300, { tag: 'text' })], {
    tree: 'none',
  });
  await call('da_menu', { path: ['Tools', 'Options'] });
  expect(screen.pressed).toEqual(['Tools', 'item']);
});
