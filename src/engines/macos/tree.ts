// The Accessibility API as a source for the shared walker.
import { intersection, type Rect } from '../../base/geometry.ts';
import type { Ancestor } from '../../desktop/accessibility.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import { branchAt, hasSize } from '../tree/branch.ts';
import type { Branch, Description, TreeNode, TreeSource } from '../tree/source.ts';
import type { Walk } from '../tree/walk.ts';
import { Arrangement } from './arrangement.ts';
import { type Element, windowsOf } from './element.ts';
import type { Frameworks } from './frameworks.ts';
import type { KnownElements } from './known-elements.ts';
import { descriptionOf, type Node, nodeOf } from './node.ts';

const MAX_CHILDREN = 100_000;
/** Trees can have loops. */
const MAX_ANCESTORS = 100;
/** The children of these roles add no information, so they are not read. */
const LEAVES = ['AXStaticText', 'AXTextField', 'AXSlider', 'AXScrollBar', 'AXColumn'];
/** These lie above all windows. */
const POPUPS = ['AXMenu', 'AXMenuBar', 'AXPopover'];
/** These may reach beyond what holds them. */
const UNCLIPPED = [...POPUPS, 'AXSheet', 'AXDrawer'];
const CLIPPING = ['AXWindow', 'AXScrollArea'];
const KINDS: Partial<Record<string, Ancestor['kind']>> = {
  AXRow: 'row',
  AXTable: 'table',
  AXOutline: 'table',
  AXSheet: 'dialog',
  AXWebArea: 'page',
};

export interface PlacedNode extends TreeNode {
  readonly source: Node;
  /** In points: the frame of the nearest window, menu or scroll area, itself included. */
  readonly viewport: Rect;
}

async function childrenOf({ element, kind, role, values }: Node, onlyVisible: boolean): Promise<Element[]> {
  if (role === 'password' || LEAVES.includes(kind)) return [];
  // A closed menu has all its items, and asking for them makes the app build it.
  if ((kind === 'AXMenuBarItem' || kind === 'AXMenuItem') && !values.AXSelected.number()) return [];
  if (onlyVisible && KINDS[kind] === 'table') {
    const table = await element.getAll(['AXHeader', 'AXVisibleRows']);
    const rows = table?.AXVisibleRows.elements(MAX_CHILDREN) ?? [];
    if (rows.length > 0) return [table?.AXHeader.element() ?? [], rows].flat();
  }
  return (await element.get('AXChildren')).elements(MAX_CHILDREN);
}

/** An element and its ancestors, innermost first. */
export async function lineageOf(element: Element): Promise<Node[]> {
  const lineage: Node[] = [];
  for (let next: Element | undefined = element; next && lineage.length <= MAX_ANCESTORS; ) {
    const node: Node | undefined = await nodeOf(next);
    if (!node || node.kind === 'AXApplication') break;
    lineage.push(node);
    next = (await next.get('AXParent')).element();
  }
  return lineage;
}

/** Serves one call, as it keeps the displays' arrangement. */
export class MacTree implements TreeSource<PlacedNode> {
  readonly #arrangement: Arrangement;
  readonly #known: KnownElements;

  constructor(api: Frameworks, known: KnownElements) {
    this.#arrangement = Arrangement.read(api);
    this.#known = known;
  }

  /** A program answers one question at a time, so the batches have one node each. */
  async *children(parent: PlacedNode, view: Rect | undefined): AsyncIterable<PlacedNode[]> {
    for (const element of await childrenOf(parent.source, view !== undefined)) {
      const node = await nodeOf(element);
      if (node) yield [this.#place(node, parent)];
    }
  }

  async describe({ source }: PlacedNode, maxLength: number): Promise<Description | undefined> {
    const { role, kind, values } = source;
    if (!role && (UNCLIPPED.includes(kind) || !(values.AXTitle.text() || values.AXDescription.text())))
      return undefined;
    const description = await descriptionOf(source, maxLength);
    // Nameless menu items are separators.
    return description.name || (role !== 'menu-item' && role !== 'label') ? description : undefined;
  }

  /** Walks a window and, with `withMenus`, its app's menus. False if the app does not know the window. */
  async addWindow(walk: Walk<PlacedNode>, app: Element, window: WindowInfo, withMenus: boolean): Promise<boolean> {
    const element = (await windowsOf(app)).get(window.id);
    const root = element && (await nodeOf(element));
    if (!root) return false;
    await walk.add(this.#place(root));
    for (const child of withMenus ? (await app.get('AXChildren')).elements() : []) {
      const node = await nodeOf(child);
      if (node && POPUPS.includes(node.kind)) await walk.add(this.#place(node), true);
    }
    return true;
  }

  /** Undefined once the element is gone. */
  async branchOf(element: Element): Promise<Branch<PlacedNode> | undefined> {
    const path: PlacedNode[] = [];
    for (const node of (await lineageOf(element)).reverse()) path.push(this.#place(node, path.at(-1)));
    return path.length > 0 ? branchAt(path, path[0].holdsPopup) : undefined;
  }

  #place(source: Node, parent?: PlacedNode): PlacedNode {
    const { element, kind, frame } = source;
    const isUnclipped = UNCLIPPED.includes(kind);
    const outer = isUnclipped || !parent ? frame : parent.viewport;
    const shown = intersection(frame, outer);
    // Browsers squeeze what is scrolled away into a line at the edge. A container without a size may hold what shows.
    const isAway = hasSize(frame) && !(shown && shown.width > 1 && shown.height > 1);
    return {
      source,
      id: this.#known.idOf(element),
      area: this.#arrangement.toArea(frame, this.#arrangement.monitorOf(shown ?? outer)),
      viewport: CLIPPING.includes(kind) ? (shown ?? outer) : outer,
      presence: isAway ? 'away' : 'showing',
      clip: isUnclipped ? 'anywhere' : CLIPPING.includes(kind) ? 'inside' : undefined,
      holdsPopup: POPUPS.includes(kind),
      kind: KINDS[kind],
    };
  }
}
