// Where nodes are, in CSS pixels of the top viewport.
import { bottom, fromEdges, intersection, moved, type Point, type Rect, right } from '../../../base/geometry.ts';
import { ancestorsOf, is, isElement, parentOf } from './nodes.ts';

export const viewport = (): Rect => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export function originOf({ defaultView }: Document): Point {
  const frame = defaultView?.frameElement;
  if (!frame || defaultView === window) return { x: 0, y: 0 };
  const [{ x, y }, style] = [boxOf(frame), getComputedStyle(frame)];
  return {
    x: x + frame.clientLeft + Number.parseFloat(style.paddingLeft),
    y: y + frame.clientTop + Number.parseFloat(style.paddingTop),
  };
}

/** Of text that wraps, its longest line, as the middle of the whole may lie on something else. */
export function boxOf(node: Node): Rect {
  const owner = node.ownerDocument ?? document;
  const range = isElement(node) ? node : owner.createRange();
  if ('selectNodeContents' in range) range.selectNodeContents(node);
  const lines = isElement(node) ? [...range.getClientRects()] : [];
  const box = lines.sort((a, b) => b.width * b.height - a.width * a.height)[0] ?? range.getBoundingClientRect();
  const { x, y } = originOf(owner);
  return moved(box, x, y);
}

export function isDrawn(node: Node): boolean {
  const element = isElement(node) ? node : parentOf(node);
  const { width, height } = boxOf(node);
  // Text for screen readers alone is squeezed into one pixel.
  return element !== null && width * height > 1 && getComputedStyle(element).visibility === 'visible';
}

/** What scrolling containers, frames and the viewport leave of a node. */
export function shownPart(node: Node): Rect | undefined {
  let part = isDrawn(node) ? intersection(boxOf(node), viewport()) : undefined;
  let position = isElement(node) ? getComputedStyle(node).position : 'static';
  for (const ancestor of part ? ancestorsOf(node) : []) {
    const style = getComputedStyle(ancestor);
    if (style.opacity === '0') return undefined;
    const holdsAll = is(ancestor, 'iframe') || style.transform !== 'none';
    if (!holdsAll && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue;
    position = style.position;
    // The overflow of these two is the viewport's.
    if (is(ancestor, 'html') || is(ancestor, 'body')) continue;
    const clips = is(ancestor, 'iframe') || (style.overflow !== 'visible' && !/inline$|contents/.test(style.display));
    if (clips) part = part && intersection(part, boxOf(ancestor));
  }
  return part && part.width * part.height > 1 ? part : undefined;
}

export function toPhysical(rect: Rect): Rect {
  const [left, top, rightEdge, bottomEdge] = [rect.x, rect.y, right(rect), bottom(rect)].map((edge) =>
    Math.round(edge * devicePixelRatio),
  );
  return fromEdges(left, top, rightEdge, bottomEdge);
}

export function elementAt({ x, y }: Point): Element | null {
  let found = document.elementFromPoint(x, y);
  for (;;) {
    const root = found && (is(found, 'iframe') ? found.contentDocument : found.shadowRoot);
    if (!root) return found;
    const origin = originOf(root.ownerDocument ?? (root as Document));
    const inner = root.elementFromPoint(x - origin.x, y - origin.y);
    if (!inner || inner === found) return found;
    found = inner;
  }
}

/** What would get a click at this point in place of the node. */
export function coverOf(node: Node, point: Point): Element | undefined {
  const target = isElement(node) ? node : parentOf(node);
  const hit = elementAt(point);
  if (!hit || !target) return undefined;
  const reached = [hit, ...ancestorsOf(hit)].some(
    (element) => element === target || (is(element, 'label') && element.control === target),
  );
  const passesOn = getComputedStyle(target).pointerEvents === 'none' && ancestorsOf(target).includes(hit);
  return reached || passesOn ? undefined : hit;
}

/** Whether something lies over all of what would show. */
export function isBuried(node: Node, shown: Rect): boolean {
  // Clicks pass through such text, as through a toast, to whatever is under it.
  const parent = isElement(node) ? null : parentOf(node);
  if (parent && getComputedStyle(parent).pointerEvents === 'none') return false;
  return [0.5, 0.1, 0.9].every((share) =>
    coverOf(node, { x: shown.x + shown.width * share, y: shown.y + shown.height * share }),
  );
}

/** A styled checkbox hides its input, and is seen and clicked through its label. */
export function faceOf(node: Node): Node {
  const isToggle = isElement(node) && is(node, 'input') && (node.type === 'checkbox' || node.type === 'radio');
  return (isToggle && !isDrawn(node) && node.labels?.[0]) || node;
}
