// The document as it is drawn: through open shadow roots and slots, and into frames of the same origin.

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

/** `instanceof` fails for an element of another frame. */
export const is = <Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] => element.localName === tag;

export const isHtml = (element: Element): element is HTMLElement => 'innerText' in element;

export const isEditable = (element: Element): boolean => isHtml(element) && element.isContentEditable;

/** As it is shown: with its line breaks, and without what is hidden. */
export const textOf = (element: Element): string => Reflect.get(element, 'innerText') ?? element.textContent ?? '';

export function childrenOf(element: Element): Node[] {
  if (is(element, 'iframe')) return element.contentDocument?.body ? [element.contentDocument.body] : [];
  if (is(element, 'slot') && element.assignedNodes().length > 0) return element.assignedNodes();
  if (is(element, 'details') && !element.open) return [...element.children].filter((child) => is(child, 'summary'));
  return [...(element.shadowRoot ?? element).childNodes];
}

export function parentOf(node: Node): Element | null {
  const { parentNode } = node;
  if (!parentNode) return null;
  if (isElement(parentNode)) return (node as Element).assignedSlot ?? parentNode;
  return (parentNode as ShadowRoot).host ?? (parentNode as Document).defaultView?.frameElement ?? null;
}

export function ancestorsOf(node: Node): Element[] {
  const ancestors: Element[] = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (;;) {
    const inner = focused && (is(focused, 'iframe') ? focused.contentDocument : focused.shadowRoot)?.activeElement;
    if (!inner) return focused;
    focused = inner;
  }
}
