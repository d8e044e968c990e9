import { expect, test } from 'vitest';
import { markdownOf } from '../../../src/desktop/document/markdown.ts';

/** `[kind or role, details, ...children]` becomes parts. A text is a label. */
function partsOf(tree) {
  let count = 0;
  const KINDS = ['page', 'paragraph', 'table', 'row', 'box'];
  function visit(node, ancestors) {
    const id = String(++count);
    if (typeof node === 'string') return [{ id, role: 'label', name: node, states: [], ancestors }];
    const [type, details, ...children] = node;
    const kind = type === 'item' ? 'row' : KINDS.slice(0, -1).find((each) => each === type);
    const inside = [...ancestors, { id, kind }];
    const own = KINDS.includes(type) ? [] : [{ id, role: type, name: '', states: [], ancestors, ...details }];
    return [...own, ...children.flatMap((child) => visit(child, inside))];
  }
  return visit(tree, []);
}
const page = (...children) => markdownOf(partsOf(['page', {}, ...children])).split('\n');
const row = (...cells) => [
  'row',
  {},
  ...cells.map((cell) => (typeof cell === 'string' ? ['cell', { name: cell }] : cell)),
];

test('a sentence is one line, and nothing is said twice', () => {
  expect(
    page(
      ['heading', { name: 'Terms', level: 1 }, 'Terms'],
      ['paragraph', {}, 'Pay ', 'with', 'in ', ['link', { name: '30 days' }, '30 days'], '.'],
      ['box', {}, 'if x:\n    y()\n'],
    ),
  ).toEqual(['# Terms', 'Pay within 30 days.', 'if x:', '    y()']);
});

test('a table keeps its empty cells and its repeated rows, and a bar in a cell stays text', () => {
  const mixed = ['cell', { name: 'cut na' }, 'a|b ', ['link', { name: 'open' }], ['box', {}, 'next']];
  expect(page('Before', ['table', {}, row('A', 'B'), row('', '1'), row('', '1'), row(mixed, 'x\ny')], 'After')).toEqual(
    ['Before', '', '| A | B |', '|---|---|', '|  | 1 |', '|  | 1 |', '| a\\|b open next | x y |', '', 'After'],
  );
});

test('a list has a line for each item, indented by its depth', () => {
  expect(
    page(
      ['item', {}, '• ', 'One ', ['button', { name: 'Delete' }], ['item', { name: 'Inner' }]],
      ['item', { name: 'Two' }],
      ['item', { name: 'Two' }],
    ),
  ).toEqual(['- One [Delete]', '  - Inner', '- Two', '- Two']);
});

test('fields give their values, and a password never does', () => {
  expect(
    page(
      ['box', {}, ['input', { name: 'Day', value: '03/04' }, ['input', { name: 'Month', value: '03' }]]],
      ['box', {}, ['password', { name: 'PIN', value: '1234' }, '1234']],
      ['box', {}, ['checkbox', { name: 'All', states: ['mixed'] }], ['radio', { name: 'Air', states: ['checked'] }]],
      ['box', {}, ['input', { value: 'a\n\n  b', states: ['multiline'] }]],
    ),
  ).toEqual(['[Day: 03/04]', '[PIN: (password)]', '[-] All (x) Air', 'a', '', '  b']);
});

test("a sheet's cells stand at their addresses", () => {
  const cell = (name, at, column, value) => ['cell', { name, value, cell: { row: at, column } }];
  expect(page(['table', {}, row(cell('A1', 0, 0, 'Id')), row(cell('C7', 6, 2, '-3.50'))])).toEqual([
    '|  | A | B | C |',
    '|---|---|---|---|',
    '| 1 | Id |',
    '| 7 |  |  | -3.50 |',
  ]);
});

test("a native window's controls have a line each", () => {
  expect(markdownOf(partsOf(['box', {}, 'First', 'Second', ['button', { name: 'OK' }]]))).toBe('First\nSecond\n[OK]');
});
