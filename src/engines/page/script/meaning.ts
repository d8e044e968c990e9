// An element's role, name, value and states, in the words that every engine uses.
import { MAX_PREVIEW_LENGTH, type Role, type State } from '../../../desktop/accessibility.ts';
import { childrenOf, focusedElement, is, isEditable, isElement, textOf } from './nodes.ts';

function byWord(words: Partial<Record<Role, string>>): Map<string, Role> {
  return new Map(Object.entries(words).flatMap(([role, list]) => list.split(' ').map((word) => [word, role as Role])));
}

const ARIA_ROLES = byWord({
  button: 'button',
  toggle: 'switch',
  checkbox: 'checkbox',
  radio: 'radio',
  input: 'textbox searchbox spinbutton',
  select: 'combobox',
  slider: 'slider',
  progress: 'progressbar meter',
  link: 'link',
  tab: 'tab',
  menu: 'menu menubar',
  'menu-item': 'menuitem menuitemcheckbox menuitemradio',
  item: 'option treeitem',
  cell: 'cell gridcell columnheader rowheader',
  heading: 'heading',
  icon: 'img',
  dialog: 'dialog alertdialog',
  group: 'group listbox radiogroup tablist tabpanel toolbar tree',
});
const TAG_ROLES = byWord({
  button: 'button summary',
  input: 'textarea',
  select: 'select',
  progress: 'progress meter',
  cell: 'td th',
  heading: 'h1 h2 h3 h4 h5 h6',
  icon: 'img svg',
  canvas: 'canvas video',
  dialog: 'dialog',
  group: 'fieldset form nav iframe',
});
const INPUT_ROLES = byWord({
  button: 'button submit reset image file color',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  password: 'password',
});

const FIELDS: readonly Role[] = ['input', 'password', 'select', 'slider'];
const NAMED_BY_CONTENT: readonly Role[] = [
  'button',
  'toggle',
  'checkbox',
  'radio',
  'link',
  'tab',
  'menu-item',
  'item',
  'cell',
  'heading',
];

export const isField = (role: Role | undefined): boolean => role !== undefined && FIELDS.includes(role);
export const isNamedByContent = (role: Role): boolean => NAMED_BY_CONTENT.includes(role);
export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function roleOf(element: Element): Role | undefined {
  const declared = ARIA_ROLES.get(element.getAttribute('role')?.trim().split(' ')[0] ?? '');
  if (is(element, 'input')) {
    // A password stays one while its owner has it revealed.
    if (/password|one-time-code/.test(element.getAttribute('autocomplete') ?? '')) return 'password';
    const role = INPUT_ROLES.get(element.type) ?? 'input';
    return isField(role) ? role : (declared ?? role);
  }
  if (isEditable(element) || is(element, 'textarea')) return 'input';
  const role = declared ?? (is(element, 'a') && element.href ? 'link' : TAG_ROLES.get(element.localName));
  return role === 'button' && element.hasAttribute('aria-pressed') ? 'toggle' : role;
}

/** What a node says, without what any field in it holds. */
function wordsIn(node: Node, budget = { nodes: 200 }): string {
  if (budget.nodes-- <= 0) return '';
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? '') : '';
  const { display } = getComputedStyle(node);
  if (display === 'none' || is(node, 'style') || isField(roleOf(node))) return '';
  const words =
    node.getAttribute('aria-label') ??
    node.getAttribute('alt') ??
    childrenOf(node)
      .map((child) => wordsIn(child, budget))
      .join('');
  return display === 'inline' && !is(node, 'br') ? words : ` ${words} `;
}

export function nameOf(element: Element, role: Role): string {
  const root = element.getRootNode() as Document;
  const joined = (nodes: Iterable<Node | null>): string => [...nodes].map((node) => node && wordsIn(node)).join(' ');
  const sources: (() => string | null | undefined | false)[] = [
    () => joined((element.getAttribute('aria-labelledby')?.split(/\s+/) ?? []).map((id) => root.getElementById(id))),
    () => element.getAttribute('aria-label'),
    () => joined((element as HTMLInputElement).labels ?? []),
    () => is(element, 'input') && /button|submit|reset/.test(element.type) && (element.value || element.type),
    () => element.getAttribute('alt'),
    () => isNamedByContent(role) && wordsIn(element),
    () => joined([element.querySelector(':scope > legend, :scope > title')]),
    () => element.getAttribute('title'),
    () => element.getAttribute('placeholder'),
  ];
  for (const source of sources) {
    const name = tidy(source() || '');
    if (name) return name.slice(0, MAX_PREVIEW_LENGTH);
  }
  return '';
}

export function contentOf(element: Element): string | undefined {
  const role = roleOf(element);
  if (role === 'password' || !(isField(role) || role === 'progress')) return undefined;
  if (is(element, 'select')) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if ('value' in element) return String(element.value);
  const declared = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  return declared ?? textOf(element);
}

export function statesOf(element: Element): State[] {
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  const input = is(element, 'input') ? element : undefined;
  const details = is(element, 'summary') ? element.closest('details') : null;
  const expanded = details ? String(details.open) : aria('expanded');
  const states: Record<State, boolean> = {
    focused: element === focusedElement(),
    disabled: element.matches(':disabled') || element.closest('[aria-disabled=true], [inert]') !== null,
    checked: input?.checked === true || [aria('checked'), aria('pressed')].includes('true'),
    mixed: input?.indeterminate === true || [aria('checked'), aria('pressed')].includes('mixed'),
    selected: aria('selected') === 'true',
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
    readonly: element.hasAttribute('readonly') || aria('readonly') === 'true',
    multiline: is(element, 'textarea') || (isEditable(element) && aria('multiline') !== 'false'),
  };
  return (Object.keys(states) as State[]).filter((state) => states[state]);
}
