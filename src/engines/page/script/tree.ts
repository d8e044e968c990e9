// The look at the document. It changes nothing, and is bounded in nodes, controls and text.
import { type Control, LONGEST_PREVIEW, MOST_CONTROLS, type Tree } from '../../../desktop/accessibility.ts';
import { forgetCollected, idOf } from './identity.ts';
import { contentOf, isField, isNamedByContent, nameOf, roleOf, statesOf, tidy } from './meaning.ts';
import { childrenOf, is, isElement } from './nodes.ts';
import { boxOf, shownPart, toPhysical } from './places.ts';

const MOST_NODES = 50_000;

/** `longestValue` is 0 to leave values out. */
export function controlOf(node: Node, longestValue: number, shown = shownPart(node)): Control {
  const place = { id: idOf(node), area: toPhysical(boxOf(node)), ...(shown && { shown: toPhysical(shown) }) };
  if (!isElement(node))
    return { ...place, role: 'label', name: tidy(node.nodeValue ?? '').slice(0, LONGEST_PREVIEW), states: [] };
  const role = roleOf(node) ?? 'group';
  const value = longestValue > 0 ? contentOf(node)?.slice(0, longestValue) : undefined;
  return { ...place, role, name: nameOf(node, role), states: statesOf(node), ...(value !== undefined && { value }) };
}

export function read(withValues: boolean): Tree {
  forgetCollected();
  const controls: Control[] = [];
  /** `isSaid`: the node's text is already in the name of a control. */
  const waiting: { node: Node; isSaid: boolean }[] = [{ node: document.documentElement, isSaid: false }];
  for (let visited = 0; visited < MOST_NODES && controls.length < MOST_CONTROLS; visited++) {
    const next = waiting.pop();
    if (!next) break;
    const { node, isSaid } = next;
    if (!isElement(node)) {
      const shown = node.nodeType === Node.TEXT_NODE && !isSaid && node.nodeValue?.trim() && shownPart(node);
      if (shown) controls.push(controlOf(node, 0, shown));
      continue;
    }
    if (getComputedStyle(node).display === 'none') continue;
    const role = roleOf(node);
    const shown = role && !(isSaid && role === 'icon') && shownPart(node);
    if (shown) {
      const control = controlOf(node, withValues ? LONGEST_PREVIEW : 0, shown);
      if (control.name || !['group', 'icon', 'cell'].includes(role)) controls.push(control);
    }
    // The text inside a field is its value.
    if (isField(role)) continue;
    const says = isSaid || (role !== undefined && isNamedByContent(role)) || (is(node, 'label') && !!node.control);
    for (const child of childrenOf(node).reverse()) waiting.push({ node: child, isSaid: says });
  }
  return { controls, ...(waiting.length > 0 && { gap: 'cut' }) };
}
