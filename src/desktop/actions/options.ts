// Chooses an option of a select.
import { DaError, quote } from '../../base/errors.ts';
import { centerOf, type Point, right, sharedColumns } from '../../base/geometry.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, isInPage, isOperable } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import { WantedName, wordsOf } from '../elements/names.ts';
import { TIMES } from '../timing.ts';
import { Stack } from '../windows/stack.ts';
import type { ElementHandle } from './handle.ts';
import { leaveEditedField } from './leaving.ts';
import { ALREADY_SO, confirm, type Outcome, unconfirmed } from './outcome.ts';
import { type Accepts, closeList, findItem, listOf, namesShown, popupsFall } from './popups.ts';
import { turnWheel } from './scrolling.ts';

const MAX_LIST_TURNS = 200;
/** Few enough lines that no option of a short list scrolls past unseen. */
const LIST_NOTCHES = 1;

/** Turns a list's wheel to its end and then to its start, and looks for the option after each turn. */
async function findInList(
  context: DesktopContext,
  popupCount: number,
  find: () => Promise<ElementHandle | undefined>,
): Promise<ElementHandle | undefined> {
  const { menus } = await Stack.of(context.desktop);
  const area = menus.length > popupCount ? (await context.desktop.layout()).clip(menus[0].area, 'the list') : undefined;
  for (const direction of area ? [1, -1] : []) {
    for (let turn = 0; area && turn < MAX_LIST_TURNS; turn++) {
      if (!(await turnWheel(context, pixelAt(centerOf(area)), direction * LIST_NOTCHES, area))) break;
      const found = await find();
      if (found) return found;
    }
  }
  return undefined;
}

/** The one option that goes by the name, as the program spells it. */
function optionNamed(handle: ElementHandle, wanted: WantedName, options: readonly string[]): string {
  const graded = options.flatMap((option) => {
    const closeness = wanted.closenessTo(option.trim(), { kind: 'item', source: 'tree' });
    return closeness === undefined ? [] : { option, closeness };
  });
  const least = Math.min(...graded.map(({ closeness }) => closeness));
  const best = [...new Set(graded.flatMap(({ option, closeness }) => (closeness === least ? option : [])))];
  if (best.length === 1) return best[0];
  if (best.length > 1)
    throw new DaError('AMBIGUOUS', `${handle.what} has several such options: ${listOf(best)}`, 'Spell one exactly.');
  const words = new Set(wordsOf(wanted.text));
  const sharedWords = (option: string): number => wordsOf(option).filter((word) => words.has(word)).length;
  const nearestFirst = options.toSorted((a, b) => sharedWords(b) - sharedWords(a));
  throw new DaError(
    'NOT_FOUND',
    `${handle.what} has no option ${quote(wanted.text)}, only ${listOf(nearestFirst)}`,
    'Use one of those.',
  );
}

/** The text of a drop-down that can be typed in does not open it. */
const arrowOf = ({ ocr, box }: Element): Point =>
  pixelAt(centerOf(ocr?.field?.arrow ?? { ...box, x: right(box) - box.height, width: box.height }));

export async function chooseOption(handle: ElementHandle, value: string): Promise<Outcome> {
  const { context } = handle;
  const select = await handle.reach();
  const { window, control, box } = select;
  const { accessibility } = await context.desktop.engine();
  const options = window && control ? await accessibility?.options?.(window, control.id) : undefined;
  const option = options?.length ? optionNamed(handle, new WantedName(value), options) : value;
  const wanted = new WantedName(option, Boolean(options?.length));
  const isChosen = (now: Element): boolean =>
    wanted.closenessTo(now.value?.trim() ?? '', { kind: 'item', source: now.control ? 'tree' : 'ocr' }) !== undefined;
  const isUntold = (now: Element): boolean => now.value === undefined && (select.value === undefined || isInPage(now));
  const hasEnded = (now: Element): boolean => isChosen(now) || isUntold(now);
  const finish = async (by: Outcome['by']): Promise<Outcome> => {
    const outcome = isUntold(select) ? undefined : await confirm(handle, by, 'take the value', hasEnded);
    return outcome && !isUntold(handle.element) ? outcome : unconfirmed(by, 'It does not tell which option it holds.');
  };
  if (isChosen(select)) return ALREADY_SO;
  const isSet = (await leaveEditedField(handle)) && (await handle.setValue(option));
  // A page may act on a choice and then reset its select, so choosing again with the pointer would do it twice.
  if (isSet && (isUntold(select) || isInPage(select) || (await handle.becomes(isChosen)) !== false))
    return finish('accessibility');

  const popupCount = (await Stack.of(context.desktop)).menus.length;
  const before = new Set(handle.survey?.visible.map(({ name, box: place }) => `${name} ${place.y}`));
  const isOption: Accepts = (element) =>
    element.isInPopup ||
    (element.control
      ? element.kind === 'menu-item' || element.kind === 'item'
      : before.size > 0 &&
        !before.has(`${element.name} ${element.box.y}`) &&
        sharedColumns(element.box, box) > 0 &&
        element.kind !== 'select');
  await handle.click(control ? undefined : arrowOf);
  const scope = window && String(window.id);
  const find = (timeoutMs: number): Promise<ElementHandle | undefined> =>
    findItem(context, option, scope, isOption, timeoutMs);
  const early = await find(TIMES.reaction);
  const names = early
    ? []
    : await namesShown(context, scope, (element) => isOption(element) && (!element.control || isOperable(element)));
  const item = early ?? (await findInList(context, popupCount, () => find(0))) ?? (await find(TIMES.reaction));
  if (!item) {
    await closeList(context, popupCount, names.length > 0);
    throw new DaError(
      'NOT_FOUND',
      `${handle.what} shows no option ${quote(value)}, only ${listOf(names)}`,
      'Use one of those. If it takes any text, click it and use da_type.',
    );
  }
  await item.click();
  await popupsFall(context, popupCount, TIMES.reaction);
  return finish('input');
}
