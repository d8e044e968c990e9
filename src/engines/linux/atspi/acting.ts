import { within } from '../../../base/async.ts';
import type { ControlAction } from '../../../desktop/accessibility.ts';
import type { Accessible } from './accessible.ts';
import { nodeOf } from './node.ts';
import { roleOf } from './vocabulary.ts';
import { optionHolderOf } from './wording.ts';

const PRESSING = /^(click|press|activate|toggle|jump|check|uncheck|open|select|showmenu)$/i;
const ANYWHERE = 6;
/** Qt answers only once a modal dialog that the action opened has closed. */
const ANSWER_MS = 300;
const MOST_ACTIONS = 8;
const MOST_OPTIONS = 2000;

export async function actionNames(object: Accessible): Promise<(string | undefined)[]> {
  const count = Math.min((await object.property<number>('Action.NActions')) ?? 0, MOST_ACTIONS);
  return Promise.all(Array.from({ length: count }, (_, index) => object.ask<string>('Action.GetName', 'i', index)));
}

async function press(object: Accessible): Promise<boolean> {
  const names = await actionNames(object);
  const index = names.findIndex((name = '') => PRESSING.test(name));
  if (index < 0) return false;
  return (await within(ANSWER_MS, object.ask<boolean>('Action.DoAction', 'i', index))) !== false;
}

async function select(object: Accessible): Promise<boolean> {
  const [parent, index] = await Promise.all([object.parent(), object.ask<number>('Accessible.GetIndexInParent')]);
  // In a list that takes several, this would add to the selection where a click replaces it.
  await parent?.ask('Selection.ClearSelection');
  return (await parent?.ask<boolean>('Selection.SelectChild', 'i', index ?? 0)) === true;
}

export async function perform(object: Accessible, action: ControlAction): Promise<boolean> {
  if (action === 'press') return press(object);
  if (action === 'select') return select(object);
  if (action === 'scrollIntoView') return (await object.ask('Component.ScrollTo', 'u', ANYWHERE)) === true;
  const [isFocused, length] = await Promise.all([
    object.ask('Component.GrabFocus'),
    object.property<number>('Text.CharacterCount'),
  ]);
  if (isFocused && length) await object.ask('Text.SetCaretOffset', 'i', length);
  return isFocused === true;
}

async function choose(select: Accessible, wanted: string): Promise<boolean> {
  const options = ((await (await optionHolderOf(select))?.children()) ?? []).slice(0, MOST_OPTIONS);
  const names = await Promise.all(options.map((option) => option.name()));
  const index = names.findIndex((name) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
  return index >= 0 && (await select.ask<boolean>('Selection.SelectChild', 'i', index)) === true;
}

export async function setValue(object: Accessible, value: string): Promise<boolean> {
  const node = await nodeOf(object);
  const role = roleOf(node.role, node.states);
  if (role === 'select') return choose(object, value);
  if (role === 'slider') return object.setNumber(Number(value)).then(() => true);
  // A spreadsheet's cell and a spin button take text without applying it.
  if (role !== 'input' && role !== 'password') return false;
  if (
    (await object.property('Value.CurrentValue')) !== undefined &&
    value.trim() !== '' &&
    Number.isFinite(Number(value))
  )
    return object.setNumber(Number(value)).then(() => true);
  return (await object.ask<boolean>('EditableText.SetTextContents', 's', value)) === true;
}
