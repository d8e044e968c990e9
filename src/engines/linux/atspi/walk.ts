// Collection.GetMatches would be one call, but Qt and GTK 4 lack it, and it never returns from a spreadsheet.
import { intersection, type Rect } from '../../../base/geometry.ts';
import { MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import { childrenInView } from './crowds.ts';
import { type Child, corrected, type Node, nodeOf, stateSetOf } from './node.ts';
import { AtRole, has, roleSet } from './vocabulary.ts';

export interface Branch extends Node {
  readonly parent?: Branch;
  /** In the document's order, with holes for those that do not show. */
  readonly children: (Branch | undefined)[];
  /** What its containers leave of it. */
  readonly shown?: Rect;
  readonly isInPopup: boolean;
  /** The web page that it is part of. */
  readonly page?: Node;
}

const EVERYWHERE: Rect = { x: -(2 ** 20), y: -(2 ** 20), width: 2 ** 21, height: 2 ** 21 };
const MOST_NODES = 3 * MAX_CONTROLS;
const MENUS = roleSet('menu', 'popupMenu');
const LEAVES = roleSet('static', 'icon', 'image', 'passwordText', 'slider', 'progressBar', 'levelBar', 'checkBox');

/** What a node leaves of the view for its children. In a page, a child may lie anywhere. */
export function viewInside(node: Node, view: Rect, isInPage: boolean): Rect {
  if (isInPage ? node.role !== AtRole.documentWeb : node.role === AtRole.pageTab) return view;
  if (MENUS.has(node.role) || node.role === AtRole.comboBox) return EVERYWHERE;
  const { width, height } = node.extents;
  // A box without a size only arranges things, but LibreOffice hides a second menu bar that way.
  return (width <= 0 || height <= 0) && node.role !== AtRole.menuBar
    ? view
    : (intersection(view, node.extents) ?? { ...view, width: 0 });
}

/** Visits what shows, with every request that can be out at once. The branches grow as the answers arrive. */
export class Walk {
  readonly roots: (Branch | undefined)[] = [];
  isCut = false;
  readonly #interest: Rect;
  readonly #onBranch: (branch: Branch) => Promise<void> | undefined;
  readonly #seen = new Set<string>();
  #count = 0;
  #isStopped = false;

  /** Outside pages, it leaves out what does not touch `interest`. */
  constructor(onBranch: (branch: Branch) => Promise<void> | undefined, interest = EVERYWHERE) {
    this.#onBranch = onBranch;
    this.#interest = interest;
  }

  async run(window: Node, popups: readonly Node[]): Promise<void> {
    await this.#grow(window, undefined, EVERYWHERE, this.roots, 0);
    // A menu of the menu bar is in the window's tree as well.
    await Promise.all(popups.map((popup, index) => this.#grow(popup, undefined, EVERYWHERE, this.roots, index + 1)));
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #visit({ object, id = object.key }: Child, parent: Branch, view: Rect, index: number): Promise<void> {
    if (this.#isStopped || this.#seen.has(id)) return;
    this.#seen.add(id);
    const states = await stateSetOf(object);
    if (!has(states, 'showing') || this.#isStopped) return;
    this.isCut ||= ++this.#count > MOST_NODES;
    if (!this.isCut)
      await this.#grow(corrected(await nodeOf(object, id, states), parent), parent, view, parent.children, index);
  }

  async #grow(
    node: Node,
    parent: Branch | undefined,
    view: Rect,
    into: Branch['children'],
    index: number,
  ): Promise<void> {
    // Qt says that a closed select's list shows.
    if (node.role === AtRole.list && parent?.role === AtRole.comboBox && !has(parent.states, 'expanded')) return;
    const page = node.role === AtRole.documentWeb ? (parent?.page ?? node) : parent?.page;
    const isInPopup = parent ? parent.isInPopup || (MENUS.has(parent.role) && !page) : index > 0;
    const branch = { ...node, parent, children: [], shown: intersection(view, node.extents), isInPopup, page };
    into[index] = branch;
    const inside = viewInside(node, view, page !== undefined);
    const isWanted = !LEAVES.has(node.role) && !this.#isStopped && intersection(inside, this.#interest);
    const details = this.#onBranch(branch);
    const children = isWanted ? await childrenInView(node, intersection(inside, node.extents) ?? inside) : [];
    await Promise.all([details, ...children.map((child, at) => this.#visit(child, branch, inside, at))]);
  }
}

/** Parents before their children. */
export function inOrder(branches: Branch['children']): Branch[] {
  return branches.flatMap((branch) => (branch ? [branch, ...inOrder(branch.children)] : []));
}
