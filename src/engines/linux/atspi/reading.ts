// Reads, searches and inspects a window's tree through the shared walk.
import { within } from '../../../base/async.ts';
import { centerOf, type Point } from '../../../base/geometry.ts';
import type { Control, DocumentTree, Tree } from '../../../desktop/accessibility.ts';
import { waitUntil } from '../../../desktop/waiting.ts';
import { branchAt, inspectBranch } from '../../tree/branch.ts';
import type { Branch, TreeSource } from '../../tree/source.ts';
import { Walk } from '../../tree/walk.ts';
import { type ChildOptions, childrenOf } from './children.ts';
import { coveredInPages, isCoveredInPage, overlaysAmong } from './covers.ts';
import { describe } from './describing.ts';
import type { Node } from './node.ts';
import { pathTo, remember } from './paths.ts';
import type { Program } from './registry.ts';
import { keepReading, reread } from './rereading.ts';
import { cellWithAddress } from './sheets.ts';
import { ownerOf } from './text.ts';
import { popupsOf, type Toplevel } from './toplevels.ts';
import { AtRole, has, roleSet } from './vocabulary.ts';

const COVERS_LIMIT_MS = 400;
const REREAD_LIMIT_MS = 100;
const PAGE_TREE_LIMIT_MS = 1000;
/** In a program's units. Nothing smaller has room for a word. */
const MIN_TEXT_SIZE = { width: 24, height: 10 };
const MAX_ICON_SIZE = 64;
const WITHOUT_TEXT = roleSet('scrollBar', 'separator');

/** A page can hide anything from its tree. Elsewhere, a widget that draws itself has no known role, and at most scroll bars in it. */
function isOpaque({ node, parent, children, description }: Branch<Node>): boolean {
  const { role, name, extents } = node;
  if (role === AtRole.documentWeb) return true;
  if (!parent || WITHOUT_TEXT.has(role)) return false;
  if (extents.width < MIN_TEXT_SIZE.width || extents.height < MIN_TEXT_SIZE.height) return false;
  if (description?.role === 'icon') return Math.max(extents.width, extents.height) > MAX_ICON_SIZE;
  if (description) return description.role === 'canvas' && role !== AtRole.terminal;
  // Qt draws the name of a group box, and has no label for it.
  return children.every((child) => WITHOUT_TEXT.has(child.node.role)) || (role === AtRole.panel && name !== '');
}

/** Each node that it yields is added to `found`. */
function sourceFor(program: Program, options: ChildOptions = { withPlaces: true }, found?: Node[]): TreeSource<Node> {
  return {
    async *children(node, view) {
      for await (const batch of childrenOf(node, view, options)) {
        // No id of a document is ever handed out.
        if (options.withPlaces) remember(program, batch);
        found?.push(...batch);
        yield batch;
      }
    },
    describe,
    isOpaque,
  };
}

/** A walk that only finds the nodes. */
async function skim({ program, node }: Toplevel, point?: Point): Promise<Branch<Node>[]> {
  const source = { ...sourceFor(program), describe: async () => undefined };
  const walk = new Walk(source, 'view', { interest: point && { ...point, width: 1, height: 1 } });
  await walk.untilSilent(walk.add(node));
  return walk.branches();
}

const pageTrees = new WeakMap<Program, Promise<unknown>>();

/** Chromium builds the trees of its pages only once a client has asked for attributes, and takes a moment over it. */
function untilPagesHaveTrees(toplevel: Toplevel): Promise<unknown> | undefined {
  const { program, node } = toplevel;
  if (program.toolkit !== 'chromium') return undefined;
  const wait = { timeoutMs: PAGE_TREE_LIMIT_MS, intervalMs: 20, signal: new AbortController().signal };
  const start = async (): Promise<unknown> => {
    await node.object.attributes();
    return waitUntil(wait, async () => (await skim(toplevel)).find((branch) => branch.node.page));
  };
  const ready = pageTrees.get(program) ?? within(PAGE_TREE_LIMIT_MS, start());
  pageTrees.set(program, ready);
  return ready;
}

async function walkWindow(walk: Walk<Node>, toplevel: Toplevel, withPopups: boolean): Promise<void> {
  const [popups] = await Promise.all([withPopups ? popupsOf(toplevel) : [], walk.add(toplevel.node)]);
  // They come last, as a menu of the menu bar is in the window's tree as well, and belongs there.
  await Promise.all(popups.map((popup) => walk.add(popup, true)));
}

/** Undefined if the tree has to be walked after all. */
export function rereadTree(toplevel: Toplevel, isWanted: (name: string) => boolean): Promise<Tree | undefined> {
  return within(
    REREAD_LIMIT_MS,
    reread(toplevel, isWanted, (id) => inspectControl(toplevel, id)),
  );
}

export async function readTree(toplevel: Toplevel, withPopups: boolean): Promise<Tree> {
  await untilPagesHaveTrees(toplevel);
  const time = performance.now();
  const nodes: Node[] = [];
  const walk = new Walk(sourceFor(toplevel.program, { withPlaces: true }, nodes), 'view');
  await walk.untilSilent(walkWindow(walk, toplevel, withPopups));
  const branches = walk.branches();
  const isOverlaid = overlaysAmong(branches);
  const controls = branches.filter(({ description }) => description && description.role !== 'group');
  const covered = new Set(controls.filter((branch) => branch.shown && isOverlaid(branch, centerOf(branch.shown))));
  const inPages = controls.filter((branch) => branch.node.page && !covered.has(branch));
  if (inPages.length > 0 && walk.gap !== 'silent')
    for (const branch of (await within(COVERS_LIMIT_MS, coveredInPages(inPages, branches))) ?? []) covered.add(branch);
  const tree = walk.tree(covered);
  keepReading(toplevel, { root: toplevel.node, tree, nodes, time });
  return tree;
}

export async function searchTree(
  toplevel: Toplevel,
  withPopups: boolean,
  isWanted: (name: string) => boolean,
  text: string,
): Promise<Control[]> {
  await untilPagesHaveTrees(toplevel);
  const walk = new Walk(sourceFor(toplevel.program, { withPlaces: true, address: cellWithAddress(text) }), 'search');
  await walk.untilSilent(walkWindow(walk, toplevel, withPopups));
  return walk.matches(isWanted);
}

export async function readDocument(
  toplevel: Toplevel,
  id: string | undefined,
  signal: AbortSignal,
): Promise<DocumentTree | undefined> {
  await untilPagesHaveTrees(toplevel);
  const path = id === undefined ? [toplevel.node] : await pathTo(toplevel, id);
  if (path.length === 0) return undefined;
  const walk = new Walk(sourceFor(toplevel.program, { withPlaces: false }), 'document', { signal });
  await walk.untilSilent(walk.addBranch(branchAt(path)));
  const isLoading = walk.branches().some(({ node }) => node.kind === 'page' && has(node.states, 'busy'));
  const hasTerminal = walk.branches().some(({ node }) => node.role === AtRole.terminal);
  return { ...(isLoading && { gap: 'loading' }), ...(hasTerminal && { hasTerminal }), ...walk.document() };
}

export async function inspectControl(toplevel: Toplevel, id: string): Promise<Control | undefined> {
  const path = await pathTo(toplevel, id);
  if (path.length === 0) return undefined;
  return inspectBranch(sourceFor(toplevel.program), branchAt(path, path[0].id !== toplevel.node.id));
}

export async function isControlCovered(
  toplevel: Toplevel,
  id: string,
  point: Point,
  isChanging: boolean,
): Promise<boolean> {
  const target = (await pathTo(toplevel, ownerOf(id))).at(-1);
  if (target?.page) return isCoveredInPage(target, point, isChanging);
  const branches = await skim(toplevel, point);
  const own = branches.find(({ node }) => node.id === ownerOf(id));
  return own !== undefined && overlaysAmong(branches)(own, point);
}
