// What is done to an object without real input. False always means that nothing was done.
import { within } from '../../../base/async.ts';
import type { ControlAction } from '../../../desktop/accessibility.ts';
import { type Accessible, isBrowser } from './accessible.ts';
import { stateSetOf } from './node.ts';
import { optionNamed, optionsOf } from './options.ts';
import { range } from './ranges.ts';
import { AtRole, has, roleOf } from './vocabulary.ts';

const PRESSING = /^(click|press|activate|toggle|jump|check|uncheck|open|select|showmenu)$/i;

/** A program may answer only once a modal dialog that the action opened has closed. */
const ANSWER_MS = 300;
const MAX_ACTIONS = 8;

export async function actionNames(object: Accessible): Promise<(string | undefined)[]> {
  const nameOf = (index: number): Promise<string | undefined> => object.ask<string>('Action.GetName', 'i', index);
  // Nearly every control has one action, so its name is asked for along with the count.
  const [count = 0, first] = await Promise.all([
    object.property<number>('Action.NActions'),
    object.route.toolkit === 'gtk' ? nameOf(0) : undefined,
  ]);
  return Promise.all(range(0, Math.min(count, MAX_ACTIONS)).map((index) => (index === 0 && first) || nameOf(index)));
}

async function press(object: Accessible): Promise<boolean> {
  const names = await actionNames(object);
  const index = names.findIndex((name = '') => PRESSING.test(name));
  if (index < 0) return false;
  return (await within(ANSWER_MS, object.ask<boolean>('Action.DoAction', 'i', index))) !== false;
}

async function select(object: Accessible): Promise<boolean> {
  const [parent, index] = await Promise.all([object.parent(), object.ask<number>('Accessible.GetIndexInParent')]);
  if (!parent || index === undefined || index < 0) return false;
  // In a list that takes several, this would add to the selection where a click replaces it.
  await parent.ask('Selection.ClearSelection');
  return (await parent.ask<boolean>('Selection.SelectChild', 'i', index)) === true;
}

export async function perform(object: Accessible, action: Exclude<ControlAction, 'scrollIntoView'>): Promise<boolean> {
  if (action === 'press') return press(object);
  if (action === 'select') return select(object);

  const [isFocused, length] = await Promise.all([
    object.ask('Component.GrabFocus'),
    object.property<number>('Text.CharacterCount'),
  ]);
  if (isFocused && length) await object.ask('Text.SetCaretOffset', 'i', length);
  return isFocused === true;
}

async function choose(select: Accessible, wanted: string): Promise<boolean> {
  const option = optionNamed(await optionsOf(select), wanted);
  if (!option) return false;
  // Firefox ignores this action in a closed select, and an option that a page draws itself may wait for other events.
  if (isBrowser(select.route))
    return (
      select.route.toolkit === 'chromium' && (await option.object.attributes()).tag === 'option' && press(option.object)
    );
  if (option.index === undefined) return false;
  return (await select.ask<boolean>('Selection.SelectChild', 'i', option.index)) === true;
}

async function setNumber(object: Accessible, value: string): Promise<boolean> {
  if (value.trim() === '' || !Number.isFinite(Number(value))) return false;
  // For a slider that a page draws itself, a browser changes only the value that it tells, and the page learns nothing.
  if (isBrowser(object.route) && (await object.attributes()).tag !== 'input') return false;
  // Qt's date and time fields pass for spin buttons, but have no range and ignore a number.
  const [min, max] = await Promise.all(['Minimum', 'Maximum'].map((end) => object.property(`Value.${end}Value`)));
  if (min === max) return false;
  await object.setNumber(Number(value));
  return true;
}

export async function setValue(object: Accessible, value: string): Promise<boolean> {
  const [atRole = 0, states] = await Promise.all([object.ask<number>('Accessible.GetRole'), stateSetOf(object)]);
  const role = roleOf(atRole, states);
  if (role === 'select') return choose(object, value);
  if (role === 'slider') return setNumber(object, value);
  // A browser's fields, a sheet's cells and dates accept text and then ignore it, so those are left to real input.
  if (isBrowser(object.route) || (role !== 'input' && role !== 'password') || atRole === AtRole.dateEditor)
    return false;
  const isSpinButton = atRole === AtRole.spinButton;
  // Qt tells a program that a line was edited only if it was typed.
  if (object.route.toolkit === 'qt' && !isSpinButton && !has(states, 'multiLine')) return false;
  // A program handles the requests of one connection in order, so none has to wait for the answer to the last.
  if (!has(states, 'focused')) void object.ask('Component.GrabFocus');
  // A spin button would show the text without applying it.
  if (isSpinButton) return setNumber(object, value);
  // Qt counts a text in UTF-16 units, and GTK in characters.
  const end = object.route.toolkit === 'qt' ? value.length : [...value].length;
  const [isSet] = await Promise.all([
    object.ask<boolean>('EditableText.SetTextContents', 's', value),
    object.ask('Text.SetCaretOffset', 'i', end),
  ]);
  return isSet === true;
}
