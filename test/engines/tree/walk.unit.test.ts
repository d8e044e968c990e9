import { expect, test } from 'vitest';
import { MAX_CONTROLS } from '../../../src/desktop/accessibility.ts';
import { branchAt, inspectBranch } from '../../../src/engines/tree/branch.ts';
import { Walk } from '../../../src/engines/tree/walk.ts';

const at = (y, height = 20) => ({ x: 0, y, width: 200, height });
const node = (id, area, details = {}) => ({ id, area, presence: 'showing', ...details });
const button = (id, y, details) => node(id, at(y), { role: 'button', name: id, ...details });
const window = (...children) => node('window', at(0, 100), { clip: 'inside', children });

const source = {
  async *children({ children = [] }) {
    for (const child of children) yield [await child];
  },
  describe: async ({ role, name, rowCount }) => role && { role, name, states: [], rowCount },
  isOpaque: ({ node: { role } }) => role === 'canvas',
};

async function walked(root, purpose = 'view', options = {}) {
  const walk = new Walk(source, purpose, options);
  await walk.add(root);
  return walk;
}
const names = (controls) => controls.map(({ name }) => name);

test('a view is clipped by its containers, except for a menu', async () => {
  const menu = node('menu', at(0), { clip: 'anywhere', holdsPopup: true, children: [button('Quit', 300)] });
  const { controls } = (
    await walked(window(button('Half', 90), button('Below', 120), button('Hidden', 0, { presence: 'hidden' }), menu))
  ).tree();
  expect(controls.filter(({ role }) => role === 'button')).toMatchObject([
    { name: 'Half', area: at(90), shown: at(90, 10) },
    { name: 'Quit', shown: at(300), isInPopup: true },
  ]);
});

test('what scrolls says how far, and a search reaches what is out of view but not what is hidden', async () => {
  const rows = Array.from({ length: 50 }, (_, row) => {
    const presence = row >= 2 && row < 7 ? 'showing' : 'away';
    const children = [`Invoice ${row}`, 'Delete'].map((name) =>
      button(`${name} of ${row}`, 20 * row - 40, { name, presence }),
    );
    return node(`row ${row}`, at(20 * row - 40), { kind: 'row', presence, children });
  });
  const root = window(
    node('list', at(0, 100), { clip: 'inside', children: [...rows, button('Invoice 40', 0, { presence: 'hidden' })] }),
  );
  expect((await walked(root)).tree().controls[0]).toMatchObject({
    id: 'list',
    scroll: { contentHeight: 1000, top: 40 },
  });
  const found = (await walked(root, 'search')).matches((name) => name === 'Invoice 40');
  const row = found.filter(({ ancestors }) => ancestors.at(-1).id === 'row 40');
  expect(found.length).toBeLessThan(10);
  expect(found.filter(({ name }) => name === 'Invoice 40')).toHaveLength(1);
  expect(row).toMatchObject([{ name: 'Invoice 40', shown: undefined }, { name: 'Delete' }]);
  expect(row[0].ancestors).toBe(row[1].ancestors);
});

test('the cells of a table without rows get a row as an ancestor, from a walk and from a path alike', async () => {
  const cells = [0, 1].map((row) =>
    button(`cell ${row}`, 20 * row, { role: 'cell', row: String(row), cell: { row, column: 0 } }),
  );
  const table = node('table', at(0, 40), { kind: 'table', role: 'group', name: '', rowCount: 30, children: cells });
  const root = window(table);
  const [group, first, second] = (await walked(root)).tree().controls;
  expect(group.scroll).toEqual({ contentHeight: 600, top: 0 });
  expect(first.ancestors.map(({ kind }) => kind)).toEqual([undefined, 'table', 'row']);
  expect(first.ancestors[2].id).not.toBe(second.ancestors[2].id);
  expect(await inspectBranch(source, branchAt([root, table, cells[1]]))).toEqual(second);
});

test('never enters a password, and ends in a loop', async () => {
  const root = window(button('PIN', 0, { role: 'password', children: [button('1234', 0)] }));
  root.children.push(root);
  expect(names((await walked(root, 'document')).document().parts)).toEqual(['PIN']);
});

test('is complete only without an opaque area or a gap', async () => {
  expect((await walked(window(button('OK', 0)))).tree().isComplete).toBe(true);
  const drawn = (await walked(window(button('OK', 0), button('Chart', 20, { role: 'canvas' })))).tree();
  expect([drawn.isComplete, drawn.opaque]).toEqual([undefined, [at(20)]]);
  const crowd = Array.from({ length: MAX_CONTROLS + 1 }, (_, index) => button(`Button ${index}`, 0));
  const { controls, gap, isComplete } = (await walked(window(...crowd))).tree();
  expect([controls.length, gap, isComplete]).toEqual([MAX_CONTROLS, 'cut', undefined]);
});

test('a program that falls silent leaves the start of its document, with no hole', async () => {
  const stuck = node('stuck', at(20), { children: [button('Second', 20), new Promise(() => undefined)] });
  const together = {
    ...source,
    children: (parent) => (parent.id === 'window' ? [parent.children] : source.children(parent)),
  };
  const walk = new Walk(together, 'view');
  await walk.untilSilent(walk.add(window(button('First', 0), stuck, button('Last', 40))));
  expect(names(walk.tree().controls)).toEqual(['First', 'Second', 'Last']);
  expect(walk.document()).toMatchObject({ parts: [{ name: 'First' }, { name: 'Second' }], gap: 'silent' });
});
