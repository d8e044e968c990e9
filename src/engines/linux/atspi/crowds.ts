// Finds the children that show among thousands, or among the billions of a spreadsheet, without asking each.
import { intersection, moved, type Rect } from '../../../base/geometry.ts';
import { MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import type { Accessible } from './accessible.ts';
import { type Child, cellId, type Node, stateSetOf } from './node.ts';
import { has, roleSet } from './vocabulary.ts';

const TABLES = roleSet('table', 'treeTable', 'tree');
const FEW_CHILDREN = 200;
const MOST_LISTED_CHILDREN = 100_000;
const MOST_SAMPLES = 1500;
const BLOCK = 16;
/** Where to look for a first cell, as shares of the table's height. The top may be a header, and the bottom empty. */
const SEED_HEIGHTS = [0.5, 0.2, 0.08];

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);

/** The indexes that show, from a seed outwards until a whole block does not. */
async function around(seed: number, count: number, shows: (index: number) => Promise<boolean>): Promise<number[]> {
  async function side(step: number, first: number): Promise<number[]> {
    const found: number[] = [];
    for (let start = first; found.length < MAX_CONTROLS; start += step * BLOCK) {
      const block = range(0, BLOCK)
        .map((offset) => start + step * offset)
        .filter((index) => index >= 0 && index < count);
      const verdicts = await Promise.all(block.map(shows));
      if (!verdicts.includes(true)) break;
      found.push(...block.filter((_, at) => verdicts[at]));
    }
    return found;
  }
  const [before, after] = await Promise.all([side(-1, seed - 1), side(1, seed)]);
  return [...before.reverse(), ...after];
}

async function seedCell(table: Accessible, { x, y, width, height }: Rect): Promise<number[]> {
  for (const share of SEED_HEIGHTS) {
    const hit = await table.childAt({ x: x + Math.min(width / 2, 60), y: y + height * share });
    const index = await hit?.ask<number>('Accessible.GetIndexInParent');
    if (index === undefined) continue;
    const [row = -1, column = -1] = await Promise.all(
      ['Table.GetRowAtIndex', 'Table.GetColumnAtIndex'].map((method) => table.ask<number>(method, 'i', index)),
    );
    if (row >= 0 && column >= 0) return [row, column];
  }
  return [0, 0];
}

async function cellsIn(table: Accessible, view: Rect, rowCount: number, columnCount: number): Promise<Child[]> {
  const shows = async (row: number, column: number): Promise<boolean> => {
    const cell = await table.cellAt(row, column);
    return cell !== undefined && intersection(await cell.extents(), view) !== undefined;
  };
  const [row, column] = await seedCell(table, view);
  const [rows, columns] = await Promise.all([
    around(row, rowCount, (index) => shows(index, column)),
    around(column, columnCount, (index) => shows(row, index)),
  ]);
  const headers = columns.map(async (index) => ({
    object: await table.related(table.ask('Table.GetColumnHeader', 'i', index)),
  }));
  const cells = rows
    .flatMap((down) => columns.map((across) => [down, across]))
    .slice(0, MAX_CONTROLS)
    .map(async ([down, across]) => ({ object: await table.cellAt(down, across), id: cellId(table, down, across) }));
  const found = await Promise.all([...headers, ...cells]);
  return found.flatMap(({ object, ...rest }) => (object ? { object, ...rest } : []));
}

/** Those that show lie together, so a sample finds them. What it misses is left to OCR. */
async function showingAmong(children: readonly Accessible[]): Promise<Accessible[]> {
  const verdicts = new Map<number, Promise<boolean>>();
  const shows = (index: number): Promise<boolean> => {
    const verdict = verdicts.get(index) ?? stateSetOf(children[index]).then((states) => has(states, 'showing'));
    verdicts.set(index, verdict);
    return verdict;
  };
  const stride = Math.max(BLOCK / 2, Math.ceil(children.length / MOST_SAMPLES));
  const samples = [...range(0, Math.ceil(children.length / stride)).map((at) => at * stride), children.length - 1];
  await Promise.all(samples.map(shows));
  const found = new Set<number>();
  for (const seed of samples) {
    if (found.size >= MAX_CONTROLS || found.has(seed) || !(await shows(seed))) continue;
    for (const index of await around(seed, children.length, shows)) found.add(index);
  }
  return [...found].sort((a, b) => a - b).map((index) => children[index]);
}

/** The children that may show in `view`. */
export async function childrenInView({ object, role, states, correction = 0 }: Node, view: Rect): Promise<Child[]> {
  if (TABLES.has(role) || has(states, 'managesDescendants')) {
    const [count = 0, rows = 0, columns = 0] = await Promise.all(
      ['Accessible.ChildCount', 'Table.NRows', 'Table.NColumns'].map((name) => object.property<number>(name)),
    );
    const isGrid = count < 0 || count >= Math.min(rows * columns, MOST_LISTED_CHILDREN);
    if (rows * columns > FEW_CHILDREN && isGrid) return cellsIn(object, moved(view, 0, -correction), rows, columns);
    if (count < 0 || count > MOST_LISTED_CHILDREN) return [];
  }
  const children = await object.children();
  return (children.length > FEW_CHILDREN ? await showingAmong(children) : children).map((child) => ({ object: child }));
}
