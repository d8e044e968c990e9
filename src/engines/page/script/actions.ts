// What is done to an element without real input.
import { type ControlAction, MAX_PREVIEW_LENGTH } from '../../../desktop/accessibility.ts';
import { roleOf, statesOf, tidy } from './meaning.ts';
import { focusedElement, is, isEditable, isElement, isHtml, parentOf } from './nodes.ts';

const MAX_OPTIONS = 30;

const isTextInput = (element: Element): element is HTMLInputElement =>
  is(element, 'input') && /^(text|search|url|tel|email|password|number)$/.test(element.type);

const isWritable = (element: Element): boolean =>
  !statesOf(element).some((state) => state === 'disabled' || state === 'readonly');

export const takesText = (element: Element): boolean =>
  (isTextInput(element) || is(element, 'textarea') || isEditable(element)) && isWritable(element);

export function reveal(node: Node): void {
  (isElement(node) ? node : parentOf(node))?.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
}

export function focus(element: Element): boolean {
  if (isHtml(element)) element.focus();
  return focusedElement() === element;
}

export function selectContent(element: Element): void {
  if (is(element, 'input') || is(element, 'textarea')) element.select();
  else element.ownerDocument.getSelection()?.selectAllChildren(element);
}

/** As the browser's own editing does it, so that frameworks and undo see the change. */
export function insert(text: string): boolean {
  const field = focusedElement();
  if (!field || !takesText(field) || (is(field, 'input') && text.includes('\n'))) return false;
  return field.ownerDocument.execCommand(text === '' ? 'delete' : 'insertText', false, text);
}

/** Pressing and selecting are left to the real pointer, which pages tell from a script. */
export function perform(node: Node, action: ControlAction): boolean {
  if (action === 'focus') return isElement(node) && focus(node);
  if (action === 'scrollIntoView') reveal(node);
  return action === 'scrollIntoView';
}

function announce(element: Element): true {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}

export function setValue(element: Element, value: string): boolean | string[] {
  if (!isWritable(element)) return false;
  if (is(element, 'select')) {
    const options = [...element.options].filter(({ disabled }) => !disabled);
    const option =
      options.find(({ label }) => label === value) ??
      options.find(({ label }) => tidy(label).toLowerCase() === tidy(value).toLowerCase());
    if (!option) return options.slice(0, MAX_OPTIONS).map(({ label }) => label.slice(0, MAX_PREVIEW_LENGTH));
    element.selectedIndex = option.index;
    return announce(element);
  }
  if (takesText(element)) {
    if (!focus(element)) return false;
    selectContent(element);
    return insert(value);
  }
  if (!is(element, 'input') || !['slider', 'input'].includes(roleOf(element) ?? '')) return false;
  // A date that does not parse would empty the field.
  const trial = Object.assign(element.cloneNode() as HTMLInputElement, { value });
  if (element.type === 'range' ? !Number.isFinite(Number.parseFloat(value)) : trial.value !== value) return false;
  // This bypasses the setter that React puts on the element, through which React would not notice the change.
  Reflect.set(Object.getPrototypeOf(element), 'value', value, element);
  return announce(element);
}
