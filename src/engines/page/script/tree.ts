// The look at the document. It changes nothing, and is bounded in nodes, controls and text.
import { type Control, MAX_CONTROLS, MAX_PREVIEW_LENGTH, type Tree } from '../../../desktop/accessibility.ts';
import { forgetCollected, idOf } from './identity.ts';
import { contentOf, isField, isNamedByContent, nameOf, roleOf, statesOf, tidy } from './meaning.ts';
import { childrenOf, is, isElement } from './nodes.ts';
import { boxOf, faceOf, isBuried, isDrawn, shownPart, toPhysical } from './places.ts';

const MOST_NODES = 50_000;

/** `longestValue` is 0 to leave values out. */
export function controlOf(node: Node, longestValue: number, shown = shownPart(faceOf(node))): Control {
  const place = { id: idOf(node), area: toPhysical(boxOf(faceOf(node))), ...(shown && { shown: toPhysical(shown) }) };
  if (!isElement(node))
    return { ...place, role: 'label', name: tidy(node.nodeValue ?? '').slice(0, MAX_PREVIEW_LENGTH), states: [] };
  const role = roleOf(node) ?? 'group';
  const value = longestValue > 0 ? contentOf(node)?.slice(0, longestValue) : undefined;
  return { ...place, role, name: nameOf(node, role), states: statesOf(node), ...(value !== undefined && { value }) };
}

/** The control that a node stands for, if any. `isSaid`: its text is already in the name of another. */
function subjectOf(node: Node, isSaid: boolean): Node | undefined {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE && !isSaid && node.nodeValue?.trim() ? node : undefined;
  if (is(node, 'label') && node.control && faceOf(node.control) === node) return node.control;
  const role = roleOf(node);
  return role && !(isSaid && role === 'icon') ? node : undefined;
}

export function read(withValues: boolean): Tree {
  forgetCollected();
  const [controls, covered]: Control[][] = [[], []];
  const waiting: { node: Node; isSaid: boolean }[] = [{ node: document.documentElement, isSaid: false }];
  for (let visited = 0; visited < MOST_NODES && controls.length < MAX_CONTROLS; visited++) {
    const next = waiting.pop();
    if (!next) break;
    const { node, isSaid } = next;
    if (isElement(node) && getComputedStyle(node).display === 'none') continue;
    const subject = subjectOf(node, isSaid);
    const shown = subject && shownPart(node);
    if (subject && shown) {
      const control = controlOf(subject, withValues ? MAX_PREVIEW_LENGTH : 0, shown);
      const list = isBuried(node, shown) ? covered : controls;
      if (list.length < MAX_CONTROLS && (control.name || !['group', 'icon', 'cell'].includes(control.role)))
        list.push(control);
    }
    if (!isElement(node)) continue;
    const role = roleOf(node);
    // The text inside a field is its value.
    if (isField(role)) continue;
    const namesControl = is(node, 'label') && node.control !== null && isDrawn(faceOf(node.control));
    const says = isSaid || namesControl || (role !== undefined && isNamedByContent(role));
    for (const child of childrenOf(node).reverse()) waiting.push({ node: child, isSaid: says });
  }
  return { controls, covered, ...(waiting.length > 0 && { gap: 'cut' }) };
}
