import { expect, test } from 'vitest';
import { widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

const steps = (...list) => ({ steps: list.map(([tool, args]) => ({ tool, args })) });

test('a batch checks every ref before any step runs', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', []);
  const { text } = await call(
    'da_batch',
    steps(['da_type', { text: 'no' }], ['da_element', { action: 'press', ref: 'aa1' }]),
  );
  expect([text.slice(0, 37), screen.keys]).toEqual(['STALE: no step ran, because of step 2', []]);
});

test('a batch that loses its desktop says which steps ran', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [widget('button', 'Quit', 20, 20, { onPress: () => (screen.isGone = true) })]);
  const reply = await call(
    'da_batch',
    steps(
      ['da_type', { text: 'one' }],
      ['da_click_text', { text: 'Quit' }],
      ['da_wait_for_window', { window: 'Never' }],
    ),
  );
  expect(reply).toMatchObject({
    code: 'NO_DISPLAY',
    hasActed: true,
    text: expect.stringMatching(/These ran:\n1\. da_type/),
  });
});

test("one client's observe does not diff against another's snapshot", async () => {
  const { screen, call, pipeline } = startInMemory();
  const [first, second] = [pipeline.client('first'), pipeline.client('second')];
  const window = screen.open('Form', [widget('button', 'Send', 20, 20)]);
  await call('da_snapshot', {}, first);
  window.widgets.push(widget('label', 'Three new messages', 20, 300));
  await call('da_snapshot', {}, second);
  expect((await call('da_key', { key: 'Shift', observe: 'changes' }, first)).text).toMatch(
    /^\+ \w+ label "Three new messages"/m,
  );
});

test('takes the prefixed names and the placeholders that models send', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [widget('button', 'Send', 20, 20)]);
  const filled = {
    text: 'Send',
    window: '',
    near: '',
    kind: '',
    lang: '',
    observe: '',
    displayId: 0,
    region: { x: 0, y: 0, width: 0, height: 0 },
  };
  await call(
    'da_batch',
    steps(['mcp__da-mcp__da_click_text', filled], ['da-mcp_da_window_focus', { title: 'Form', pid: 0, hwnd: 0 }]),
  );
  expect(screen.pressed).toEqual(['Send']);
});

test('no description, instruction or hint names a tool that is not offered', async () => {
  const { screen, call, pipeline } = startInMemory({ readOnly: true, disabledTools: 'da_snapshot,da_wait_for_text' });
  screen.open('Form', [widget('checkbox', 'Backups', 20, 20)]);
  const texts = [
    JSON.stringify(pipeline.listing),
    pipeline.instructions,
    (await call('da_find_text', { text: 'Nowhere' })).text,
  ];
  const offered = pipeline.tools.map(({ name }) => name);
  expect(
    texts
      .join(' ')
      .match(/da_[a-z_]+/g)
      .filter((name) => !offered.includes(name)),
  ).toEqual([]);
  expect((await call('da_element', { action: 'read', name: 'Backups' })).data.kind).toBe('checkbox');
  expect((await call('da_element', { action: 'toggle', name: 'Backups' })).code).toBe('DISABLED');
});

test('an outline has a line for a row and for a sentence, marks OCR, and can be narrowed', async () => {
  const { screen, call } = startInMemory();
  const ancestors = [{ id: 'p', kind: 'paragraph' }];
  const cell = (name, value, column) => widget('cell', name, 20 + 100 * column, 100, { value, width: 100 });
  const parts = [
    ['This is', 20],
    ['very', 84],
    ['important.', 124],
  ].map(([text, x]) => widget('label', text, x, 20, { ancestors }));
  screen.open('Legacy', [widget('label', 'Commit 66a4', 20, 20)], {
    tree: 'none',
    area: { x: 500, y: 0, width: 300, height: 200 },
  });
  screen.open('Sheet', [...parts, cell('A7', 'INV-1', 0), cell('B7', '', 1), cell('C7', '23.50', 2)], {
    area: { x: 0, y: 0, width: 480, height: 200 },
  });
  const { text } = await call('da_snapshot');
  expect(text).toMatch(/^\w+ label "This is very important\." \d+,\d+\n\w+ row A7 "INV-1 \| {2}\| 23\.50"$/m);
  expect(text).not.toMatch(/\bocr\b/);
  expect((await call('da_snapshot', { find: 'inv' })).items).toMatchObject([{ name: 'A7' }]);
  expect((await call('da_snapshot', { window: 'Legacy' })).text).toMatch(/\bocr\b.*\n\w+ label "Commit 66a4"/);
});
