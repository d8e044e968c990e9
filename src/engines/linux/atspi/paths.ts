// Finds a control again by its id, with the nodes above it as they are now.
import { LRUCache } from 'lru-cache';
import { MAX_DOCUMENT_PARTS } from '../../../desktop/accessibility.ts';
import { isBrowser } from './accessible.ts';
import { childNode, factsOf, isGone, type Node, objectsAbove, objectWithId, type Position, rootNode } from './node.ts';
import type { Program } from './registry.ts';
import { ownerOf, textNodeIn } from './text.ts';
import type { Toplevel } from './toplevels.ts';
import { AtRole } from './vocabulary.ts';

interface Link extends Position {
  readonly parentId: string;
}

const MAX_REMEMBERED = MAX_DOCUMENT_PARTS / 2;
const links = new WeakMap<Program, LRUCache<string, Link>>();

/** The parents as walks have found them. What LibreOffice's objects name as their parents leads elsewhere. */
function linksIn(program: Program): LRUCache<string, Link> {
  const known = links.get(program) ?? new LRUCache({ maxSize: MAX_REMEMBERED, sizeCalculation: () => 1 });
  links.set(program, known);
  return known;
}

export function remember(program: Program, nodes: readonly Node[]): void {
  const known = linksIn(program);
  for (const { id, index, cell, row, parent, presence } of nodes)
    if (parent && presence !== 'hidden') known.set(id, { id, index, cell, row, parentId: parent.id });
}

/** Along the parents that are remembered, all asked at once. Empty if one of them has gone. */
async function rememberedPath({ program, node: frame }: Toplevel, id: string): Promise<Node[]> {
  const known = linksIn(program);
  const chain: Link[] = [];
  for (let link = known.get(id); link && !chain.includes(link); link = known.get(link.parentId)) chain.unshift(link);
  if (chain.length === 0) return [];
  const rootId = chain[0].parentId;
  const [root, ...rest] = await Promise.all(
    [rootId, ...chain.map((link) => link.id)].map(async (member) => {
      if (member === frame.id) return frame;
      const object = await objectWithId(program, member);
      return object && factsOf(object);
    }),
  );
  if (!root || isGone(root)) return [];
  const path = [rootNode(root, frame.placement)];
  for (const [depth, facts] of rest.entries()) {
    if (!facts || isGone(facts)) return [];
    const parent = path[depth];
    const node = childNode(facts, parent, chain[depth]);
    // What lies in a hidden page or tab may still say that it shows.
    path.push(parent.presence === 'hidden' ? { ...node, presence: 'hidden' } : node);
  }
  return path;
}

/** A page moves its elements to other parents, and drops the containers that it has no more use for. */
async function hasMovedInPage(path: readonly Node[]): Promise<boolean> {
  const inPage = path.filter(({ page }) => page);
  const parents = await Promise.all(inPage.map(({ object }) => object.parent()));
  return inPage.some((node, depth) => parents[depth]?.key !== node.parent?.id);
}

/** Takes the parents that the browser names now, up to a page that is known. */
async function relink(program: Program, id: string): Promise<void> {
  const known = linksIn(program);
  const object = await objectWithId(program, id);
  const lineage = object ? await objectsAbove(object) : [];
  const roles = await Promise.all(lineage.map((member) => member.ask<number>('Accessible.GetRole')));
  for (const [depth, { key }] of lineage.slice(0, Math.max(0, roles.lastIndexOf(AtRole.documentWeb))).entries())
    known.set(key, { ...known.get(key), id: key, parentId: lineage[depth + 1].key });
}

/** From its window or popup down to the control. Empty once it has gone. */
export async function pathTo(toplevel: Toplevel, id: string): Promise<Node[]> {
  const { program } = toplevel;
  let path = await rememberedPath(toplevel, ownerOf(id));
  if (path.length > 0 ? await hasMovedInPage(path) : isBrowser(program)) {
    await relink(program, ownerOf(id));
    path = await rememberedPath(toplevel, ownerOf(id));
  }
  if (path.length === 0 || ownerOf(id) === id) return path;
  const text = await textNodeIn(path[path.length - 1], id);
  return text ? [...path, text] : [];
}
