// Gives a field, a cell, a slider or a select its value, and checks that it has it.
import { DaError } from '../../base/errors.ts';
import { MAX_VALUE_LENGTH } from '../accessibility.ts';
import { type Element, has, isSheetCell, isTextField } from '../elements/element.ts';
import { typeableCharacters, typeCharacters } from '../input/typing.ts';
import { TIMES } from '../timing.ts';
import { requireCaughtUp } from '../windows/responding.ts';
import { holdsExactly, holdsWithUnit, judgeCell, judgeReadings, type Verdict } from './comparing.ts';
import { focus } from './controls.ts';
import { setInParts } from './dates.ts';
import { editingChords, isFull, readField, requireSelected } from './fields.ts';
import type { ElementHandle } from './handle.ts';
import { leaveEditedField } from './leaving.ts';
import { chooseOption } from './options.ts';
import { ALREADY_SO, confirm, type Outcome, unconfirmed } from './outcome.ts';

/** Sliders keep their numbers in floating point. */
const SLIDER_TOLERANCE = 1e-5;
const MAX_SLIDER_PRESSES = 2000;
/** A cell that has not changed by now may have been given what it held. */
const UNKNOWN_AFTER_MS = 300;

const isNumber = (text: string): boolean => text.trim() !== '' && Number.isFinite(Number(text));

async function replaceByTyping(handle: ElementHandle, characters: readonly string[]): Promise<void> {
  const { element, context } = handle;
  const isMultiline = has(element, 'multiline');
  if (characters.includes('\t') || (characters.includes('\n') && !isMultiline))
    throw new DaError(
      'INVALID_ARGUMENT',
      `${handle.what} has to be typed into, where a tab or a line end would leave it`,
      'Leave those out, or use da_type.',
    );
  await focus(handle);
  const chords = await editingChords(context);
  if (element.kind !== 'cell') await handle.tap(...(isMultiline ? chords.selectText : chords.selectLine));
  if (!element.control) await requireSelected(handle);
  handle.announce();
  await typeCharacters(context.desktop, characters, { signal: context.signal, target: element.window });
  // Delete empties the field if nothing was typed, and otherwise drops what the program offers as a completion.
  if (characters.length === 0 || element.kind === 'cell' || !element.control) await handle.tap('Delete');
}

async function setCell(handle: ElementHandle, characters: readonly string[]): Promise<Outcome> {
  const before = handle.element.value;
  await replaceByTyping(handle, characters);
  if (characters.length > 0) await handle.tap('Enter');
  const verdictOn = ({ value = '', control }: Element): Verdict =>
    judgeCell(value, control?.formula, characters.join(''));
  const began = performance.now();
  const isSettled = (now: Element): boolean =>
    verdictOn(now) === 'same' ||
    (verdictOn(now) === 'unknown' && (now.value !== before || performance.now() - began > UNKNOWN_AFTER_MS));
  const outcome = await confirm(handle, 'input', 'take the value', isSettled);
  const isUnknown = outcome.confirmed && verdictOn(handle.element) === 'unknown';
  return isUnknown ? unconfirmed('input', 'The cell shows a result or a format, which cannot be compared.') : outcome;
}

async function setByPixels(handle: ElementHandle, characters: readonly string[]): Promise<Outcome> {
  const text = characters.join('');
  await replaceByTyping(handle, characters);
  await requireCaughtUp(handle.context.desktop);
  if (handle.element.kind === 'password') return unconfirmed('input', 'A password cannot be read back.');
  const verdictOn = (now: Element): Verdict =>
    judgeReadings([text === '' && now.ocr?.field?.isFaint ? '' : (now.value ?? '')], text, isFull(now));
  const hasShown = await handle.becomes((now) => verdictOn(now) !== 'different', TIMES.reaction);
  if (hasShown === true && verdictOn(handle.element) === 'same') return { by: 'input', confirmed: true };
  if (hasShown === 'gone') return unconfirmed('input', 'OCR no longer finds the field, so it was not read back.');
  const verdict = judgeReadings(await readField(handle, text), text, isFull(handle.element));
  if (verdict === 'same') handle.element = { ...handle.element, value: text };
  if (verdict === 'same') return { by: 'input', confirmed: true };
  // Where the frame of a narrow field is not found, the text that touches it is lost with it.
  const { ocr, value = '' } = handle.element;
  const mayBeCut = !ocr?.field && value !== '' && text.startsWith(value);
  if (verdict === 'different' && hasShown === false && !mayBeCut)
    return confirm(handle, 'input', 'take the value', (now) => verdictOn(now) === 'same');
  return unconfirmed('input', 'OCR reads nearly that, or only part of it shows.');
}

async function setField(handle: ElementHandle, characters: readonly string[]): Promise<Outcome> {
  const text = characters.join('');
  const isReadable = handle.element.value !== undefined && text.length < MAX_VALUE_LENGTH;
  // Only a field that had a unit before adds one by itself. In any other, what follows the number is left over.
  const unitOf = (value = ''): string => value.replace(/[-+\d.]/g, '');
  const unit = unitOf(handle.element.value);
  const holds = ({ value = '' }: Element): boolean =>
    holdsExactly(value, text) || (by === 'accessibility' && unitOf(value) === unit && holdsWithUnit(value, text));
  const by = (await handle.setValue(text)) ? 'accessibility' : 'input';
  if (by === 'input') await replaceByTyping(handle, characters);
  if (!isReadable)
    return unconfirmed(by, `${handle.element.kind === 'password' ? 'A password' : 'Its value'} cannot be read back.`);
  const isCompleted = ({ value = '' }: Element): boolean =>
    text !== '' && value.length > text.length && value.startsWith(text);
  // A program may add a completion to what was typed, selected so that Delete takes it away.
  if (
    by === 'input' &&
    (await handle.becomes((now) => holds(now) || isCompleted(now))) === true &&
    !holds(handle.element)
  )
    await handle.tap('Delete');
  return confirm(handle, by, 'take the value', holds);
}

/** A slider that a page draws for itself answers only to keys. The first press shows how far each one moves it. */
async function slideByKeys(handle: ElementHandle, goal: number): Promise<void> {
  await focus(handle);
  const start = Number(handle.element.value);
  const key = goal > start ? 'ArrowRight' : 'ArrowLeft';
  await handle.tap(key);
  if ((await handle.becomes((now) => Number(now.value) !== start)) !== true) return;
  const presses = Math.round((goal - start) / (Number(handle.element.value) - start));
  if (presses > 1 && presses <= MAX_SLIDER_PRESSES) await handle.tap(...Array<string>(presses - 1).fill(key));
}

async function setSlider(handle: ElementHandle, value: string): Promise<Outcome> {
  if (!isNumber(value)) throw new DaError('INVALID_ARGUMENT', `${handle.what} takes a number`, 'Give one as value.');
  const goal = Number(value);
  const holds = (now: Element): boolean =>
    isNumber(now.value ?? '') && Math.abs(Number(now.value) - goal) <= SLIDER_TOLERANCE * Math.abs(goal);
  if (holds(handle.element)) return ALREADY_SO;
  const before = handle.element.value;
  await leaveEditedField(handle);
  const hasMoved =
    (await handle.setValue(value)) && (await handle.becomes((now) => now.value !== before, TIMES.reaction)) !== false;
  if (hasMoved) return confirm(handle, 'accessibility', 'take the value', holds);
  await slideByKeys(handle, goal);
  return confirm(handle, 'input', 'take the value', holds);
}

export async function set(handle: ElementHandle, value: string): Promise<Outcome> {
  const element = await handle.reach();
  if (element.kind === 'select') return chooseOption(handle, value);
  if (element.kind === 'slider') return setSlider(handle, value);
  if (!(isTextField(element) || isSheetCell(element)) || has(element, 'readonly'))
    throw handle.cannotBe('given a value', 'Use toggle or select, or click it and use da_type.');
  if (element.control?.hasParts) return setInParts(handle, value);
  const characters = typeableCharacters(value);
  if (element.kind === 'cell') return setCell(handle, characters);
  return element.control ? setField(handle, characters) : setByPixels(handle, characters);
}
