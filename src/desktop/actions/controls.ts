// Pressing, toggling, selecting and focusing. Each uses accessibility where that works, and real input where it does not.
import { centerOf, contains, intersection, type Point } from '../../base/geometry.ts';
import type { Role } from '../accessibility.ts';
import { type Element, has, isTextField } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import { ScreenWatch } from '../settling.ts';
import { TIMES } from '../timing.ts';
import { aimKeyboard } from '../windows/focus.ts';
import { Stack } from '../windows/stack.ts';
import { faceOf, GREYED_NOTE, isGreyedOut, restlessPlaces } from './appearance.ts';
import type { ElementHandle, Means } from './handle.ts';
import { followsEdit, leaveEditedField } from './leaving.ts';
import { ALREADY_SO, confirm, type Outcome, unconfirmed } from './outcome.ts';
import { swappedRowNote } from './swapped-rows.ts';

/** A menu that accessibility opens or uses does not close as it should, and a field's own action is Enter. */
const PRESSED_BY_POINTER: readonly Role[] = ['menu', 'menu-item', 'select', 'item', 'cell', 'input', 'password'];
const TOGGLES: readonly Role[] = ['checkbox', 'radio', 'toggle', 'menu-item', 'cell', 'item'];
const SELECTABLE: readonly Role[] = ['item', 'cell', 'tab', 'radio', 'menu-item', 'label', 'icon'];
const CHANGED_BY_A_CLICK: readonly Role[] = ['button', 'toggle', 'checkbox', 'radio', 'link', 'menu-item', 'slider'];

const isOn = (element: Element): boolean => has(element, 'checked') || has(element, 'selected');
const isFocused = (element: Element): boolean => has(element, 'focused');

/** False if nothing was done. */
async function pressThroughTree(handle: ElementHandle): Promise<boolean> {
  const { element, match } = handle;
  const { control, kind } = element;
  if (!control || control.needsPointer || PRESSED_BY_POINTER.includes(kind) || match?.extent === 'words') return false;
  // A toolbar's button leaves the focus where it is, and only a click knows whether this is one.
  const isLeft =
    kind === 'checkbox' || kind === 'radio' ? await leaveEditedField(handle) : !(await followsEdit(handle));
  return isLeft && handle.perform('press');
}

async function activate(handle: ElementHandle): Promise<Means> {
  if (await pressThroughTree(handle)) return 'accessibility';
  await handle.click();
  return 'input';
}

/** Other programs change their titles by themselves, as a terminal does while an agent works in it. */
const windowsOf = ({ windows, menus }: Stack, { window }: Element): string =>
  `${windows.map(({ id, pid, title }) => (pid === window?.pid ? `${id} ${title}` : id))} ${menus.length}`;

/** What a press should bring about is not known, so it counts as confirmed when the program reacts at all. */
export async function press(handle: ElementHandle): Promise<Outcome> {
  const { desktop, signal } = handle.context;
  const before = await handle.reach();
  const layout = await desktop.layout();
  const area = before.window && !before.isInPopup ? intersection(before.window.area, layout.whole) : undefined;
  const { pointer } = await desktop.engine();
  const [watch, stack, restless] = await Promise.all([
    ScreenWatch.begin(desktop, { layout, area }),
    handle.survey?.view.stack ?? Stack.of(desktop),
    restlessPlaces(handle, pointer?.isHidden ? undefined : await pointer?.position()),
  ]);
  // A look that read no pixels has not shown what was moving already.
  if (!handle.survey?.frames.length && desktop.history.isGlanceDue) await watch.restartPastMotion(signal);
  const by = await activate(handle);
  // The pointer's arrival alone repaints a button.
  const ownFace = faceOf(handle.element, handle.survey);
  const isIgnored = (point: Point): boolean =>
    restless.moves(point) || (by === 'input' && (restless.isHovered(point) || contains(ownFace, point)));
  const hasChanged = await watch.changes(TIMES.reaction, signal, isIgnored);
  const swap = await swappedRowNote(handle, by === 'input' ? handle.element.point : undefined);
  if (swap) return unconfirmed(by, swap);
  const isGreyed = isGreyedOut(handle);
  if (hasChanged && !isGreyed) return { by, confirmed: true };
  if (windowsOf(await Stack.of(desktop), before) !== windowsOf(stack, before)) return { by, confirmed: true };
  if (isGreyed) return unconfirmed(by, GREYED_NOTE);
  const now = before.control && (await handle.readBack().catch(() => undefined));
  const gist = ({ name, value, states }: Element): string => `${name} ${value} ${states}`;
  return now && gist(now) !== gist(before)
    ? { by, confirmed: true }
    : unconfirmed(by, 'The screen has not changed yet.');
}

export async function toggle(handle: ElementHandle, wanted: boolean | undefined): Promise<Outcome> {
  const element = await handle.reach();
  const { kind, control } = element;
  if (!TOGGLES.includes(kind) || (!control && !element.ocr?.toggle && !element.isInPopup))
    throw handle.cannotBe('toggled', 'Use press.');
  const goal = wanted ?? !has(element, 'checked');
  const isDone = (now: Element): boolean => has(now, 'checked') === goal && !has(now, 'mixed');
  // A menu that only OCR reads does not show reliably which of its items are ticked.
  if (!control && !element.ocr?.toggle && wanted !== undefined)
    throw handle.cannotBe('read as ticked or not', 'Look with da_screenshot, then use press.');
  if (isDone(element)) return ALREADY_SO;
  if (kind === 'radio' && !goal) throw handle.cannotBe('switched off', 'Select another of its group.');
  let by = await activate(handle);
  if (kind === 'menu-item') return unconfirmed(by, 'It closed with its menu, so its state was not read back.');
  // A box with three states may pass through another on its way to the wanted one.
  const stateOf = (now: Element): string => `${has(now, 'checked')} ${has(now, 'mixed')}`;
  const hasChanged = await handle.becomes((now) => stateOf(now) !== stateOf(element));
  if (hasChanged === false) throw handle.didNot(`become ${goal ? 'checked' : 'unchecked'}`);
  if (hasChanged === true && !isDone(handle.element)) by = await activate(handle);
  return confirm(handle, by, `become ${goal ? 'checked' : 'unchecked'}`, isDone);
}

export async function select(handle: ElementHandle): Promise<Outcome> {
  const element = await handle.reach();
  const { kind, control, ocr } = element;
  if (!SELECTABLE.includes(kind) && control) throw handle.cannotBe('selected', 'Use press, or set with a value.');
  const hasState = control ? !['label', 'icon', 'menu-item'].includes(kind) : (ocr?.toggle ?? ocr?.tab) !== undefined;
  if (!hasState)
    return unconfirmed(await activate(handle), 'It was clicked, but does not tell whether it is selected.');
  if (kind !== 'cell' && kind !== 'item' && isOn(element)) return ALREADY_SO;
  // Selecting a cell or a row by accessibility would leave the keyboard's cursor where it was.
  const hasActed =
    kind === 'radio' ? await pressThroughTree(handle) : kind === 'tab' && (await handle.perform('select'));
  if (hasActed && (await handle.becomes(isOn)) !== false)
    return confirm(handle, 'accessibility', 'become selected', isOn);
  await handle.click();
  return confirm(handle, 'input', 'become selected', (now) => isOn(now) || (kind === 'cell' && isFocused(now)));
}

export async function focus(handle: ElementHandle): Promise<Outcome> {
  const { window, kind } = handle.element;
  const isInFront = handle.survey && window?.isFocused && !handle.survey.view.stack.blockerOf(window);
  if (window && !isInFront) {
    const wasFocused = (await Stack.of(handle.context.desktop, { withPopups: false })).focused?.id === window.id;
    await aimKeyboard(handle.context, String(window.id));
    if (!wasFocused) handle.forget();
  }
  const element = await handle.reach();
  if (isFocused(element)) return ALREADY_SO;
  if (kind !== 'cell' && (await handle.perform('focus')) && (await handle.becomes(isFocused)) === true)
    return { by: 'accessibility', confirmed: true };
  if (CHANGED_BY_A_CLICK.includes(kind))
    throw handle.cannotBe('focused without being pressed', 'Reach it with Tab, or press it.');
  await handle.click(({ ocr }) => ocr?.field && pixelAt(centerOf(ocr.field.well)));
  // Keys that follow would go into whatever has the focus instead.
  if (element.control && (isTextField(element) || kind === 'cell'))
    return confirm(handle, 'input', 'take the focus', (now) => isFocused(now) || isOn(now));
  return unconfirmed('input', 'It was clicked, but does not tell whether it has the focus.');
}
