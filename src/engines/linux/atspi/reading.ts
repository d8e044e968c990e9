// Turns a window's tree into controls.

import { LRUCache } from 'lru-cache';
import { within } from '../../../base/async.ts';
import { centerOf, intersection, type Point, type Rect } from '../../../base/geometry.ts';
import {
  type Control,
  MAX_CONTROLS,
  MAX_PREVIEW_LENGTH,
  MAX_VALUE_LENGTH,
  type Tree,
} from '../../../desktop/accessibility.ts';
import { waitUntil } from '../../../desktop/waiting.ts';
import { actionNames } from './acting.ts';
import { coveredInPages, isCoveredInPage, overlaysAmong } from './covers.ts';
import { corrected, type Node, nodeOf, objectWithId } from './node.ts';
import type { Program } from './registry.ts';
import { linesOf, ownerOf } from './terminal.ts';
import { fromScreen, type Toplevel, toScreen } from './toplevels.ts';
import { AtRole, has, roleOf, statesOf } from './vocabulary.ts';
import { type Branch, inOrder, viewInside, Walk } from './walk.ts';
import { wordingOf } from './wording.ts';

const WALK_LIMIT_MS = 1000;
const COVERS_LIMIT_MS = 400;
const AWAKENING_MS = 1000;
const MOST_REMEMBERED = 20_000;

async function controlOf(
  { placement }: Toplevel,
  node: Node,
  shown: Rect | undefined,
  longest: number,
): Promise<Control | undefined> {
  const usual = roleOf(node.role, node.states);
  if (!usual) return undefined;
  const wording = await wordingOf(node, usual, longest);
  // In a GTK list, only its action tells a checkbox from an empty cell.
  const isBlankCell = usual === 'cell' && wording.name === '' && wording.value === undefined;
  const role = isBlankCell && (await actionNames(node.object)).includes('toggle') ? 'checkbox' : usual;
  return {
    id: node.id,
    role,
    ...wording,
    states: statesOf(role, node.role, node.states),
    area: toScreen(placement, node.extents),
    shown: shown && toScreen(placement, shown),
  };
}

async function linesIn({ placement }: Toplevel, terminal: Node): Promise<Control[]> {
  return (await linesOf(terminal)).map(({ id, text, extents }) => {
    const area = toScreen(placement, extents);
    return { id, role: 'label', name: text.slice(0, MAX_PREVIEW_LENGTH), states: [], area, shown: area };
  });
}

const parentIds = new WeakMap<Program, LRUCache<string, string>>();

/** As the walks found them. What LibreOffice's objects name as their parents leads elsewhere. */
function parentsIn(program: Program): LRUCache<string, string> {
  const parents = parentIds.get(program) ?? new LRUCache({ maxSize: MOST_REMEMBERED, sizeCalculation: () => 1 });
  parentIds.set(program, parents);
  return parents;
}

const awakened = new WeakSet<Program>();

/** Chromium builds the trees of its pages only once a client has asked for attributes, and takes a moment over it. */
async function awaken({ program, node }: Toplevel): Promise<void> {
  if (program.toolkit !== 'chromium' || awakened.has(program)) return;
  awakened.add(program);
  await node.object.ask('Accessible.GetAttributes');
  const wait = { timeoutMs: AWAKENING_MS, intervalMs: 20, signal: new AbortController().signal };
  await waitUntil(wait, async () => {
    const walk = new Walk(() => undefined);
    await walk.run(node, []);
    return inOrder(walk.roots).find(({ parent }) => parent?.role === AtRole.documentWeb);
  });
}

export async function readTree(toplevel: Toplevel, withPopups: boolean): Promise<Tree> {
  await within(AWAKENING_MS, awaken(toplevel));
  const controls = new Map<Branch, Control[]>();
  const walk = new Walk(async (branch) => {
    const { parent, shown, isInPopup } = branch;
    if (parent) parentsIn(toplevel.program).set(branch.id, parent.id);
    const control = shown && parent && (await controlOf(toplevel, branch, shown, MAX_PREVIEW_LENGTH));
    if (control)
      controls.set(branch, [
        { ...control, isInPopup },
        ...(branch.role === AtRole.terminal ? await linesIn(toplevel, branch) : []),
      ]);
  });
  const finished = walk.run(toplevel.node, withPopups ? toplevel.popups : []).then(() => true);
  const isWhole = await within(WALK_LIMIT_MS, finished);
  walk.stop();

  const branches = inOrder(walk.roots);
  const isOverlaid = overlaysAmong(branches);
  const found = branches.filter((branch) => controls.has(branch));
  const open = new Set(found.filter((branch) => branch.shown && !isOverlaid(branch, centerOf(branch.shown))));
  for (const branch of (isWhole && (await within(COVERS_LIMIT_MS, coveredInPages([...open], branches)))) || [])
    open.delete(branch);
  const [listed, covered] = [true, false].map((isOpen) =>
    found.flatMap((branch) => (open.has(branch) === isOpen && controls.get(branch)) || []),
  );
  const isCut = !isWhole || walk.isCut || listed.length > MAX_CONTROLS;
  return { controls: listed.slice(0, MAX_CONTROLS), covered, gap: isCut ? 'cut' : undefined };
}

/** The object with its ancestors, outermost first. Empty once it has gone. */
async function pathTo({ program }: Toplevel, id: string): Promise<Node[]> {
  const ids: string[] = [];
  for (let next: string | undefined = id; next && !ids.includes(next); next = parentsIn(program).get(next))
    ids.push(next);
  const found = await Promise.all(
    ids.map(async (member) => {
      const object = await objectWithId(program, member);
      return object && nodeOf(object, member);
    }),
  );
  const nodes = found.filter((node) => node !== undefined && node.role !== 0 && !has(node.states, 'defunct')) as Node[];
  if (nodes.length < Math.max(2, ids.length)) return [];
  const path: Node[] = [];
  for (const node of nodes.reverse()) path.push(corrected(node, path.at(-1)));
  return path;
}

const pageIn = (path: readonly Node[]): Node | undefined => path.find(({ role }) => role === AtRole.documentWeb);

export async function inspectControl(toplevel: Toplevel, id: string): Promise<Control | undefined> {
  const path = await pathTo(toplevel, ownerOf(id));
  const node = path.at(-1);
  if (!node) return undefined;
  if (node.id !== id)
    return has(node.states, 'showing') ? (await linesIn(toplevel, node)).find((line) => line.id === id) : undefined;
  const [ancestors, page] = [path.slice(0, -1), pageIn(path)];
  const pageDepth = page ? path.indexOf(page) : path.length;
  const view = ancestors.reduce(
    (outer, ancestor, depth) => viewInside(ancestor, outer, depth >= pageDepth),
    path[0].extents,
  );
  const shown = has(node.states, 'showing') ? intersection(view, node.extents) : undefined;
  const isInPopup =
    path[0].id !== toplevel.node.id ||
    (!page && ancestors.some(({ role: kind }) => kind === AtRole.menu || kind === AtRole.popupMenu));
  const control = await controlOf(toplevel, node, shown, MAX_VALUE_LENGTH);
  return control && { ...control, isInPopup };
}

export async function isControlCovered(toplevel: Toplevel, id: string, onScreen: Point): Promise<boolean> {
  const point = fromScreen(toplevel.placement, onScreen);
  const path = await pathTo(toplevel, ownerOf(id));
  const page = pageIn(path);
  if (page) return isCoveredInPage(page, path[path.length - 1], point);
  const walk = new Walk(() => undefined, { ...point, width: 1, height: 1 });
  await walk.run(toplevel.node, []);
  const branches = inOrder(walk.roots);
  const own = branches.find((branch) => branch.id === ownerOf(id));
  return own !== undefined && overlaysAmong(branches)(own, point);
}
