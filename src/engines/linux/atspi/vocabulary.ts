// AT-SPI's numbers for roles and states (atspi-constants.h), and what they mean here.
import type { Role, State } from '../../../desktop/accessibility.ts';
import { statesWhere } from '../../states.ts';

export const AtRole = {
  alert: 2,
  canvas: 6,
  checkBox: 7,
  checkMenuItem: 8,
  columnHeader: 10,
  comboBox: 11,
  dateEditor: 12,
  desktopIcon: 13,
  dial: 15,
  dialog: 16,
  drawingArea: 18,
  frame: 23,
  icon: 26,
  image: 27,
  label: 29,
  layeredPane: 30,
  list: 31,
  listItem: 32,
  menu: 33,
  menuBar: 34,
  menuItem: 35,
  pageTab: 37,
  pageTabList: 38,
  panel: 39,
  passwordText: 40,
  popupMenu: 41,
  progressBar: 42,
  pushButton: 43,
  radioButton: 44,
  radioMenuItem: 45,
  rootPane: 46,
  rowHeader: 47,
  scrollBar: 48,
  scrollPane: 49,
  separator: 50,
  slider: 51,
  spinButton: 52,
  statusBar: 54,
  table: 55,
  tableCell: 56,
  tableColumnHeader: 57,
  tableRowHeader: 58,
  terminal: 60,
  text: 61,
  toggleButton: 62,
  toolTip: 64,
  tree: 65,
  treeTable: 66,
  viewport: 68,
  window: 69,
  paragraph: 73,
  entry: 79,
  caption: 81,
  documentFrame: 82,
  heading: 83,
  page: 84,
  section: 85,
  link: 88,
  tableRow: 90,
  treeItem: 91,
  documentSpreadsheet: 92,
  documentText: 94,
  documentWeb: 95,
  listBox: 98,
  notification: 101,
  levelBar: 103,
  static: 116,
  subscript: 119,
  superscript: 120,
  pushButtonMenu: 129,
  switch: 130,
} as const;

const AtState = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  singleLine: 26,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  readOnly: 43,
} as const;

/** Two words of bits. */
export type StateSet = readonly number[];
type RoleName = keyof typeof AtRole;

export const has = (states: StateSet, name: keyof typeof AtState): boolean =>
  ((states[AtState[name] >> 5] >>> (AtState[name] & 31)) & 1) === 1;

export const without = (states: StateSet, name: keyof typeof AtState): StateSet =>
  states.map((word, at) => (at === AtState[name] >> 5 ? (word & ~(1 << (AtState[name] & 31))) >>> 0 : word));

export const SHOWING_STATES: StateSet = [1 << AtState.showing, 0];

export const roleSet = (...names: RoleName[]): ReadonlySet<number> => new Set(names.map((name) => AtRole[name]));

const MEANINGS: Partial<Record<Role, RoleName[]>> = {
  button: ['pushButton', 'pushButtonMenu'],
  toggle: ['toggleButton', 'switch'],
  checkbox: ['checkBox'],
  radio: ['radioButton'],
  input: ['entry', 'text', 'spinButton', 'dateEditor'],
  password: ['passwordText'],
  select: ['comboBox'],
  slider: ['slider', 'dial'],
  progress: ['progressBar', 'levelBar'],
  link: ['link'],
  tab: ['pageTab'],
  menu: ['menu'],
  'menu-item': ['menuItem', 'checkMenuItem', 'radioMenuItem'],
  item: ['listItem', 'treeItem', 'desktopIcon'],
  cell: ['tableCell', 'columnHeader', 'rowHeader', 'tableColumnHeader', 'tableRowHeader'],
  label: ['label', 'static', 'caption', 'toolTip', 'statusBar'],
  heading: ['heading'],
  icon: ['icon', 'image'],
  canvas: ['canvas', 'drawingArea', 'terminal'],
  dialog: ['dialog', 'alert'],
};
const ROLES = new Map<number, Role>(
  Object.entries(MEANINGS).flatMap(([role, names]) => names.map((name) => [AtRole[name], role as Role] as const)),
);

/** LibreOffice calls these editable, though only their cells and paragraphs are. */
const DOCUMENTS = roleSet('table', 'documentSpreadsheet', 'documentText');

/** Undefined for what only arranges other things. */
export function roleOf(role: number, states: StateSet): Role | undefined {
  const meaning = ROLES.get(role);
  // A field with suggestions, such as an address bar.
  if (meaning === 'select' && has(states, 'editable') && has(states, 'singleLine')) return 'input';
  if (meaning) return meaning;
  return !DOCUMENTS.has(role) && has(states, 'editable') && has(states, 'focusable') ? 'input' : undefined;
}

export function statesOf(role: Role, atRole: number, states: StateSet): State[] {
  // Qt calls a mixed checkbox checked as well.
  const isMixed = has(states, 'indeterminate');
  const isOn = !isMixed && (has(states, 'checked') || (role === 'toggle' && has(states, 'pressed')));
  // Chromium does not call a read-only field enabled, nor Caja a file. Unlike what is disabled, they can take the focus.
  const isUsable = has(states, 'focusable') && (has(states, 'readOnly') || atRole === AtRole.desktopIcon);
  const isDisabled = !has(states, 'enabled') && !has(states, 'sensitive') && !isUsable;
  const isSteppedField = atRole === AtRole.spinButton || atRole === AtRole.dateEditor;
  // Qt calls the current tab focused.
  const isCurrentTab = role === 'tab' && has(states, 'focused');
  const holds: Record<State, boolean> = {
    focused: has(states, 'focused') && !isCurrentTab,
    disabled: isDisabled,
    checked: isOn,
    mixed: isMixed,
    selected: has(states, 'selected') || isCurrentTab,
    expanded: has(states, 'expanded'),
    collapsed: has(states, 'expandable') && !has(states, 'expanded') && role !== 'select' && role !== 'menu',
    readonly:
      role === 'input' && !isDisabled && (has(states, 'readOnly') || (!has(states, 'editable') && !isSteppedField)),
    multiline: role === 'input' && has(states, 'multiLine') && !isSteppedField,
  };
  return statesWhere(holds);
}
