// What one element says of itself, and how that reads as a control.
import type { Rect } from '../../base/geometry.ts';
import { MAX_PREVIEW_LENGTH, type Role, type State } from '../../desktop/accessibility.ts';
import { statesWhere } from '../states.ts';
import type { Description } from '../tree/source.ts';
import { type Element, FRAME, frameOf, type Value } from './element.ts';
import { roleOf } from './roles.ts';

/** AXValue is not among them: it is asked for only once the element is known to be no password. */
const ATTRIBUTES = [
  ...FRAME,
  'AXRole',
  'AXSubrole',
  'AXTitle',
  'AXDescription',
  'AXTitleUIElement',
  'AXPlaceholderValue',
  'AXHelp',
  'AXEnabled',
  'AXFocused',
  'AXSelected',
  'AXExpanded',
  'AXDisclosing',
  'AXMenuItemMarkChar',
] as const;

const CHECKABLE: readonly Role[] = ['checkbox', 'radio', 'toggle', 'tab'];
const WITH_VALUE: readonly Role[] = ['input', 'select', 'slider', 'progress'];
/** The title bar's buttons have only their kind for a name. */
const TITLE_BAR_BUTTON = /^AX(Close|Minimize|Zoom|FullScreen)Button$/;

export interface Node {
  readonly element: Element;
  /** Apple's role. */
  readonly kind: string;
  readonly role: Role | undefined;
  /** In points. */
  readonly frame: Rect;
  readonly values: Record<(typeof ATTRIBUTES)[number], Value>;
}

/** Undefined once the element is gone. */
export async function nodeOf(element: Element): Promise<Node | undefined> {
  const values = await element.getAll(ATTRIBUTES);
  const kind = values?.AXRole.text();
  if (!values || !kind) return undefined;
  return { element, kind, role: roleOf(kind, values.AXSubrole.text() ?? ''), frame: frameOf(values), values };
}

async function contentOf({ element, kind }: Node, limit: number): Promise<string | undefined> {
  // A terminal's or an editor's whole text can be megabytes.
  const length = kind === 'AXTextArea' ? ((await element.get('AXNumberOfCharacters')).number() ?? 0) : 0;
  if (length > MAX_PREVIEW_LENGTH) {
    const start = (await element.firstCharacters(Math.min(length, limit))).text(limit);
    if (start !== undefined) return start;
  }
  const value = await element.get('AXValue');
  return value.text(limit) ?? value.number()?.toString();
}

export async function nameOf(node: Node, maxLength = MAX_PREVIEW_LENGTH, isCaption = false): Promise<string> {
  const text = (name: keyof Node['values']): string | undefined => node.values[name].text(maxLength)?.trim();
  const own = (node.role === 'label' && (await contentOf(node, maxLength))) || text('AXTitle');
  if (own) return own;
  const captionElement = isCaption ? undefined : node.values.AXTitleUIElement.element();
  const caption = captionElement && (await nodeOf(captionElement));
  return (
    (caption && (await nameOf(caption, maxLength, true))) ||
    text('AXDescription') ||
    text('AXPlaceholderValue') ||
    TITLE_BAR_BUTTON.exec(text('AXSubrole') ?? '')?.[1] ||
    text('AXHelp') ||
    ''
  );
}

async function statesOf({ element, kind, role, values }: Node): Promise<State[]> {
  const level = role && CHECKABLE.includes(role) ? (await element.get('AXValue')).number() : undefined;
  const mark = values.AXMenuItemMarkChar.text();
  const expansion = values.AXExpanded.number() ?? (values.AXDisclosing.number() || undefined);
  const holds: Record<State, unknown> = {
    focused: values.AXFocused.number(),
    disabled: values.AXEnabled.number() === 0,
    checked: (level === 1 && role !== 'tab') || (mark && mark !== '-'),
    mixed: level === 2 || mark === '-',
    selected: values.AXSelected.number() || (level === 1 && role === 'tab'),
    expanded: expansion === 1,
    // Chromium says "not expanded" of every element.
    collapsed: expansion === 0 && role === 'select',
    multiline: kind === 'AXTextArea',
    readonly: role === 'input' && !(await element.canSet('AXValue')),
  };
  return statesWhere(holds);
}

export async function descriptionOf(node: Node, maxLength: number): Promise<Description> {
  const { role = 'group' } = node;
  const value = WITH_VALUE.includes(role) ? await contentOf(node, maxLength) : undefined;
  return {
    role,
    name: await nameOf(node, maxLength),
    ...(value !== undefined && { value }),
    states: await statesOf(node),
  };
}
