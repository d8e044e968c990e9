// What setting and typing need to know about text fields.
import { DaError } from '../../base/errors.ts';
import type { DesktopContext } from '../context.ts';
import { describeElement, type Element, isTextField } from '../elements/element.ts';
import type { EditingChords } from '../engine.ts';
import { requireCaughtUp } from '../windows/responding.ts';
import { selectedInstead } from './appearance.ts';
import type { ElementHandle } from './handle.ts';

/** The default editing chords do not use Ctrl+A, because in Tk that goes to the start of the line. */
const HOME_AND_END: EditingChords = {
  toLineEnd: ['End'],
  toTextEnd: ['Ctrl+End'],
  selectLine: ['End', 'Shift+Home'],
  selectText: ['Ctrl+End', 'Ctrl+Shift+Home'],
};
/** In heights of the field. Letters are about half as wide as a field's text is high. */
const MIN_LETTER_WIDTH = 0.45;

export async function editingChords({ desktop }: DesktopContext): Promise<EditingChords> {
  return (await desktop.need('keyboard')).editingChords ?? HOME_AND_END;
}

/** Whether the text that OCR reads in a field is long enough to fill it, so that more may be hidden. */
export function isFull({ box, value = '', states }: Element): boolean {
  return states.includes('multiline') || (value.length + 3) * MIN_LETTER_WIDTH * box.height >= box.width;
}

/** The ways in which OCR reads a field when it looks closely, the likeliest first. */
export async function readField({ element, survey, context }: ElementHandle, typed?: string): Promise<string[]> {
  const closer =
    survey && element.ocr?.field && (await context.text.readField(survey.view, element.ocr, context.signal, typed));
  return [...(closer ?? []), element.value ?? ''];
}

/** A click on a disabled field leaves the focus where it was, and without a tree only the selection shows that. */
export async function requireSelected(handle: ElementHandle): Promise<void> {
  const { element, survey, context } = handle;
  if (!survey?.visible.some((other) => other.box !== element.box && isTextField(other) && other.value !== '')) return;
  await requireCaughtUp(context.desktop);
  const other = await selectedInstead(handle);
  if (!other) return;
  // The next key would replace what is selected there.
  await handle.tap(...(await editingChords(context)).toLineEnd);
  throw new DaError(
    'DISABLED',
    `${handle.what} did not take the focus from ${describeElement(other)}, so nothing was typed`,
    'It may be disabled. Do first what it waits for.',
  );
}
