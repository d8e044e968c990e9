// Lists a node's children for the shared walk.
import { intersection, type Rect } from '../../../base/geometry.ts';
import { type Control, MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import { asDisplayed } from './editors.ts';
import { childListOf } from './long-lists.ts';
import { childNode, factsOf, isPrintedPage, type Node, pageOf } from './node.ts';
import { batchesOf, range } from './ranges.ts';
import { allCells, type Child, cellsInView, gridOf } from './tables.ts';
import { EMBEDDED_OBJECT, hasTextRuns, linesOf, printedTextOf, runsOf } from './text.ts';
import { AtRole, roleSet } from './vocabulary.ts';

export interface ChildOptions {
  /** False saves a request for each node of a page or a table, whose areas are then empty. */
  readonly withPlaces: boolean;
  /** The only cell of a sheet that is wanted. */
  readonly address?: Control['cell'];
}

const LEAVES = roleSet('icon', 'image', 'passwordText', 'slider', 'progressBar', 'levelBar', 'checkBox', 'scrollBar');
const CELLS = roleSet('tableCell', 'columnHeader', 'rowHeader');
const CHILDREN_AT_ONCE = 64;

function isLeaf({ role, name, text, parent, page }: Node): boolean {
  // Chromium gives <strong> and <code> the role of plain text, and then keeps the text itself in their children.
  if (role === AtRole.static) return name !== '' || !page;
  return (
    text !== undefined ||
    LEAVES.has(role) ||
    (role === AtRole.tableCell && parent?.parent?.role === AtRole.documentSpreadsheet)
  );
}

async function nodeOf(parent: Node, child: Child, { withPlaces }: ChildOptions): Promise<Node> {
  const facts = await factsOf(child.object, withPlaces || (!pageOf(parent) && !child.cell));
  const row = parent.role === AtRole.tableRow && CELLS.has(facts.role) ? parent.index : undefined;
  return childNode(facts, parent, row === undefined ? child : { ...child, cell: { row, column: child.index ?? 0 } });
}

/** One request shows that a page's cell, link or heading holds nothing but its name, where its child would take five. */
async function holdsOnlyItsName({ object, role, name, page, childCount }: Node): Promise<boolean> {
  if (!page || !(CELLS.has(role) || role === AtRole.link || role === AtRole.heading) || childCount > 1) return false;
  if (childCount === 0) return name !== '';
  const text = await object.ask<string>('Text.GetText', 'ii', 0, -1);
  return text?.trim() === name.trim() && !text.includes(EMBEDDED_OBJECT);
}

export async function* childrenOf(node: Node, view: Rect | undefined, options: ChildOptions): AsyncGenerator<Node[]> {
  if (isLeaf(node) || (await holdsOnlyItsName(node))) return;
  if (node.role === AtRole.terminal) return yield await linesOf(node, view !== undefined);
  if (isPrintedPage(node) && !options.withPlaces) yield [await printedTextOf(node)];
  const grid = await gridOf(node);
  if (grid) {
    const inner = view && (intersection(view, node.area) ?? view);
    for await (const cells of inner ? [cellsInView(node, grid, inner)] : allCells(node, grid, options.address))
      yield await Promise.all(cells.map((cell) => nodeOf(node, cell, options)));
    return;
  }
  const [list, runs] = await Promise.all([childListOf(node), hasTextRuns(node) ? runsOf(node) : undefined]);
  const withTextBefore = async (index: number): Promise<Node[]> => {
    const [texts = [], object] = await Promise.all([runs?.(index, options.withPlaces), list.at(index)]);
    return object ? [...texts, await nodeOf(node, { object, id: object.key, index }, options)] : texts;
  };
  const indexes = view ? await list.inView(view) : range(0, list.length);
  let previous: Node | undefined;
  for (const batch of batchesOf(indexes, view ? MAX_CONTROLS : CHILDREN_AT_ONCE)) {
    const nodes = (await Promise.all(batch.map(withTextBefore))).flat();
    yield options.withPlaces ? nodes : await asDisplayed(node, nodes, previous);
    previous = nodes.at(-1);
  }
  if (runs) yield await runs(list.length, options.withPlaces);
}
