import { moved, type Rect } from '../../../base/geometry.ts';
import { Accessible, type Route } from './accessible.ts';
import { AtRole, type StateSet } from './vocabulary.ts';

/** An object, and the id by which it is found again. */
export interface Child {
  readonly object: Accessible;
  readonly id?: string;
}

/** What is asked of every object. Places are in the program's own coordinates. */
export interface Node {
  readonly object: Accessible;
  readonly id: string;
  readonly role: number;
  readonly states: StateSet;
  readonly extents: Rect;
  /** What has been added to the y that the program gave. */
  readonly correction?: number;
}

export async function stateSetOf(object: Accessible): Promise<StateSet> {
  return (await object.ask<number[]>('Accessible.GetState')) ?? [];
}

export async function nodeOf(object: Accessible, id = object.key, known?: StateSet): Promise<Node> {
  const [role = 0, states, extents] = await Promise.all([
    object.ask<number>('Accessible.GetRole'),
    known ?? stateSetOf(object),
    object.extents(),
  ]);
  return { object, id, role, states, extents };
}

/**
 * LibreOffice's own widgets leave the GTK menu bar above them out of their places, which shows in their root not lying
 * where its holder of the same size is. The GTK widgets among them are right.
 */
export function corrected(node: Node, parent: Node | undefined): Node {
  if (!parent) return node;
  const [own, outer] = [node.extents, parent.extents];
  const fillsParent = own.x === outer.x && (own.width === outer.width || own.height === outer.height);
  const isRoot = node.role === AtRole.rootPane && own.width === outer.width && own.height === outer.height;
  const correction = isRoot
    ? outer.y - own.y
    : fillsParent && own.y === outer.y && own.height >= outer.height
      ? 0
      : parent.correction;
  return correction ? { ...node, extents: moved(own, 0, correction), correction } : node;
}

/** A big table makes its cells on demand and drops them again, so they go by their place in it. */
export const cellId = (table: Accessible, row: number, column: number): string => `${table.key} ${row} ${column}`;

export async function objectWithId(route: Route, id: string): Promise<Accessible | undefined> {
  const [busName, path, row, column] = id.split(' ');
  const object = new Accessible(route, [busName, path]);
  return row === undefined ? object : object.cellAt(Number(row), Number(column));
}

/** The object, its parent, and so on. */
export async function lineageOf(object: Accessible): Promise<Accessible[]> {
  const lineage: Accessible[] = [];
  for (let next: Accessible | undefined = object; next && lineage.length < 200; next = await next.parent())
    lineage.push(next);
  return lineage;
}
