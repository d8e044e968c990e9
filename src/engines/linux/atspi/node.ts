import type { Rect } from '../../../base/geometry.ts';
import { Accessible, type Route } from './accessible.ts';
import type { StateSet } from './vocabulary.ts';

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
