// Lists a node's children for the shared walk. Of a long list it asks only about those that are wanted.
import { intersection, type Rect } from '../../../base/geometry.ts';
import { type Control, MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import type { Address } from '../dbus-message.ts';
import type { Accessible } from './accessible.ts';
import { areaOf, childNode, factsOf, type Node, pageOf, stateSetOf } from './node.ts';
import { BLOCK, batchesOf, range, showingAround } from './ranges.ts';
import { allCells, type Child, cellsInView, gridOf } from './tables.ts';
import { EMBEDDED_OBJECT, hasTextRuns, linesOf, runsOf } from './text.ts';
import { AtRole, has, roleSet, SHOWING_STATES } from './vocabulary.ts';

export interface ChildOptions {
  /** False saves a request for each node of a page or a table, whose areas are then empty. */
  readonly withPlaces: boolean;
  /** The only cell of a sheet that is wanted. */
  readonly address?: Control['cell'];
}

const LEAVES = roleSet('icon', 'image', 'passwordText', 'slider', 'progressBar', 'levelBar', 'checkBox', 'scrollBar');
const CELLS = roleSet('tableCell', 'columnHeader', 'rowHeader');
const FEW_CHILDREN = 200;
const CHILDREN_AT_ONCE = 64;
const MAX_LISTED_CHILDREN = 200_000;
const MAX_SAMPLES = 1500;
const MATCH_ALL = 1;
const IN_ORDER = 1;

function isLeaf({ role, name, text, parent, page }: Node): boolean {
  // Chromium gives <strong> and <code> the role of plain text, and then keeps the text itself in their children.
  if (role === AtRole.static) return name !== '' || !page;
  return (
    text !== undefined ||
    LEAVES.has(role) ||
    (role === AtRole.tableCell && parent?.parent?.role === AtRole.documentSpreadsheet)
  );
}

/** One request, which programs that use ATK answer. It must not descend: in a spreadsheet that would never return. */
async function showingByCollection(parent: Accessible, children: readonly Accessible[]): Promise<number[] | undefined> {
  const rule = [SHOWING_STATES, MATCH_ALL, {}, MATCH_ALL, [], MATCH_ALL, [], MATCH_ALL, false];
  const signature = '(aiia{ss}iaiiasib)uib';
  const found = await parent.ask<Address[]>('Collection.GetMatches', signature, rule, IN_ORDER, MAX_CONTROLS, false);
  const paths = new Set(found?.map(([, path]) => path));
  return found && children.flatMap(({ address: [, path] }, index) => (paths.has(path) ? index : []));
}

/** Those that show lie together, so a sample finds them. Qt says that all show, so their places are asked too. */
async function showingBySample({ placement }: Node, children: readonly Accessible[], view: Rect): Promise<number[]> {
  const verdicts = new Map<number, Promise<boolean>>();
  const ask = async (child: Accessible): Promise<boolean> =>
    has(await stateSetOf(child), 'showing') &&
    intersection(areaOf(placement, await child.extents()), view) !== undefined;
  const shows = (index: number): Promise<boolean> => {
    const verdict = verdicts.get(index) ?? ask(children[index]);
    verdicts.set(index, verdict);
    return verdict;
  };
  const stride = Math.max(BLOCK / 2, Math.ceil(children.length / MAX_SAMPLES));
  const samples = [...range(0, Math.ceil(children.length / stride)).map((at) => at * stride), children.length - 1];
  await Promise.all(samples.map(shows));
  const found = new Set<number>();
  for (const seed of samples) {
    if (found.size >= MAX_CONTROLS || found.has(seed) || !(await shows(seed))) continue;
    for (const index of await showingAround(seed, children.length, shows)) found.add(index);
  }
  return [...found];
}

/** The first and the last are among them, as they tell how far the content reaches. */
async function indexesInView(node: Node, children: readonly Accessible[], view: Rect): Promise<number[]> {
  if (children.length <= FEW_CHILDREN) return range(0, children.length);
  const showing = (await showingByCollection(node.object, children)) ?? (await showingBySample(node, children, view));
  return [...new Set([0, ...showing, children.length - 1])].sort((a, b) => a - b);
}

async function objectsIn({ object, states }: Node): Promise<Accessible[]> {
  if (!has(states, 'managesDescendants')) return object.children();
  const count = (await object.property<number>('Accessible.ChildCount')) ?? 0;
  return count < 0 || count > MAX_LISTED_CHILDREN ? [] : object.children();
}

function nodesOf(parent: Node, children: readonly Child[], { withPlaces }: ChildOptions): Promise<Node[]> {
  const rowIndex = parent.role === AtRole.tableRow ? parent.index : undefined;
  return Promise.all(
    children.map(async (child) => {
      const facts = await factsOf(child.object, withPlaces || (!pageOf(parent) && !child.cell));
      const isCell = rowIndex !== undefined && CELLS.has(facts.role);
      return childNode(facts, parent, isCell ? { ...child, cell: { row: rowIndex, column: child.index ?? 0 } } : child);
    }),
  );
}

/** A page's cell whose name is all that it holds has only that text as its child. */
async function holdsOnlyItsName({ object, role, name, page }: Node): Promise<boolean> {
  if (!page || !CELLS.has(role)) return false;
  const text = await object.ask<string>('Text.GetText', 'ii', 0, -1);
  return text?.trim() === name.trim() && !text.includes(EMBEDDED_OBJECT);
}

export async function* childrenOf(node: Node, view: Rect | undefined, options: ChildOptions): AsyncGenerator<Node[]> {
  if (isLeaf(node) || (await holdsOnlyItsName(node))) return;
  if (node.role === AtRole.terminal) return yield await linesOf(node, view !== undefined);
  const grid = await gridOf(node);
  if (grid) {
    const inner = view && (intersection(view, node.area) ?? view);
    for await (const cells of inner ? [cellsInView(node, grid, inner)] : allCells(node, grid, options.address))
      yield await nodesOf(node, cells, options);
    return;
  }
  const [objects, runs] = await Promise.all([objectsIn(node), hasTextRuns(node) ? runsOf(node) : undefined]);
  const indexes = view ? await indexesInView(node, objects, view) : range(0, objects.length);
  const runBefore = async (index: number): Promise<Node[]> => (await runs?.(index, options.withPlaces)) ?? [];
  for (const batch of batchesOf(indexes, view ? MAX_CONTROLS : CHILDREN_AT_ONCE)) {
    const children = batch.map((index) => ({ object: objects[index], id: objects[index].key, index }));
    const [nodes, texts] = await Promise.all([
      nodesOf(node, children, options),
      runs && Promise.all(batch.map(runBefore)),
    ]);
    yield texts ? nodes.flatMap((child, at) => [...texts[at], child]) : nodes;
  }
  if (runs) yield await runBefore(objects.length);
}
