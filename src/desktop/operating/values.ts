// Gives a field, a cell, a slider or a select its value, and checks that it has it.
import { DaError, quote } from '../../base/errors.ts';
import { parseQuery } from '../../vision/match/query.ts';
import { unlikeness } from '../../vision/match/search.ts';
import { typeableCharacters, typeCharacters } from '../input/typing.ts';
import { ScreenWatch } from '../settling.ts';
import { folded, goesBy, type Item, isEditableCell, isSameName, isTextField } from '../snapshot/item.ts';
import { survey, type View, viewOf } from '../snapshot/survey.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';
import { focus } from './actions.ts';
import { type Means, type Operand, OUTCOME_MS, type Reading } from './operand.ts';

const SHOWN_IN_ANY_FIELD = 14;
const MISREAD_SHARE = 0.15;
const MOST_OPTIONS_NAMED = 30;

const isNumber = (text: string): boolean => text.trim() !== '' && Number.isFinite(Number(text));

async function viewAround({ senses: { desktop }, item }: Operand): Promise<View> {
  const [layout, stack] = await Promise.all([desktop.layout(), Stack.of(desktop)]);
  return viewOf(layout, stack, stack.withId(item.window?.id));
}

async function retype(operand: Operand, item: Item, characters: readonly string[]): Promise<Means> {
  const { desktop, signal } = operand.senses;
  if (characters.includes('\t') || (characters.includes('\n') && !item.states.includes('multiline')))
    throw new DaError(
      'INVALID_ARGUMENT',
      `${operand.what} has to be typed into, where a tab or a line end would leave it`,
      'Leave those out, or use da_type.',
    );
  await focus(operand);
  if (item.kind !== 'cell') await operand.tap(process.platform === 'darwin' ? 'Meta+A' : 'Ctrl+A');
  if (characters.length === 0) await operand.tap('Delete');
  await typeCharacters(desktop, characters, { signal, target: item.window });
  if (item.kind === 'cell' && characters.length > 0) await operand.tap('Enter');
  return 'input';
}

/** For a field that only OCR knows. It shows one end of a long text. */
async function expectShown(operand: Operand, { box }: Item, value: string): Promise<void> {
  const { text, signal } = operand.senses;
  const ends = [folded(value).slice(0, SHOWN_IN_ANY_FIELD), folded(value).slice(-SHOWN_IN_ANY_FIELD)];
  const isShown = await waitUntil({ timeoutMs: OUTCOME_MS, signal }, async () => {
    const { elements } = await text.list(await viewAround(operand), undefined, signal);
    const row = folded(
      elements.flatMap((element) => (Math.abs(element.box.y - box.y) < box.height ? element.text : [])).join(' '),
    );
    return ends.some((end) => unlikeness(row, parseQuery(end)) <= MISREAD_SHARE) || undefined;
  });
  if (!isShown) throw operand.didNot('show the text that was typed into it');
}

async function enter(operand: Operand, item: Item, value: string): Promise<Means> {
  const characters = typeableCharacters(value);
  const text = characters.join('');
  const by =
    item.kind !== 'cell' && (await operand.setValue(text)) ? 'accessibility' : await retype(operand, item, characters);
  // A spin button writes a number in its own way.
  const holds = ({ value: now }: Reading): boolean =>
    now === undefined ||
    now.replace(/\r\n?/g, '\n') === text ||
    (isNumber(text) && isNumber(now) && Number(now) === Number(text));
  // A cell shows its formula's result.
  if (item.kind !== 'cell' && item.control) await operand.expect('take the value', holds);
  else if (item.kind === 'input' && folded(value) !== '') await expectShown(operand, item, value);
  return by;
}

async function slide(operand: Operand, value: string): Promise<Means> {
  if (!isNumber(value)) throw new DaError('INVALID_ARGUMENT', `${operand.what} takes a number`, 'Give one as value.');
  if (!(await operand.setValue(value)))
    throw operand.cannotBe('given a value', 'Drag it, or focus it and use the arrow keys.');
  await operand.expect(
    'take the value',
    (now) => Math.abs(Number(now.value) - Number(value)) <= 1e-4 * Math.abs(Number(value)),
  );
  return 'accessibility';
}

async function choose(operand: Operand, item: Item, option: string): Promise<Means> {
  const { desktop, text, signal } = operand.senses;
  const isChosen = ({ value }: Reading): boolean => value !== undefined && isSameName(value, option);
  if (isChosen(item)) return 'nothing';
  if ((await operand.setValue(option)) && (await operand.comesTo((now) => now.value === undefined || isChosen(now))))
    return 'accessibility';
  const watch = await ScreenWatch.begin(desktop, { layout: await desktop.layout() });
  await operand.click(item);
  await watch.settle({ reactionMs: OUTCOME_MS, quietMs: 150, timeoutMs: OUTCOME_MS }, signal);
  const view = await viewAround(operand);
  const { items } = await survey(desktop, text, view, signal);
  const listed = items.filter(({ control, point }) => control?.isInPopup || view.stack.popupAt(point));
  // A page draws a list of its own.
  const options = listed.length > 0 ? listed : items.filter(({ kind }) => kind === 'menu-item' || kind === 'item');
  const wanted = options.find((candidate) => goesBy(candidate, option));
  if (!wanted) {
    if (options.length > 0) await operand.tap('Escape');
    const names = options.slice(0, MOST_OPTIONS_NAMED).map(({ name }) => quote(name, 40));
    throw new DaError(
      'NOT_FOUND',
      `${operand.what} shows no option ${quote(option)}, only ${names.join(', ') || 'none'}`,
      'Use one of those, or press it and scroll.',
    );
  }
  await operand.click(wanted);
  await operand.expect('take the value', isChosen);
  return 'input';
}

export async function set(operand: Operand, value: string): Promise<Means> {
  const item = await operand.reach();
  if (item.kind === 'select') return choose(operand, item, value);
  if (item.kind === 'slider') return slide(operand, value);
  if ((isTextField(item) || isEditableCell(item)) && !item.states.includes('readonly'))
    return enter(operand, item, value);
  throw operand.cannotBe('given a value', 'Use toggle or select, or click it and use da_type.');
}
