// Steps that follow each other in one form would each walk its whole tree. Checking the last walk takes a third of the requests.
import { sameRect } from '../../../base/geometry.ts';
import type { Control, Tree } from '../../../desktop/accessibility.ts';
import { TIMES } from '../../../desktop/timing.ts';
import { type Node, stateSetOf } from './node.ts';
import type { Program } from './registry.ts';
import type { Toplevel } from './toplevels.ts';

export interface Reading {
  readonly root: Node;
  readonly tree: Tree;
  /** All that the walk came upon, hidden ones included. */
  readonly nodes: readonly Node[];
  /** When the walk began, on the clock of `performance.now`. */
  readonly time: number;
}

const lastReadings = new WeakMap<Program, Reading>();

/** Scrolling and the cells of a table change what shows without changing a name or a list of children. */
const isPlain = ({ presence, cell, text, page }: Node): boolean =>
  presence !== 'away' && !cell && text === undefined && !page;

export function keepReading({ program }: Toplevel, reading: Reading): void {
  const { tree, nodes } = reading;
  const isWhole = !tree.gap && !tree.covered?.length && !tree.controls.some(({ scroll }) => scroll);
  if (isWhole && nodes.every(isPlain)) lastReadings.set(program, reading);
  else lastReadings.delete(program);
}

/** Whether nothing has been added, shown or renamed. */
async function hasSameNodes({ root, tree, nodes }: Reading): Promise<boolean> {
  const childrenOf = Map.groupBy(nodes, ({ parent }) => parent?.id);
  const controlIds = new Set(tree.controls.map(({ id }) => id));
  const checks = [root, ...nodes].flatMap(({ id, object, name, states, presence }) => {
    if (presence === 'hidden') return stateSetOf(object).then((now) => String(now) === String(states));
    const children = childrenOf.get(id) ?? [];
    const hasSameName = controlIds.has(id) && object.name().then((now) => now === name);
    if (hasSameName && children.length === 0) return hasSameName;
    const ids = String(children.map((child) => child.id));
    return [hasSameName || true, object.children().then((now) => String(now.map(({ key }) => key)) === ids)];
  });
  return (await Promise.all(checks)).every(Boolean);
}

/**
 * The tree of a moment ago, with the one wanted control read anew. Undefined unless that control is still in its place
 * and no other can have taken its name.
 */
export async function reread(
  { program, node }: Toplevel,
  isWanted: (name: string) => boolean,
  inspect: (id: string) => Promise<Control | undefined>,
): Promise<Tree | undefined> {
  const last = lastReadings.get(program);
  const isRecent = last && last.root.placement === node.placement && performance.now() - last.time < TIMES.freshLook;
  const [then, twin] = isRecent ? last.tree.controls.filter(({ name }) => isWanted(name)) : [];
  // A label stands for the field beside it, which would not be read anew.
  if (!last || !then || twin || then.role === 'label') return undefined;
  const [now, isSame] = await Promise.all([inspect(then.id), hasSameNodes(last)]);
  if (!isSame || !now?.shown || now.name !== then.name || !sameRect(now.area, then.area)) return undefined;
  return {
    ...last.tree,
    controls: last.tree.controls.map((control) => (control === then ? { ...then, ...now } : control)),
  };
}
