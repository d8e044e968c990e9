// The backend's outline as controls.
import { hash } from 'node:crypto';
import { intersection, type Rect } from '../../base/geometry.ts';
import type { Control, Role, State } from '../../desktop/accessibility.ts';
import type { PiNode } from './backend.ts';
import type { Look } from './bridge.ts';

/** The words of macOS, UI Automation and AT-SPI, in lower case and without "AX" or spaces. */
const ROLE_WORDS: Partial<Record<Role, string>> = {
  password: 'securetextfield passwordtext',
  toggle: 'togglebutton switch toggle disclosuretriangle',
  tab: 'tabbutton tabitem pagetab',
  button: 'button pushbutton splitbutton menubutton',
  checkbox: 'checkbox',
  radio: 'radiobutton',
  input: 'textfield textarea searchfield edit entry spinbutton',
  select: 'popupbutton combobox',
  slider: 'slider',
  progress: 'progressindicator progressbar',
  link: 'link hyperlink',
  menu: 'menu menubar',
  'menu-item': 'menuitem menubaritem checkmenuitem radiomenuitem',
  item: 'row listitem treeitem dataitem',
  cell: 'cell tablecell',
  label: 'statictext text label static',
  heading: 'heading',
  icon: 'image icon',
  dialog: 'dialog sheet alert',
};
const ROLES = new Map(
  Object.entries(ROLE_WORDS).flatMap(([role, words]) => words.split(' ').map((word) => [word, role as Role] as const)),
);
const WITH_VALUES: readonly Role[] = ['input', 'select', 'slider', 'progress'];
const CHECKABLE: readonly Role[] = ['checkbox', 'radio', 'toggle'];

export interface Outlined {
  readonly node: PiNode;
  readonly control: Control;
}

function roleOf({ role, subrole = '', isTextInput, canPress }: PiNode): Role {
  const [special, general] = [subrole, role].map((word) => ROLES.get(word.toLowerCase().replace(/^ax|[ _-]/g, '')));
  const known = special ?? general;
  if (isTextInput && known !== 'password') return 'input';
  return known ?? (canPress ? 'button' : 'group');
}

function nameOf(node: PiNode): string {
  return node.title || node.description || (roleOf(node) === 'label' && node.value) || '';
}

function statesOf(node: PiNode, role: Role): State[] {
  const states: State[] = node.focused ? ['focused'] : [];
  if (CHECKABLE.includes(role) && /^(1|true|on)$/i.test(node.value ?? '')) states.push('checked');
  if (node.role === 'AXTextArea') states.push('multiline');
  return states;
}

/**
 * The backend's refs last for one look, so an id is made of what the node and its ancestors are. Nodes that are alike
 * go by their place and their number, which ends all their ids when one of them comes or goes.
 */
function childIds(parentId: string, children: readonly PiNode[]): string[] {
  const traits = children.map((node) => JSON.stringify([parentId, node.role, node.identifier, nameOf(node)]));
  const twins = new Map<string, number>();
  const places = traits.map((trait) => twins.set(trait, (twins.get(trait) ?? 0) + 1).get(trait));
  return traits.map((trait, index) =>
    hash('sha256', `${trait} ${places[index]} of ${twins.get(trait)}`, 'base64url').slice(0, 16),
  );
}

/** Every node below the root, in the document's order. */
export function outlineOf(look: Look): Outlined[] {
  const walk = ({ children }: PiNode, parentId: string, clip: Rect | undefined): Outlined[] => {
    const ids = childIds(parentId, children);
    return children.flatMap((node, index) => {
      const role = roleOf(node);
      const area = look.toScreen(node.rect ?? { x: 0, y: 0, w: 0, h: 0 });
      const shown = clip && !node.offscreen ? intersection(area, clip) : undefined;
      const value = WITH_VALUES.includes(role) && { value: node.value ?? '' };
      const control = { id: ids[index], role, name: nameOf(node), states: statesOf(node, role), area, shown, ...value };
      return [{ node, control }, ...walk(node, control.id, node.offscreen || node.canScroll ? shown : clip)];
    });
  };
  return walk(look.raw.outline, '', look.area);
}
