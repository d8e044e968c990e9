// An AT-SPI object as a node of the shared walk: where it is on the screen, and what it means for its children.
import type { Rect } from '../../../base/geometry.ts';
import type { Ancestor } from '../../../desktop/accessibility.ts';
import { hasSize } from '../../tree/branch.ts';
import type { TreeNode } from '../../tree/source.ts';
import { Accessible, type Route } from './accessible.ts';
import { type Placement, placePage, toScreen } from './placement.ts';
import { AtRole, has, roleSet, type StateSet, without } from './vocabulary.ts';

/** What is asked of every object, in one round trip. */
export interface Facts {
  readonly object: Accessible;
  readonly role: number;
  readonly states: StateSet;
  readonly name: string;
  /** In the program's own coordinates. */
  readonly extents: Rect;
  /** For a spreadsheet, this number overflows. */
  readonly childCount: number;
}

/** Where an object stands in its parent. */
export interface Position extends Pick<TreeNode, 'id' | 'cell' | 'row'> {
  readonly index?: number;
}

export interface Node extends Facts, TreeNode, Position {
  readonly parent?: Node;
  readonly placement: Placement;
  /** The placement of its window, which its own may differ from. */
  readonly windowPlacement: Placement;
  /** The outermost web page that holds it. */
  readonly page?: Node;
  /** For a line of a terminal or a run of a paragraph, which is no object of its own. `object` then holds it. */
  readonly text?: string;
}

export const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
/** GTK gives the lowest integer as the place of whatever does not show. */
const MAX_COORDINATE = 2 ** 30;
const MAX_DEPTH = 200;
const MENUS = roleSet('menu', 'popupMenu');
const INLINE = roleSet('static', 'subscript', 'superscript');
const KINDS: [Ancestor['kind'], ReadonlySet<number>][] = [
  ['row', roleSet('tableRow', 'listItem', 'treeItem')],
  ['paragraph', roleSet('paragraph', 'heading')],
  ['dialog', roleSet('dialog', 'alert')],
  ['table', roleSet('table', 'treeTable')],
  ['page', roleSet('documentWeb', 'documentSpreadsheet', 'documentText')],
];

export async function stateSetOf(object: Accessible): Promise<StateSet> {
  return (await object.ask<number[]>('Accessible.GetState')) ?? [];
}

export async function factsOf(object: Accessible, withExtents = true): Promise<Facts> {
  const [role = 0, states, name, extents, childCount = 0] = await Promise.all([
    object.ask<number>('Accessible.GetRole'),
    stateSetOf(object),
    object.name(),
    withExtents ? object.extents() : NOWHERE,
    object.property<number>('Accessible.ChildCount'),
  ]);
  return { object, role, states, name, extents, childCount };
}

export const isGone = ({ role, states }: Facts): boolean => role === 0 || has(states, 'defunct');

/** The outermost web page that it is or that holds it. */
export const pageOf = (node: Node): Node | undefined =>
  node.page ?? (node.role === AtRole.documentWeb ? node : undefined);

/** A page in a viewer of PDF files and the like. */
export const isPrintedPage = ({ role, parent }: Pick<Node, 'role' | 'parent'>): boolean =>
  role === AtRole.page && parent?.role === AtRole.canvas;

/** Undefined for a page whose coordinates cannot be made to agree with its container. */
function placementOf({ object, role, extents }: Facts, parent: Node): Placement | undefined {
  if (pageOf(parent)) return parent.placement;
  if (object.route.toolkit === 'chromium')
    return role === AtRole.documentWeb ? placePage(extents, parent.area, parent.placement) : parent.placement;
  // LibreOffice's own widgets leave the GTK menu bar above them out of their places. That shows in their root, which does
  // not lie where its container of the same size is. The GTK widgets among them are right.
  const { scale, offset } = parent.windowPlacement;
  const own = toScreen(parent.windowPlacement, extents);
  const outer = parent.area;
  if (role === AtRole.rootPane && own.width === outer.width && own.height === outer.height)
    return { scale, offset: { x: offset.x, y: offset.y + outer.y - own.y } };
  const fillsParent =
    own.x === outer.x &&
    own.y === outer.y &&
    (own.height === outer.height || (own.width === outer.width && own.height > outer.height));
  return fillsParent ? parent.windowPlacement : parent.placement;
}

const isInViewport = (node: Node | undefined): boolean =>
  node !== undefined && (node.role === AtRole.viewport || isInViewport(node.parent));

/** Toolkits call a closed menu and another tab's page visible too, so that alone does not mean "scrolled away". */
function presenceOf(facts: Facts, parent: Node, { row }: Position): TreeNode['presence'] {
  const { role, states } = facts;
  // Qt and Firefox say that a closed select's list shows.
  const isOptionList =
    parent.role === AtRole.comboBox && (role === AtRole.list || (role === AtRole.menu && parent.page));
  // Qt 5 never calls a select expanded, but its list has a size only while it is open.
  const isOpen = has(parent.states, 'expanded') || (facts.object.route.toolkit === 'qt' && hasSize(facts.extents));
  if (isGone(facts) || (isOptionList && !isOpen)) return 'hidden';
  // GTK's own icon view gives its items no names, and places that ignore scrolling, so it is left to OCR.
  if (role === AtRole.desktopIcon && facts.name === '') return 'hidden';
  if (has(states, 'showing')) return 'showing';
  if (row !== undefined || isPrintedPage({ role, parent })) return 'away';
  if (!has(states, 'visible') || parent.role === AtRole.comboBox) return 'hidden';
  if (pageOf(parent)) return 'away';
  const isOtherTab = parent.role === AtRole.pageTab && !has(parent.states, 'selected');
  const isMenu = MENUS.has(parent.role) || MENUS.has(role) || role === AtRole.menuItem;
  const canScroll = parent.presence === 'away' || isInViewport(parent) || role === AtRole.desktopIcon;
  return !isOtherTab && !isMenu && canScroll ? 'away' : 'hidden';
}

function clipOf(role: number, area: Rect, isInPage: boolean): TreeNode['clip'] {
  // In a page, a child may lie anywhere. A GTK tab is only its label, but has its page as a child.
  if (isInPage || role === AtRole.pageTab) return role === AtRole.documentWeb && hasSize(area) ? 'inside' : undefined;
  // Evince tells a wrong size for its pages, and the right places for their fields.
  if (role === AtRole.page) return undefined;
  if (MENUS.has(role) || role === AtRole.comboBox) return 'anywhere';
  // A box without a size only arranges things, but LibreOffice hides a second menu bar that way.
  return hasSize(area) || role === AtRole.menuBar ? 'inside' : undefined;
}

export function areaOf(placement: Placement, extents: Rect): Rect {
  const isPlaced = Math.abs(extents.x) < MAX_COORDINATE && Math.abs(extents.y) < MAX_COORDINATE;
  return isPlaced && extents.width >= 0 && extents.height >= 0 ? toScreen(placement, extents) : NOWHERE;
}

/** A window or one of its popups. */
export function rootNode(facts: Facts, placement: Placement): Node {
  const area = areaOf(placement, facts.extents);
  return {
    ...facts,
    id: facts.object.key,
    area,
    presence: 'showing',
    clip: clipOf(facts.role, area, false),
    holdsPopup: MENUS.has(facts.role),
    kind: facts.role === AtRole.dialog || facts.role === AtRole.alert ? 'dialog' : undefined,
    placement,
    windowPlacement: placement,
  };
}

/** Corrects what toolkits are known to report wrongly. */
function withToolkitFixes(facts: Facts, parent: Node): Facts {
  const { role, states, extents } = facts;
  // Once a GTK viewport has scrolled by its own height, it says that it has scrolled out of itself.
  if (
    role === AtRole.viewport &&
    parent.role === AtRole.scrollPane &&
    !has(states, 'showing') &&
    has(states, 'visible')
  )
    return { ...facts, states: parent.states, extents: { ...extents, x: parent.extents.x, y: parent.extents.y } };
  // What an icon view holds are items to select, and not pictures.
  if (role === AtRole.icon && parent.role === AtRole.layeredPane && has(states, 'focusable'))
    return { ...facts, role: AtRole.desktopIcon };
  // A document viewer draws its pages, and has no objects for their text.
  if (role === AtRole.documentFrame && facts.object.route.toolkit === 'gtk' && !pageOf(parent))
    return { ...facts, role: AtRole.canvas };
  // Evince gives each field of a form the focus of the whole view.
  if (isPrintedPage(parent)) return { ...facts, states: without(states, 'focused') };
  // Firefox has no role for a time field.
  if (role === AtRole.panel && has(states, 'editable') && pageOf(parent)) return { ...facts, role: AtRole.dateEditor };
  return facts;
}

export function childNode(given: Facts, parent: Node, position: Position): Node {
  const facts = withToolkitFixes(given, parent);
  const { object, role, states, name, extents, childCount } = facts;
  const page = pageOf(parent);
  const placement = placementOf(facts, parent);
  const area = placement ? areaOf(placement, extents) : NOWHERE;
  // The fields are spelled out, as spreading objects would take a good share of a long walk's time.
  return {
    object,
    role,
    states,
    name,
    extents,
    childCount,
    id: position.id,
    index: position.index,
    cell: position.cell,
    row: position.row,
    parent,
    page,
    area,
    placement: placement ?? parent.placement,
    windowPlacement: parent.windowPlacement,
    presence: placement ? presenceOf(facts, parent, position) : 'hidden',
    clip: clipOf(role, area, page !== undefined),
    holdsPopup: !page && (MENUS.has(role) || (role === AtRole.list && parent.role === AtRole.comboBox)),
    kind: position.row === undefined ? KINDS.find(([, roles]) => roles.has(role))?.[0] : undefined,
    isInline: page !== undefined && INLINE.has(role),
  };
}

/** A table makes its cells on demand and drops them again, so a cell's id is its place in the table. */
export const cellId = (table: Accessible, row: number, column: number): string => `${table.key} ${row} ${column}`;

export async function objectWithId(route: Route, id: string): Promise<Accessible | undefined> {
  const [busName, path, row, column] = id.split(' ');
  const object = new Accessible(route, [busName, path]);
  return row === undefined ? object : object.cellAt(Number(row), Number(column));
}

/** The object, its parent, and so on, as the program tells them. */
export async function objectsAbove(object: Accessible): Promise<Accessible[]> {
  const lineage: Accessible[] = [];
  for (let next: Accessible | undefined = object; next && lineage.length < MAX_DEPTH; next = await next.parent())
    lineage.push(next);
  return lineage;
}
