// Names and values, which each toolkit keeps in its own place.
import type { Role } from '../../../desktop/accessibility.ts';
import type { Address } from '../dbus-message.ts';
import type { Accessible } from './accessible.ts';
import type { Node } from './node.ts';
import { AtRole, has } from './vocabulary.ts';

export interface Wording {
  readonly name: string;
  readonly value?: string;
}

const LABELLED_BY = 2;
const NAMED_ELSEWHERE = new Set<Role>(['button', 'toggle', 'checkbox', 'radio', 'input', 'password', 'slider', 'link']);
/** Stands for a child in its parent's text. */
const EMBEDDED_OBJECT = /\ufffc/g;

async function labelOf(object: Accessible): Promise<string> {
  const relations = (await object.ask<[number, Address[]][]>('Accessible.GetRelationSet')) ?? [];
  const label = await object.related(Promise.resolve(relations.find(([type]) => type === LABELLED_BY)?.[1][0]));
  const [role, name = ''] = await Promise.all([label?.ask<number>('Accessible.GetRole'), label?.name()]);
  // Qt names the group box around it as well.
  return role === AtRole.label || role === AtRole.static ? name : '';
}

/** An icon button has its tooltip as its description. */
async function secondName(object: Accessible, role: Role): Promise<string> {
  const [label, description, attributes] = await Promise.all([
    labelOf(object),
    object.property<string>('Accessible.Description'),
    role === 'input' ? object.ask<Record<string, string>>('Accessible.GetAttributes') : undefined,
  ]);
  return label || description || attributes?.['placeholder-text'] || attributes?.placeholder || '';
}

async function numberOf(object: Accessible): Promise<string | undefined> {
  const value = await object.property<number>('Value.CurrentValue');
  return value === undefined ? undefined : String(Number(value.toPrecision(6)));
}

/** A page's select holds its options in a menu. */
export async function optionHolderOf(select: Accessible): Promise<Accessible | undefined> {
  const children = await select.children();
  const roles = await Promise.all(children.map((child) => child.ask<number>('Accessible.GetRole')));
  return children.find((_, index) => roles[index] === AtRole.menu || roles[index] === AtRole.list);
}

async function selectWording(object: Accessible, name: string, longest: number): Promise<Wording> {
  const chosenIn = async (holder?: Accessible): Promise<string | undefined> =>
    (await holder?.related(holder.ask('Selection.GetSelectedChild', 'i', 0)))?.name();
  const [label, chosen] = await Promise.all([labelOf(object), chosenIn(object)]);
  const value =
    chosen ||
    (await object.text(longest))?.replace(EMBEDDED_OBJECT, '') ||
    (await chosenIn(await optionHolderOf(object)));
  // GTK and Qt give the choice as the name.
  return !value || value === name ? { name: label, value: value || name } : { name: name || label, value };
}

export async function wordingOf({ object, role: atRole, states }: Node, role: Role, longest: number): Promise<Wording> {
  const isNumber = role === 'slider' || role === 'progress';
  const hasText = role === 'input' || (role === 'cell' && has(states, 'editable'));
  const [given, value] = await Promise.all([
    object.name(),
    hasText ? object.text(longest) : isNumber ? numberOf(object) : undefined,
  ]);
  const name = given.replace(EMBEDDED_OBJECT, '').trim().slice(0, longest);
  if (role === 'select') return selectWording(object, name, longest);
  return {
    name: name || (NAMED_ELSEWHERE.has(role) ? await secondName(object, role) : ''),
    value: value?.replace(EMBEDDED_OBJECT, '') ?? (atRole === AtRole.spinButton ? await numberOf(object) : undefined),
  };
}
