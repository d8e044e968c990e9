// The look at the document. It changes nothing, and is bounded in nodes, controls and text.
import type { Rect } from '../../../base/geometry.ts';
import {
  MAX_CONTROLS,
  MAX_DOCUMENT_PARTS,
  MAX_PREVIEW_LENGTH,
  MAX_VALUE_LENGTH,
} from '../../../desktop/accessibility.ts';
import type { PageControl, PageTree } from '../requests.ts';
import { Containers, cellOf, levelOf, RowNumbers, rowCountOf, scrollOf } from './context.ts';
import { forgetCollected, idOf } from './identity.ts';
import { contentOf, isField, isNamedByContent, nameOf, roleOf, statesOf, tidy } from './meaning.ts';
import { childrenOf, is, isElement, parentOf } from './nodes.ts';
import { boxOf, faceOf, isBuried, isDrawn, shownPart, toPhysical, viewport } from './places.ts';

const MAX_NODES = 50_000;
const MAX_TEXT_LENGTH = 2 ** 24;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

/** Makes the controls of one answer. */
class Listing {
  readonly containers = new Containers();
  readonly #rowNumbers = new RowNumbers();
  readonly #maxValueLength: number;

  /** With a length of 0, values are left out. */
  constructor(maxValueLength: number) {
    this.#maxValueLength = maxValueLength;
  }

  placed(node: Node, shown = shownPart(faceOf(node))): PageControl {
    const isPage = node === document.documentElement;
    const area = toPhysical(isPage ? viewport() : boxOf(faceOf(node)));
    return { ...this.unplaced(node), area, ...(shown && { shown: isPage ? area : toPhysical(shown) }) };
  }

  unplaced(node: Node): PageControl {
    const common = { id: idOf(node), area: NOWHERE, container: this.containers.around(node) };
    if (!isElement(node))
      return { ...common, role: 'label', name: tidy(node.nodeValue ?? '').slice(0, MAX_PREVIEW_LENGTH), states: [] };
    const role = roleOf(node) ?? 'group';
    const details = {
      value: this.#maxValueLength > 0 ? contentOf(node)?.slice(0, this.#maxValueLength) : undefined,
      cell: role === 'cell' ? cellOf(node, this.#rowNumbers) : undefined,
      level: role === 'heading' ? levelOf(node) : undefined,
      rowCount: role === 'group' ? rowCountOf(node) : undefined,
      scroll: scrollOf(node),
    };
    // Some drivers would turn what is undefined into null.
    const given = Object.fromEntries(Object.entries(details).filter(([, detail]) => detail !== undefined));
    return { ...common, role, name: nameOf(node, role), states: statesOf(node), ...given };
  }
}

/** The control that a node stands for, if any. `isSaid`: its text is already in the name of another. */
function subjectOf(node: Node, isSaid: boolean): Node | undefined {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE && !isSaid && node.nodeValue?.trim() ? node : undefined;
  if (is(node, 'label') && node.control && faceOf(node.control) === node) return node.control;
  const role = roleOf(node);
  if (!role) return rowCountOf(node) || scrollOf(node) ? node : undefined;
  return isSaid && role === 'icon' ? undefined : node;
}

const addsNothing = ({ role, name, rowCount, scroll }: PageControl): boolean =>
  !name && !rowCount && !scroll && ['group', 'icon', 'cell'].includes(role);

/**
 * Visits the nodes in the document's order until `visit` gives false, and says whether it reached the end. With
 * `entersCells`, the text of a cell or an item does not count as said by its name, which is cut.
 */
function walk(
  root: Node,
  maxNodes: number,
  entersCells: boolean,
  visit: (node: Node, isSaid: boolean) => boolean,
): boolean {
  const waiting = [{ node: root, isSaid: false }];
  for (let visited = 0; visited < maxNodes; visited++) {
    const next = waiting.pop();
    if (!next) return true;
    const { node, isSaid } = next;
    if (isElement(node) && getComputedStyle(node).display === 'none') continue;
    if (!visit(node, isSaid)) return false;
    if (!isElement(node)) continue;
    const role = roleOf(node);
    // The text inside a field is its value.
    if (isField(role)) continue;
    const namesControl = is(node, 'label') && node.control !== null && isDrawn(faceOf(node.control));
    const isEntered = entersCells && (role === 'cell' || role === 'item');
    const says = isSaid || namesControl || (role !== undefined && isNamedByContent(role) && !isEntered);
    for (const child of childrenOf(node).reverse()) waiting.push({ node: child, isSaid: says });
  }
  return waiting.length === 0;
}

const answer = (listing: Listing, controls: PageControl[], isWhole: boolean): PageTree => ({
  controls,
  containers: listing.containers.list,
  ...(!isWhole && { gap: 'cut' }),
});

export function read(withValues: boolean): PageTree {
  forgetCollected();
  const listing = new Listing(withValues ? MAX_PREVIEW_LENGTH : 0);
  const controls: PageControl[] = [];
  const covered: PageControl[] = [];
  const isWhole = walk(document.documentElement, MAX_NODES, false, (node, isSaid) => {
    const subject = subjectOf(node, isSaid);
    const shown = subject && (node === document.documentElement ? viewport() : shownPart(node));
    if (!subject || !shown) return true;
    const control = listing.placed(subject, shown);
    const list = isBuried(node, shown) ? covered : controls;
    if (list.length < MAX_CONTROLS && !addsNothing(control)) list.push(control);
    return controls.length < MAX_CONTROLS;
  });
  return { ...answer(listing, controls, isWhole), covered };
}

export function readEverywhere(withValues: boolean): PageTree {
  const listing = new Listing(withValues ? MAX_PREVIEW_LENGTH : 0);
  const controls: PageControl[] = [];
  const isWhole = walk(document.documentElement, 2 * MAX_NODES, false, (node, isSaid) => {
    const subject = subjectOf(node, isSaid);
    const control = subject && isDrawn(node) && listing.placed(subject, shownPart(node));
    if (control && !addsNothing(control)) controls.push(control);
    return true;
  });
  return answer(listing, controls, isWhole);
}

/** As it is shown, with the spaces at its ends, which keep it apart from the next. */
function shownText(node: Node): string | undefined {
  if (isElement(node)) return is(node, 'br') ? '\n' : undefined;
  const parent = parentOf(node);
  if (node.nodeType !== Node.TEXT_NODE || !parent) return undefined;
  const { visibility, whiteSpace } = getComputedStyle(parent);
  const text = node.nodeValue ?? '';
  if (visibility !== 'visible') return undefined;
  return /^(pre|break)/.test(whiteSpace) ? text : text.replace(/\s+/g, ' ');
}

export function readDocument(root: Node, withValues: boolean): PageTree {
  const listing = new Listing(withValues ? MAX_TEXT_LENGTH : 0);
  const parts: PageControl[] = [];
  const isWhole = walk(root, 4 * MAX_DOCUMENT_PARTS, true, (node, isSaid) => {
    const text = isSaid ? undefined : shownText(node);
    const subject = text || !isElement(node) ? undefined : subjectOf(node, isSaid);
    if (text) parts.push({ ...listing.unplaced(node), role: 'label', name: text });
    else if (subject && (isDrawn(node) || roleOf(node as Element) === 'cell')) parts.push(listing.unplaced(subject));
    return parts.length < MAX_DOCUMENT_PARTS;
  });
  return answer(listing, parts, isWhole);
}

export function inspect(node: Node): PageTree {
  const listing = new Listing(MAX_VALUE_LENGTH);
  return answer(listing, [listing.placed(node)], true);
}
