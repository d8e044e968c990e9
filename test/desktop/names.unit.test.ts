import { describe, expect, test } from 'vitest';
import { useVirtualClock } from '../memory/clock.ts';
import { field, widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

useVirtualClock();

async function click(tree, widgets, args) {
  const { screen, call } = startInMemory();
  screen.open('Form', widgets, { tree });
  return { ...(await call('da_click_text', args)), pressed: screen.pressed };
}
const button = (name, row = 0, more = {}) => widget('button', name, 40, 40 + 40 * row, more);

describe.for(['nested', 'none'])('with the tree %s', (tree) => {
  test.for([
    ['Save', 'Save…'],
    ['Save', 'Save...'],
    ['save as', 'Save As'],
    ['Save', 'Save (Ctrl+S)'],
    ['Save', 'Save Ctrl+Shift+S'],
    ['Save', '&Save'],
    ['Edit this page', 'Edit this page [e]'],
    ['Save', '\uf0c7 Save'],
    ['Save', '💾 Save'],
    ['保存', '保存(S)'],
    ['Preferences', 'Préférences'],
    ['-$50.00', '-$50.00'],
  ])('%j names the button %j', async ([text, label]) => {
    expect((await click(tree, [button(label)], { text })).pressed).toEqual([label]);
  });

  test.for([
    ['Save', "Don't Save"],
    ['Save', 'Save As'],
    ['$50.00', '-$50.00'],
    ['50.00', '50.00-'],
    ['5', '-5'],
    ['12', '1 2'],
    ['1,200.00', '(1,200.00)'],
    ['report.pdf', 'report.pdf.exe'],
    ['ann@example.com', 'mary.ann@example.com'],
    ['Gate', 'Gate F5'],
    ['Delete', 'Delete [12]'],
    ['👍 12', '👎 12'],
    ['Install', 'Uninstall'],
    ['Import', 'Export'],
    ['Lock', 'Look'],
    ['Contact', 'Contract'],
    ['Enable', 'Enabled'],
    ['Form', 'From'],
  ])('%j does not name the button %j, even with fuzzy', async ([text, label]) => {
    const { code, pressed, text: message } = await click(tree, [button(label)], { text, fuzzy: true });
    expect({ code, pressed }).toEqual({ code: 'NOT_FOUND', pressed: [] });
    expect(message).toContain(JSON.stringify(label));
  });

  test('a control comes before a text with its name, and twins are not guessed among', async () => {
    const label = widget('label', 'Delete', 300, 10);
    expect((await click(tree, [label, button('Delete', 1, { tag: 'button' })], { text: 'Delete' })).pressed).toEqual([
      'button',
    ]);
    expect(await click(tree, [button('Delete'), button('Delete', 1)], { text: 'Delete' })).toMatchObject({
      code: 'AMBIGUOUS',
      pressed: [],
    });
  });

  test('exact minds the case', async () => {
    expect((await click(tree, [button('ab-7')], { text: 'AB-7', exact: true })).code).toBe('NOT_FOUND');
  });

  test('a word of a sentence can be clicked, and the result gives the sentence', async () => {
    const sentence = 'Read the terms before you go on';
    expect((await click(tree, [widget('label', sentence, 40, 40)], { text: 'terms' })).data).toMatchObject({
      text: 'terms',
      partOf: sentence,
    });
  });
});

test("the tree's text overrules what OCR reads", async () => {
  expect((await click('nested', [button('AB-105')], { text: 'AB-1O5' })).code).toBe('NOT_FOUND');
  expect((await click('nested', [button("Don't Save", 0, { readAs: 'Save' })], { text: 'Save' })).code).toBe(
    'NOT_FOUND',
  );
});

test("fuzzy mends OCR's slips", async () => {
  const misread = [button('Cancel', 0, { readAs: 'Canoel' })];
  expect((await click('none', misread, { text: 'Cancel' })).code).toBe('NOT_FOUND');
  expect((await click('none', misread, { text: 'Cancel', fuzzy: true })).pressed).toEqual(['Cancel']);
});

test('a twin that OCR takes for a label is still a twin', async () => {
  const twins = [button('Delete'), button('Delete', 1, { readKind: 'label' })];
  expect((await click('none', twins, { text: 'Delete' })).code).toBe('AMBIGUOUS');
});

test('the nearest texts are those that share words', async () => {
  const { text } = await click(
    'nested',
    ['Sale', 'Export the current page', 'Save all'].map((name, row) => button(name, row)),
    { text: 'Save the current page' },
  );
  expect(text).toContain('the nearest texts are "Export the current page" (button), "Save all"');
});

test('no OCR runs when the tree has answered', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [field('Email', 100, 20), button('Send', 1)]);
  await call('da_element', { action: 'set', name: 'Email', value: 'a@example.org' });
  await call('da_click_text', { text: 'Send' });
  expect([screen.pressed, screen.readings]).toEqual([['Send'], 0]);
});

test('a name out of view is scrolled to, in its own row', async () => {
  const { screen, call } = startInMemory();
  const row = (at) => {
    const ancestors = [{ id: `row ${at}`, kind: 'row' }];
    return [
      widget('label', `Invoice ${at}`, 20, 40 * at + 6, { ancestors }),
      widget('button', 'Pay', 300, 40 * at, { ancestors, tag: at }),
    ];
  };
  screen.open('List', Array.from({ length: 100 }, (_, at) => row(at)).flat());
  expect((await call('da_click_text', { text: 'Pay', near: 'Invoice 71' })).data.near).toBe('Invoice 71');
  expect(screen.pressed).toEqual([71]);
});

test('a target that comes late is waited for', async () => {
  const { screen, call } = startInMemory();
  const window = screen.open('Setup', [button('Cancel')], { tree: 'none' });
  screen.afterReading = () => screen.readings === 2 && window.widgets.push(button('Continue', 1));
  await call('da_click_text', { text: 'Continue', timeoutMs: 60_000 });
  expect(screen.pressed).toEqual(['Continue']);
});

test('the modal dialog comes first, then the focused window, and nothing reaches past the dialog', async () => {
  const { screen, call } = startInMemory();
  const open = (title, x, more) =>
    screen.open(title, [button('OK', 0, { tag: title }), button(`Only ${title}`, 1)], {
      area: { x, y: 0, width: 250, height: 200 },
      ...more,
    });
  const [, main] = [open('Other', 0), open('Main', 260)];
  await call('da_click_text', { text: 'OK' });
  open('Question', 520, { ownerId: main.id, isModal: true, pid: main.pid });
  screen.focusedId = main.id;
  await call('da_click_text', { text: 'OK' });
  expect((await call('da_element', { action: 'press', name: 'Only Main', window: 'Main' })).text).toMatch(
    /^STALE: the dialog "Question"/,
  );
  expect(screen.pressed).toEqual(['Main', 'Question']);
});
