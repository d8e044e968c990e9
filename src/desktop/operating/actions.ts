// Each goes through accessibility where that works, and by real input where it does not.

import { ScreenWatch } from '../settling.ts';
import { type Item, isTextField } from '../snapshot/item.ts';
import { aimKeyboard } from '../windows/focus.ts';
import type { Means, Operand, Reading } from './operand.ts';

const REACTION_MS = 500;
/** A menu that accessibility opens or uses does not close as it should, and a field's own action is Enter. */
const PRESSED_BY_POINTER = ['menu', 'menu-item', 'select', 'item', 'cell', 'input', 'password'];
const TOGGLED = ['checkbox', 'radio', 'toggle', 'menu-item', 'cell', 'item'];
const SELECTED = ['item', 'cell', 'tab', 'radio', 'menu-item', 'label', 'icon'];
const CHANGED_BY_A_CLICK = ['button', 'toggle', 'checkbox', 'radio', 'link', 'menu-item', 'slider'];

const isOn = ({ states }: Reading): boolean => states.includes('checked') || states.includes('selected');
const isFocused = ({ states }: Reading): boolean => states.includes('focused');

async function pressReached(operand: Operand, item: Item): Promise<Means> {
  if (!PRESSED_BY_POINTER.includes(item.kind) && (await operand.perform('press'))) return 'accessibility';
  await operand.click(item);
  return 'input';
}

/** Says too whether the screen answered. */
export async function press(operand: Operand): Promise<{ by: Means; reacted: boolean }> {
  const { desktop, signal } = operand.senses;
  const item = await operand.reach();
  const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
  const by = await pressReached(operand, item);
  const { changed, restless } = await watch.settle(
    { reactionMs: REACTION_MS, quietMs: 0, timeoutMs: REACTION_MS },
    signal,
  );
  return { by, reacted: (changed ?? restless) !== undefined };
}

export async function toggle(operand: Operand, wanted: boolean | undefined): Promise<Means> {
  const item = await operand.reach();
  if (!TOGGLED.includes(item.kind)) throw operand.cannotBe('toggled', 'Use press.');
  const goal = wanted ?? !item.states.includes('checked');
  const isDone = ({ states }: Reading): boolean => states.includes('checked') === goal;
  if (isDone(item)) return 'nothing';
  const by = await pressReached(operand, item);
  // A menu's item has gone with its menu.
  if (item.kind !== 'menu-item') await operand.expect(`become ${goal ? 'checked' : 'unchecked'}`, isDone);
  return by;
}

export async function select(operand: Operand): Promise<Means> {
  const item = await operand.reach();
  if (!SELECTED.includes(item.kind)) throw operand.cannotBe('selected', 'Use press, or set with a value.');
  if (item.kind === 'menu-item') return pressReached(operand, item);
  if (item.kind !== 'cell' && item.kind !== 'item' && isOn(item)) return 'nothing';
  // Selecting a cell or a row by accessibility leaves the keyboard's cursor where it was.
  const action = item.kind === 'radio' ? 'press' : item.kind === 'tab' ? 'select' : undefined;
  if (action && (await operand.perform(action)) && (await operand.comesTo(isOn))) return 'accessibility';
  await operand.click(item);
  if (item.control && item.kind !== 'label' && item.kind !== 'icon')
    await operand.expect('become selected', (now) => isOn(now) || isFocused(now));
  return 'input';
}

export async function focus(operand: Operand): Promise<Means> {
  const { senses, item: known } = operand;
  if (known.window) await aimKeyboard(senses.desktop, String(known.window.id), senses.signal);
  const item = await operand.reach();
  if (isFocused(item)) return 'nothing';
  if (item.kind !== 'cell' && (await operand.perform('focus')) && (await operand.comesTo(isFocused)))
    return 'accessibility';
  if (item.control && CHANGED_BY_A_CLICK.includes(item.kind))
    throw operand.cannotBe('focused without being pressed', 'Reach it with Tab, or press it.');
  await operand.click(item);
  // Keys that follow would go into whatever has the focus instead.
  if (item.control && (isTextField(item) || item.kind === 'cell'))
    await operand.expect('take the focus', (now) => isFocused(now) || isOn(now));
  return 'input';
}

/** Toolkits select all of a field that gets the focus without a click, and typing would then replace it. */
export async function focusForTyping(operand: Operand): Promise<void> {
  const by = await focus(operand);
  const now = await operand.read().catch(() => operand.item);
  const isMultiline = now.states.includes('multiline');
  // A document's paragraph is such a field too, and Ctrl+End would leave it.
  if (by === 'nothing' || (by === 'accessibility' && isMultiline) || !isTextField(now) || now.value === '') return;
  await operand.tap(process.platform === 'darwin' ? 'Meta+ArrowDown' : isMultiline ? 'Ctrl+End' : 'End');
}
