// The cells of a native table, list or sheet, which has no objects for its rows and is asked by row and column.
import { centerOf, intersection, type Rect } from '../../../base/geometry.ts';
import { type Control, MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import type { Accessible } from './accessible.ts';
import { areaOf, cellId, type Node, type Position, pageOf } from './node.ts';
import { fromScreen } from './placement.ts';
import { batchesOf, range, showingAround } from './ranges.ts';
import { isFilled, isSheet, usedColumns, usedRows } from './sheets.ts';
import { AtRole, has, roleSet } from './vocabulary.ts';

export interface Child extends Position {
  readonly object: Accessible;
}

export interface Grid {
  readonly rows: number;
  readonly columns: number;
}

const TABLES = roleSet('table', 'treeTable', 'tree');
/** Asking for this many cells is quicker than searching for those that show. */
const FEW_CELLS = 60;
const CELLS_AT_ONCE = 256;
/** A sheet is read on until this many rows in a run are empty. */
const EMPTY_ROWS_AT_END = 100;
/** A note beside a table may stand in a column that the samples found empty. */
const SPARE_COLUMNS = 2;
/** Where to look for a first cell, as shares of the table's height. The top may be a header, and the bottom empty. */
const SEED_HEIGHTS = [0.5, 0.2, 0.08];

const grids = new WeakMap<Node, Promise<Grid | undefined>>();

async function measure({ object, childCount: count }: Node): Promise<Grid | undefined> {
  const [rows = 0, columns = 0] = await Promise.all(
    ['Table.NRows', 'Table.NColumns'].map((name) => object.property<number>(name)),
  );
  // A sheet's count of children overflows.
  const holdsCellsItself = count < 0 || count >= Math.min(rows * columns, 2 ** 30);
  return rows * columns > 0 && holdsCellsItself ? { rows, columns } : undefined;
}

/** Its size, if it is such a table. */
export function gridOf(node: Node): Promise<Grid | undefined> | undefined {
  if (pageOf(node) || !(TABLES.has(node.role) || has(node.states, 'managesDescendants'))) return undefined;
  const grid = grids.get(node) ?? measure(node);
  grids.set(node, grid);
  return grid;
}

async function cellsAt({ object: table }: Node, rows: readonly number[], columns: readonly number[]): Promise<Child[]> {
  const cells = rows.flatMap((row) =>
    columns.map(async (column): Promise<Child[]> => {
      const object = await table.cellAt(row, column);
      return object ? [{ object, id: cellId(table, row, column), cell: { row, column }, row: String(row) }] : [];
    }),
  );
  return (await Promise.all(cells)).flat();
}

async function headerAt(table: Accessible, side: 'Row' | 'Column', index: number): Promise<Child[]> {
  const object = await table.related(table.ask(`Table.Get${side}Header`, 'i', index));
  return object ? [{ object, id: object.key, row: side === 'Row' ? String(index) : 'header' }] : [];
}

async function columnHeaders({ object, role }: Node, columns: readonly number[]): Promise<Child[]> {
  if (role === AtRole.list) return [];
  return (await Promise.all(columns.map((column) => headerAt(object, 'Column', column)))).flat();
}

/** Qt numbers its rows in headers of their own, which programs may give names. */
async function rowsAt(table: Node, rows: readonly number[], columns: readonly number[]): Promise<Child[]> {
  if (table.object.route.toolkit !== 'qt' || table.role !== AtRole.table) return cellsAt(table, rows, columns);
  const parts = rows.flatMap((row) => [headerAt(table.object, 'Row', row), cellsAt(table, [row], columns)]);
  return (await Promise.all(parts)).flat();
}

async function cellInView({ object, placement }: Node, view: Rect): Promise<NonNullable<Control['cell']>> {
  for (const share of SEED_HEIGHTS) {
    const point = { x: Math.min(centerOf(view).x, view.x + 60 * placement.scale), y: view.y + view.height * share };
    const index = await (await object.childAt(fromScreen(placement, point)))?.ask<number>(
      'Accessible.GetIndexInParent',
    );
    if (index === undefined) continue;
    const [row = -1, column = -1] = await Promise.all(
      ['Table.GetRowAtIndex', 'Table.GetColumnAtIndex'].map((method) => object.ask<number>(method, 'i', index)),
    );
    if (row >= 0 && column >= 0) return { row, column };
  }
  return { row: 0, column: 0 };
}

export async function cellsInView(table: Node, grid: Grid, view: Rect): Promise<Child[]> {
  let rows = range(0, Math.min(grid.rows, FEW_CELLS));
  let columns = range(0, Math.min(grid.columns, FEW_CELLS));
  if (grid.rows * grid.columns > FEW_CELLS) {
    const shows = async (row: number, column: number): Promise<boolean> => {
      const extents = await (await table.object.cellAt(row, column))?.extents();
      return extents !== undefined && intersection(areaOf(table.placement, extents), view) !== undefined;
    };
    const seed = await cellInView(table, view);
    [rows, columns] = await Promise.all([
      showingAround(seed.row, grid.rows, (row) => shows(row, seed.column)),
      showingAround(seed.column, grid.columns, (column) => shows(seed.row, column)),
    ]);
  }
  const kept = rows.slice(0, Math.ceil(MAX_CONTROLS / columns.length) + 1);
  return (await Promise.all([columnHeaders(table, columns), rowsAt(table, kept, columns)])).flat();
}

/** Only the cells that hold something. */
async function* filledCells(sheet: Node, grid: Grid): AsyncGenerator<Child[]> {
  let used = await usedRows(sheet.object, grid.rows);
  const width = await usedColumns(sheet.object, used, grid.columns);
  const columns = range(0, Math.min(grid.columns, width + SPARE_COLUMNS));
  const step = Math.ceil(CELLS_AT_ONCE / columns.length);
  for (let first = 0; first < Math.min(grid.rows, used + EMPTY_ROWS_AT_END); first += step) {
    const cells = await cellsAt(sheet, range(first, Math.min(grid.rows, first + step)), columns);
    const verdicts = await Promise.all(cells.map(({ object }) => isFilled(object)));
    const filled = cells.filter((_, index) => verdicts[index]);
    used = Math.max(used, (filled.at(-1)?.cell?.row ?? -1) + 1);
    yield filled;
  }
}

/** In batches, from the top. With `address`, a sheet gives that one cell. */
export async function* allCells(table: Node, grid: Grid, address?: Control['cell']): AsyncGenerator<Child[]> {
  if (isSheet(table)) {
    const isInSheet = address && address.row < grid.rows && address.column < grid.columns;
    if (isInSheet) yield await cellsAt(table, [address.row], [address.column]);
    else yield* filledCells(table, grid);
    return;
  }
  const columns = range(0, grid.columns);
  yield await columnHeaders(table, columns);
  for (const rows of batchesOf(range(0, grid.rows), Math.ceil(CELLS_AT_ONCE / grid.columns)))
    yield await rowsAt(table, rows, columns);
}
