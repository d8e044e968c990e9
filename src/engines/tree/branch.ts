// Works out what a node's ancestors mean for it: how much of it shows, and which row, card or popup it belongs to.
import { intersection, type Rect } from '../../base/geometry.ts';
import { type Ancestor, type Control, type DocumentPart, MAX_VALUE_LENGTH } from '../../desktop/accessibility.ts';
import type { Branch, Description, TreeNode, TreeSource } from './source.ts';

export const EVERYWHERE: Rect = { x: -(2 ** 20), y: -(2 ** 20), width: 2 ** 21, height: 2 ** 21 };
/** Borders and shadows stick out of their containers by a few pixels without making them scroll. */
const MIN_OVERFLOW = 12;
const SCROLLING_GROUP: Description = { role: 'group', name: '', states: [] };

export const hasSize = ({ width, height }: Rect): boolean => width > 0 && height > 0;

function viewInside({ clip, area }: TreeNode, outer: Rect | undefined): Rect | undefined {
  if (clip === 'anywhere') return EVERYWHERE;
  return clip === 'inside' && outer ? intersection(outer, area) : outer;
}

/** Without a parent it is a root: a window, or with `isPopup` an open menu. */
export function branchOf<Node extends TreeNode>(node: Node, parent?: Branch<Node>, isPopup = false): Branch<Node> {
  const outer = parent ? parent.view : EVERYWHERE;
  const isShowing = node.presence === 'showing';
  return {
    node,
    parent,
    children: [],
    shown: isShowing && outer ? intersection(outer, node.area) : undefined,
    view: viewInside(node, outer),
    isInPopup: parent ? parent.isInPopup || parent.node.holdsPopup === true : isPopup,
  };
}

/** The branch, its parent, and so on. */
export function lineageOf<Node extends TreeNode>(branch: Branch<Node>): Branch<Node>[] {
  const lineage: Branch<Node>[] = [];
  for (let next: Branch<Node> | undefined = branch; next; next = next.parent) lineage.push(next);
  return lineage;
}

/** For each branch, the ancestors of its children by their `row`. Siblings share one array. */
const sharedAncestors = new WeakMap<Branch<TreeNode>, Map<string | undefined, readonly Ancestor[]>>();

function ancestorsOf({ node: { row }, parent }: Branch<TreeNode>): readonly Ancestor[] {
  if (!parent) return [];
  const byRow = sharedAncestors.get(parent) ?? new Map<string | undefined, readonly Ancestor[]>();
  sharedAncestors.set(parent, byRow);
  const known = byRow.get(row);
  if (known) return known;
  const { id, kind, isInline } = parent.node;
  const ancestors = [...ancestorsOf(parent)];
  if (!isInline) ancestors.push(kind ? { id, kind } : { id });
  if (row !== undefined) ancestors.push({ id: `${id} row ${row}`, kind: 'row' });
  byRow.set(row, ancestors);
  return ancestors;
}

/** A long table tells only the rows in view, so its height is reckoned from one of those. */
function tableScroll({ children, description }: Branch<TreeNode>): Control['scroll'] {
  const cells = children.filter(({ node, shown }) => node.cell && shown).map(({ node }) => node);
  const first = cells[0];
  const last = cells[cells.length - 1];
  const rowCount = description?.rowCount;
  if (!rowCount || !first?.cell || !last.cell) return undefined;
  const steps = last.cell.row - first.cell.row;
  if (first.cell.row === 0 && steps + 1 >= rowCount) return undefined;
  const rowHeight = steps > 0 ? (last.area.y - first.area.y) / steps : first.area.height;
  return {
    contentHeight: Math.round(rowHeight * Math.max(rowCount, last.cell.row + 1)),
    top: Math.round(rowHeight * first.cell.row),
  };
}

function scrollOf(branch: Branch<TreeNode>): Control['scroll'] {
  const { node, content, hasChildrenAway, children } = branch;
  if (children.some((child) => child.node.cell && child.node.row !== undefined)) return tableScroll(branch);
  const canHide = node.clip === 'inside' || (node.clip === undefined && hasChildrenAway);
  if (!content || !canHide || content.height < node.area.height + MIN_OVERFLOW) return undefined;
  const top = Math.max(0, node.area.y - content.y);
  return { contentHeight: Math.max(top + node.area.height, content.height + content.y - node.area.y + top), top };
}

export function partOf(branch: Branch<TreeNode>, description = branch.description): DocumentPart | undefined {
  const { id, cell } = branch.node;
  return (
    description && { id, ...description, ancestors: ancestorsOf(branch), ...(cell && { cell }), ...popupMark(branch) }
  );
}

const popupMark = ({ isInPopup }: Branch<TreeNode>): Pick<Control, 'isInPopup'> => (isInPopup ? { isInPopup } : {});

/** A container that scrolls is a control even if the source has nothing to say of it. */
export function controlOf(branch: Branch<TreeNode>): Control | undefined {
  const scroll = branch.shown && branch.parent && scrollOf(branch);
  const part = partOf(branch, branch.description ?? (scroll && SCROLLING_GROUP));
  return part && { ...part, area: branch.node.area, shown: branch.shown, ...(scroll && { scroll }) };
}

/** The last node of a path that starts with its window or, with `isPopup`, its open menu. */
export function branchAt<Node extends TreeNode>([root, ...rest]: readonly Node[], isPopup = false): Branch<Node> {
  return rest.reduce((parent, node) => branchOf(node, parent), branchOf(root, undefined, isPopup));
}

/** One control as `Accessibility.inspect` gives it. */
export async function inspectBranch<Node extends TreeNode>(
  source: TreeSource<Node>,
  branch: Branch<Node>,
): Promise<Control | undefined> {
  branch.description = (await source.describe(branch.node, MAX_VALUE_LENGTH)) ?? SCROLLING_GROUP;
  return controlOf(branch);
}
