// A node's role, name, value and states. Each toolkit keeps names and values in a place of its own.
import { MAX_PREVIEW_LENGTH, MAX_VALUE_LENGTH, type Role } from '../../../desktop/accessibility.ts';
import type { Description } from '../../tree/source.ts';
import type { Address } from '../dbus-message.ts';
import type { Accessible } from './accessible.ts';
import { actionNames } from './acting.ts';
import { type Node, stateSetOf } from './node.ts';
import { optionHolderOf, optionsOf } from './options.ts';
import { isSheet, usedRows } from './sheets.ts';
import { gridOf } from './tables.ts';
import { EMBEDDED_OBJECT } from './text.ts';
import { AtRole, has, roleOf, roleSet, statesOf } from './vocabulary.ts';

type Wording = Pick<Description, 'name' | 'value'>;

const LABELLED_BY = 2;
const NAMED_ELSEWHERE = new Set<Role>(['button', 'toggle', 'checkbox', 'radio', 'input', 'password', 'slider', 'link']);
const LINES = roleSet('paragraph', 'heading', 'listItem', 'section');
const MAX_NESTING = 12;

const withoutChildren = (text: string): string => text.replaceAll(EMBEDDED_OBJECT, '');

async function labelOf(object: Accessible): Promise<string> {
  const relations = (await object.ask<[number, Address[]][]>('Accessible.GetRelationSet')) ?? [];
  const label = await object.related(Promise.resolve(relations.find(([type]) => type === LABELLED_BY)?.[1][0]));
  const [role, name = ''] = await Promise.all([label?.ask<number>('Accessible.GetRole'), label?.name()]);
  // Qt names the group box around it as well.
  return role === AtRole.label || role === AtRole.static ? name : '';
}

/** An icon button has its tooltip as its description. */
async function fallbackName(object: Accessible, role: Role): Promise<string> {
  const [label, description, attributes] = await Promise.all([
    labelOf(object),
    object.property<string>('Accessible.Description'),
    role === 'input' ? object.attributes() : undefined,
  ]);
  return label || description || attributes?.['placeholder-text'] || attributes?.placeholder || '';
}

async function numberOf(object: Accessible): Promise<string | undefined> {
  const value = await object.property<number>('Value.CurrentValue');
  if (value === undefined) return undefined;
  // Chromium keeps single precision, in which 0.1 is 0.10000000149.
  const digits = Math.fround(value) === value && !Number.isInteger(value) ? 7 : 15;
  return String(Number(value.toPrecision(digits)));
}

/** The text of a field with that of its parts: the paragraphs of an editor, or the day, month and year of a date. */
async function nestedText(object: Accessible, maxLength: number, depth = 0): Promise<string | undefined> {
  const text = await object.text(maxLength);
  if (!text?.includes(EMBEDDED_OBJECT) || depth > MAX_NESTING) return text && withoutChildren(text);
  const runs = text.split(EMBEDDED_OBJECT);
  const children = await object.children();
  const roles = await Promise.all(children.map((child) => child.ask<number>('Accessible.GetRole')));
  // Chromium also has a child for each run of plain text, which has no children of its own.
  const counts = await Promise.all(children.map((child) => child.property<number>('Accessible.ChildCount')));
  const isChromium = object.route.toolkit === 'chromium';
  const embedded = children.flatMap((child, at) =>
    isChromium && roles[at] === AtRole.static && !counts[at] ? [] : { child, role: roles[at] ?? 0 },
  );
  const parts = await Promise.all(
    embedded.slice(0, runs.length - 1).map(async ({ child, role }) => {
      if (role === AtRole.pushButton || role === AtRole.passwordText) return '';
      const inner = await nestedText(child, maxLength, depth + 1);
      return inner || (role === AtRole.spinButton && (await child.attributes()).valuetext) || '';
    }),
  );
  const joined = parts.reduce((sum, part, at) => {
    const startsLine = LINES.has(embedded[at].role) && sum !== '' && !sum.endsWith('\n');
    return `${sum}${startsLine ? '\n' : ''}${part}${runs[at + 1]}`;
  }, runs[0]);
  return joined.slice(0, maxLength);
}

const selectedIn = async (holder?: Accessible): Promise<Accessible | undefined> =>
  holder?.related(holder.ask('Selection.GetSelectedChild', 'i', 0));

async function placeInSet(object: Accessible): Promise<string> {
  const { posinset, setsize } = await object.attributes();
  return `${posinset} of ${setsize}`;
}

/**
 * Inside a group of options, Chromium leaves the first choice marked as selected too. The select itself has the place of
 * the right one. Undefined if that does not settle it.
 */
async function chosenInPage(select: Accessible): Promise<string | undefined> {
  const [first, own] = await Promise.all([optionHolderOf(select).then(selectedIn), placeInSet(select)]);
  if (first && (await placeInSet(first)) === own) return first.name();
  const options = await optionsOf(select);
  const states = await Promise.all(options.map(({ object }) => stateSetOf(object)));
  const marked = options.filter((_, index) => has(states[index], 'selected'));
  if (marked.length < 2) return marked[0]?.name ?? '';
  const places = await Promise.all(marked.map(({ object }) => placeInSet(object)));
  const fitting = marked.filter((_, index) => places[index] === own);
  return fitting.length === 1 ? fitting[0].name : undefined;
}

async function selectWording({ object, page }: Node, name: string, maxLength: number): Promise<Wording> {
  const [label, chosen] = await Promise.all([labelOf(object), selectedIn(object)]);
  const value =
    (await chosen?.name()) ||
    withoutChildren((await object.text(maxLength)) ?? '') ||
    (await (page ? chosenInPage(object) : (await selectedIn(await optionHolderOf(object)))?.name()));
  if (page) return { name: name || label, value };
  // GTK and Qt give the choice as the name.
  return !value || value === name ? { name: label, value: value || name } : { name: name || label, value };
}

async function contentOf(
  { object, role: atRole, states }: Node,
  role: Role,
  maxLength: number,
): Promise<string | undefined> {
  if (role === 'slider' || role === 'progress') return numberOf(object);
  if (role === 'cell') return has(states, 'editable') ? object.text(maxLength) : undefined;
  if (role !== 'input') return undefined;
  // Chromium leaves a number field's text as it was when the page loaded.
  if (atRole === AtRole.spinButton && object.route.toolkit === 'chromium')
    return (await object.attributes()).valuetext ?? '';
  // One line is short enough to ask for whole, which saves asking for its length first.
  const isEntry = object.route.toolkit === 'gtk' && has(states, 'singleLine');
  const line = isEntry ? await object.ask<string>('Text.GetText', 'ii', 0, -1) : undefined;
  const text = line === undefined ? await nestedText(object, maxLength) : withoutChildren(line).slice(0, maxLength);
  if (text || atRole !== AtRole.spinButton || (text === '' && has(states, 'editable'))) return text;
  return (await object.attributes()).valuetext ?? numberOf(object);
}

async function wordingOf(node: Node, role: Role, maxLength: number): Promise<Wording> {
  // In a document, the spaces at the ends of a run of text keep it apart from the next.
  const keepsSpaces = role === 'label' && maxLength > MAX_VALUE_LENGTH;
  // Qt gives a field without a label the title of the group box around it.
  const isGroupTitle = role === 'input' && node.object.route.toolkit === 'qt' && node.name === node.parent?.name;
  const given = isGroupTitle ? '' : withoutChildren(node.name);
  const name = keepsSpaces ? given : given.trim().slice(0, Math.max(maxLength, MAX_PREVIEW_LENGTH));
  if (role === 'select') return selectWording(node, name, maxLength);
  const [found, value] = await Promise.all([
    name || (NAMED_ELSEWHERE.has(role) ? fallbackName(node.object, role) : ''),
    contentOf(node, role, maxLength),
  ]);
  // GTK describes a slider by its value.
  return { name: role === 'slider' && name === '' && Number(found) === Number(value) ? '' : found, value };
}

/** A table or a text document is a control so that it can say how much it holds. */
async function describeContainer(node: Node): Promise<Description | undefined> {
  // LibreOffice tells only the paragraphs that show.
  if (node.role === AtRole.documentText) return { role: 'group', name: '', states: [], isVirtual: true };
  const rows =
    node.page && node.kind === 'table' ? await node.object.property<number>('Table.NRows') : (await gridOf(node))?.rows;
  if (!rows) return undefined;
  return {
    role: 'group',
    name: node.name.trim(),
    states: [],
    rowCount: isSheet(node) ? await usedRows(node.object, rows) : rows,
  };
}

/** What takes a request of its own, and so is only asked of one control or for a document. */
async function detailsOf(node: Node, role: Role, maxLength: number): Promise<Partial<Description>> {
  if (role === 'heading') return { level: Number((await node.object.attributes()).level) || undefined };
  if (maxLength !== MAX_VALUE_LENGTH || !node.parent || !isSheet(node.parent)) return {};
  // LibreOffice leaves out the equals sign, and escapes the characters that separate attributes.
  const { Formula: formula } = await node.object.attributes();
  // It then cuts the attribute at an escaped colon or semicolon all the same, and half a formula would mislead.
  return formula && !formula.endsWith('\\') ? { formula: `=${formula.replace(/\\([\\=,])/g, '$1')}` } : {};
}

/** Caja's icons do not know that they are selected, but their view does. */
async function isSelectedByView({ parent, index = -1, states }: Node): Promise<boolean> {
  return !has(states, 'selected') && (await parent?.object.ask('Selection.IsChildSelected', 'i', index)) === true;
}

function needsPointer({ object: { route }, childCount }: Node, role: Role): boolean {
  // A checkbox with children is a whole group box, in the middle of which lies some other control.
  if (role === 'checkbox' && childCount > 0) return false;
  // Qt's action changes a box or a radio button without telling the program that it was clicked.
  if (route.toolkit === 'qt') return ['button', 'toggle', 'checkbox', 'radio'].includes(role);
  // GTK 3 runs a button's modal dialog inside the request, and deadlocks at the next key if that connection stirs or closes.
  return role === 'button' && route.toolkit === 'gtk' && !route.isWindowRelative;
}

export async function describe(node: Node, maxLength: number): Promise<Description | undefined> {
  const { object, states } = node;
  const own = node.text === undefined ? roleOf(node.role, states) : 'label';
  // Java's cells have the role of whatever draws them.
  const usual = own === 'label' && node.cell ? 'cell' : own;
  if (!usual) return describeContainer(node);
  const [wording, details] = await Promise.all([wordingOf(node, usual, maxLength), detailsOf(node, usual, maxLength)]);
  if (node.isInline && wording.name === '') return undefined;
  // In a GTK list, only its action tells a checkbox from an empty cell.
  const isBlankCell = usual === 'cell' && !node.page && wording.name === '' && wording.value === undefined;
  const role = isBlankCell && (await actionNames(object)).includes('toggle') ? 'checkbox' : usual;
  // A list's checkbox may ignore its action, and is selected along with its row, which would read as ticked.
  const isListed = role !== usual;
  const told = node.text === undefined ? statesOf(role, node.role, states) : [];
  const shown = isListed ? told.filter((state) => state !== 'selected') : told;
  return {
    role,
    ...wording,
    ...details,
    ...((isListed || needsPointer(node, role)) && { needsPointer: true }),
    ...(node.page && node.role === AtRole.dateEditor && { hasParts: true }),
    states: node.role === AtRole.desktopIcon && (await isSelectedByView(node)) ? [...shown, 'selected'] : shown,
  };
}
