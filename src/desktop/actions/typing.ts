// Types into a field, and checks that it holds what was typed.
import { within } from '../../base/async.ts';
import { foldText } from '../../vision/match/folding.ts';
import { MAX_VALUE_LENGTH, type Role } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, has, isTextField, PASSIVE } from '../elements/element.ts';
import { surveyTrees } from '../elements/survey.ts';
import { referenceTo } from '../resolve/reference.ts';
import { TIMES } from '../timing.ts';
import { viewOf } from '../view.ts';
import type { WindowInfo } from '../window-info.ts';
import { requireCaughtUp } from '../windows/responding.ts';
import { Stack } from '../windows/stack.ts';
import { hasInserted, withLineFeeds } from './comparing.ts';
import { focus } from './controls.ts';
import { editingChords, isFull, readField } from './fields.ts';
import { ElementHandle } from './handle.ts';

/** Typing is not held up for longer than this by the search for the field that it will go into. */
const MAX_FIELD_SEARCH_MS = 500;
/** These take no text, and a space or a line end in it would press them. */
const PRESSED_BY_KEYS: readonly Role[] = ['button', 'toggle', 'checkbox', 'radio', 'link', 'menu', 'menu-item'];

/** Toolkits select all of a field that gets the focus without a click, and typing would then replace it. */
export async function focusForTyping(handle: ElementHandle): Promise<void> {
  const { kind, control } = handle.element;
  // A click on a plain text moves no caret, so the keys would go into whichever field has it.
  if (PASSIVE.has(kind) || (!control && !isTextField(handle.element) && kind !== 'select'))
    throw handle.cannotBe('typed into', 'Use the field itself, or click the place and type without a target.');
  if (PRESSED_BY_KEYS.includes(kind))
    throw handle.cannotBe('typed into', 'Name the field that the text is for, or press it with da_element.');
  const { by } = await focus(handle);
  const now = handle.element;
  const isMultiline = has(now, 'multiline');
  // A document's paragraph is such a field too, and going to the end of the text would leave it.
  if (by === 'nothing' || (by === 'accessibility' && isMultiline) || !isTextField(now) || (now.value === '' && control))
    return;
  const chords = await editingChords(handle.context);
  await handle.tap(...(isMultiline ? chords.toTextEnd : chords.toLineEnd));
}

/** The text field that has the focus in a window, if the tree tells of one soon enough. */
export async function focusedField(context: DesktopContext, window: WindowInfo): Promise<ElementHandle | undefined> {
  const { desktop } = context;
  if (!(await desktop.engine()).accessibility?.read) return undefined;
  const find = async (): Promise<ElementHandle | undefined> => {
    const stack = new Stack([window], [], []);
    const look = await surveyTrees(context, viewOf(await desktop.layout(), stack, window));
    const field = look.elements.findLast((element) => has(element, 'focused') && isTextField(element));
    const handle = field && ElementHandle.ofRef(context, referenceTo(field, look));
    // A whole tree gives only the start of a long value.
    await handle?.readBack();
    return handle;
  };
  return within(
    MAX_FIELD_SEARCH_MS,
    find().catch(() => undefined),
  );
}

async function confirmByPixels(field: ElementHandle, text: string): Promise<boolean> {
  const before = field.element.ocr?.field?.isFaint ? '' : foldText(field.element.value ?? '');
  const typed = foldText(text);
  if (typed === '' || /[\n\t]/.test(text)) return false;
  const shows = (read: string): boolean => foldText(read) === before + typed;
  const verdict = await field.becomes(({ value = '' }) => shows(value), TIMES.reaction);
  if (verdict !== false) return verdict === true;
  if ((await readField(field, text)).some(shows)) return true;
  if (foldText(field.element.value ?? '') === before && !isFull(field.element)) throw field.didNot('take the text');
  return false;
}

/** Says whether the field was seen to take the text, and fails if it was seen to hold something else. */
export async function confirmTyped(field: ElementHandle, text: string, mayLag: boolean): Promise<boolean> {
  const { element, context } = field;
  const leavesField = /[\n\t]/.test(text) && !has(element, 'multiline');
  if (element.value === undefined || leavesField || element.value.length + text.length >= MAX_VALUE_LENGTH)
    return false;
  await requireCaughtUp(context.desktop);
  if (!element.control) return confirmByPixels(field, text);
  const before = withLineFeeds(element.value);
  const holdsText = ({ value = '' }: Element): boolean => hasInserted(before, withLineFeeds(value), text, mayLag);
  let verdict: boolean | 'gone' = false;
  // A page that works on each key may be far behind, so the wait goes on for as long as the text keeps arriving.
  for (
    let length = -1;
    verdict === false && Number(field.element.value?.length) > length && length < before.length + text.length;
  ) {
    length = Number(field.element.value?.length);
    verdict = await field.becomes((now) => holdsText(now) || !has(now, 'focused'), TIMES.treeLag);
  }
  if (verdict === 'gone') return false;
  if (holdsText(field.element)) return true;
  const after = withLineFeeds(field.element.value ?? '');
  const stack = await Stack.of(context.desktop, { withPopups: false });
  const dialog = element.window && stack.blockerOf(element.window);
  // Keys may move on to the next field, send a message, or replace a selection with the same text.
  const hasMovedOn = !has(field.element, 'focused') && !dialog;
  const wasSent = /[\n\t]/.test(text) && (after === before || !after.includes(text.split(/[\n\t]/)[0]));
  const mayBeSame = after === before && after.includes(text) && !dialog;
  if (hasMovedOn || wasSent || mayBeSame) return false;
  throw field.didNot(
    dialog ? `take all the text before the dialog "${dialog.title}" opened` : 'take the text as it was typed',
  );
}
