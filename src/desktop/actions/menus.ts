// Choosing from what opens: the items of menus, and the options of a select.
import { DaError, hasCode, quote } from '../../base/errors.ts';
import { centerOf, contains, grown, type Point, type Rect, right, sharedColumns } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { UnopenedControl } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, isInTopLine, isOperable } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import { WantedName, wordsOf } from '../elements/names.ts';
import { survey } from '../elements/survey.ts';
import { pathOf, readUnopened, suggestUnopened, withName } from '../elements/unopened.ts';
import { whileHolding } from '../input/gestures.ts';
import { parseChord } from '../input/keys.ts';
import { Search } from '../resolve/search.ts';
import { TIMES } from '../timing.ts';
import { resolveView } from '../view.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';
import { GREYED_NOTE, isGreyedOut } from './appearance.ts';
import { ElementHandle } from './handle.ts';
import { ALREADY_SO, confirm, type Outcome, unconfirmed } from './outcome.ts';
import { turnWheel } from './scrolling.ts';

const MAX_LISTED = 40;
const MAX_LISTED_LENGTH = 80;
const MAX_MENU_DEPTH = 8;
const MAX_LIST_TURNS = 200;
/** Few enough lines that no option of a short list scrolls past unseen. */
const LIST_NOTCHES = 1;
/** A submenu may lie over the edge of its parent by this many pixels. */
const OVERLAP = 4;
const CLOSING_MS = 200;

type Accepts = (element: Element) => boolean;

const isMiss = (error: unknown): boolean => hasCode(error, 'NOT_FOUND');

function listOf(names: readonly string[]): string {
  const distinct = [...new Set(names)].filter((name) => name !== '');
  const more = distinct.length > MAX_LISTED ? ` and ${distinct.length - MAX_LISTED} more` : '';
  return (
    distinct
      .slice(0, MAX_LISTED)
      .map((name) => quote(name, MAX_LISTED_LENGTH))
      .join(', ') + more || 'none'
  );
}

async function namesShown(context: DesktopContext, window: string | undefined, accepts: Accepts): Promise<string[]> {
  const { visible } = await survey(context, await resolveView(context, { window }));
  return visible.filter(accepts).map(({ name }) => name);
}

/** Undefined if it does not show within the time. */
async function findItem(
  context: DesktopContext,
  name: string,
  window: string | undefined,
  accepts: Accepts,
  timeoutMs: number,
): Promise<ElementHandle | undefined> {
  const options = { window, timeoutMs, accepts: ({ element }: { element: Element }) => accepts(element) };
  return ElementHandle.ofName(context, new Search({ name }, 'menu'), options).catch((error) =>
    isMiss(error) ? undefined : Promise.reject(error),
  );
}

async function popupsFall(context: DesktopContext, count: number, timeoutMs: number): Promise<boolean> {
  const wait = { timeoutMs, intervalMs: 10, signal: context.signal };
  return (
    (await waitUntil(wait, async () => (await Stack.of(context.desktop)).menus.length <= count || undefined)) ?? false
  );
}

/** Presses Escape only while more than `count` popups are open, since one press too many would close a dialog. */
async function closePopups(context: DesktopContext, count: number): Promise<void> {
  for (let depth = 0; depth < MAX_MENU_DEPTH; depth++) {
    const open = (await Stack.of(context.desktop)).menus.length;
    if (open <= count) return;
    await whileHolding(context.desktop, parseChord('Escape'), async () => undefined);
    await popupsFall(context, open - 1, CLOSING_MS);
  }
}

/** A list that a page draws for itself is no popup, and closes on one Escape. */
async function closeList(context: DesktopContext, popupCount: number, isDrawnInWindow: boolean): Promise<void> {
  const hasPopup = (await Stack.of(context.desktop)).menus.length > popupCount;
  if (hasPopup) await closePopups(context, popupCount);
  else if (isDrawnInWindow) await whileHolding(context.desktop, parseChord('Escape'), async () => undefined);
}

export interface MenuChoice extends Outcome {
  /** The items as the menus have them. */
  readonly chosen: readonly string[];
}

/** The items of the closed menus, where the program tells them. */
async function closedItems(context: DesktopContext, window: string | undefined): Promise<readonly UnopenedControl[]> {
  const view = await resolveView(context, { window }).catch((error) =>
    isMiss(error) ? undefined : Promise.reject(error),
  );
  return view?.stack.menus.length === 0 ? readUnopened(context, view.window, 'menu') : [];
}

/** An item's name alone stands for its path, unless it is on show or several menus have it. */
async function fullPath(context: DesktopContext, name: string, window: string | undefined): Promise<string[]> {
  const matches = withName(await closedItems(context, window), new WantedName(name));
  const isTitle: Accepts = ({ kind }) => kind === 'menu' || kind === 'menu-item';
  if (matches.length === 0 || (await findItem(context, name, window, isTitle, 0))) return [name];
  if (matches.length === 1) return [...matches[0].path.map((opener) => opener.name), name];
  throw new DaError(
    'AMBIGUOUS',
    `several menus have ${quote(name)}: ${listOf(matches.map(pathOf))}`,
    'Give the whole path.',
  );
}

/** A toolkit may let a modal dialog block all of its program's windows, and not only the one that owns it. */
async function notOpened(
  context: DesktopContext,
  chosen: readonly string[],
  window: string | undefined,
): Promise<DaError> {
  const { covers } = await Stack.of(context.desktop);
  const clicked = covers.find(({ id }) => String(id) === window);
  const dialog = covers.find(({ id, isModal, pid }) => isModal && pid === clicked?.pid && id !== clicked?.id);
  return new DaError(
    'NOT_FOUND',
    `the menu ${quote(chosen.join(' > '))} did not open when it was clicked`,
    dialog
      ? `Answer the dialog ${quote(dialog.title)} first.`
      : 'It may be a command and not a menu. Look with da_snapshot.',
  );
}

export async function chooseFromMenu(
  context: DesktopContext,
  given: readonly string[],
  window: string | undefined,
  timeoutMs: number,
): Promise<MenuChoice> {
  const path = given.length === 1 ? await fullPath(context, given[0], window) : given;
  const chosen: string[] = [];
  const passed: Rect[] = [];
  const passedControls = new Set<string | undefined>();
  const passedTexts: Element[] = [];
  let popupCount = (await Stack.of(context.desktop)).menus.length;
  let scope = window;
  let isGreyed = false;
  // Without a tree, a menu bar's titles are not always told from labels.
  const isEntrance: Accepts = ({ kind, control, isInPopup }) =>
    isInPopup ||
    kind === 'menu' ||
    kind === 'menu-item' ||
    (path.length > 1 && (!control || ['button', 'toggle', 'tab'].includes(kind)));
  const isDeeper: Accepts = (element) => {
    const { kind, control, point, isInPopup } = element;
    if (isInPopup) return !passed.some((area) => contains(grown(area, -OVERLAP), point));
    if (control) return (kind === 'menu-item' || kind === 'menu') && !passedControls.has(control.id);
    // Swing draws a menu inside the window where it fits, so its items are the texts that were not there before.
    const isSame = ({ name, box }: Element): boolean =>
      contains(grown(box, OVERLAP), point) && foldText(name) === foldText(element.name);
    // A field beside such a menu takes an item for its label.
    return passed.length === 0 && passedTexts.length > 0 && !element.labelBox && !passedTexts.some(isSame);
  };

  for (const [depth, name] of path.entries()) {
    const accepts = depth === 0 ? isEntrance : isDeeper;
    let item = await findItem(
      context,
      name,
      scope,
      accepts,
      depth === 0 ? timeoutMs : Math.min(timeoutMs, TIMES.outcome),
    );
    if (depth === 0 && item && !item.element.isInPopup && popupCount > 0) {
      // A click on a menu bar would only close a menu that is open already.
      await closePopups(context, 0);
      popupCount = 0;
      item = await findItem(context, name, scope, accepts, timeoutMs);
    }
    if (!item) {
      const isListed: Accepts = (element) =>
        accepts(element) &&
        (depth > 0 || element.kind.startsWith('menu') || element.isInPopup === true || isInTopLine(element));
      const names = await namesShown(context, scope, isListed);
      await closeList(context, popupCount, depth > 0 && names.length > 0);
      if (depth > 0 && names.length === 0) throw await notOpened(context, chosen, scope);
      const where = depth === 0 ? 'the menu bar' : `the menu ${quote(chosen.join(' > '))}`;
      const elsewhere = suggestUnopened(await closedItems(context, scope), path[path.length - 1]);
      const reason = [`${where} has no ${quote(name)}, only ${listOf(names)}`, elsewhere].filter(Boolean).join('. ');
      throw new DaError('NOT_FOUND', reason, 'Use one of those.');
    }
    for (const { control } of item.survey?.visible ?? []) passedControls.add(control?.id);
    if (isInTopLine(item.element) || passedTexts.length > 0) passedTexts.push(...(item.survey?.visible ?? []));
    const element = await item.reach().catch(async (error: unknown) => {
      await closeList(context, popupCount, depth > 0);
      throw error;
    });
    scope = element.window ? String(element.window.id) : scope;
    const popup = element.isInPopup ? (await Stack.of(context.desktop)).popupAt(element.point) : undefined;
    if (popup) passed.push(popup.area);
    await item.click();
    chosen.push(element.name);
    isGreyed = isGreyedOut(item);
  }
  const hasClosed = passed.length > 0 && (await popupsFall(context, 0, TIMES.reaction));
  // Tk closes a menu on a click on a disabled item too.
  if (isGreyed) return { chosen, ...unconfirmed('input', GREYED_NOTE) };
  return hasClosed
    ? { chosen, by: 'input', confirmed: true }
    : { chosen, ...unconfirmed('input', 'It was clicked, but no menu was seen to close. It may have opened one.') };
}

/** Turns a list's wheel to its end and then to its start, and looks for the option after each turn. */
async function findByScrolling(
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
  const finish = (by: Outcome['by']): Promise<Outcome> | Outcome =>
    select.value === undefined
      ? unconfirmed(by, 'It does not tell which option it holds.')
      : confirm(handle, by, 'take the value', isChosen);
  if (isChosen(select)) return ALREADY_SO;
  if ((await handle.setValue(option)) && (select.value === undefined || (await handle.becomes(isChosen)) !== false))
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
  const item = early ?? (await findByScrolling(context, popupCount, () => find(0))) ?? (await find(TIMES.reaction));
  if (!item) {
    await closeList(context, popupCount, names.length > 0);
    throw new DaError(
      'NOT_FOUND',
      `${handle.what} shows no option ${quote(value)}, only ${listOf(names)}`,
      'Use one of those.',
    );
  }
  await item.click();
  await popupsFall(context, popupCount, TIMES.reaction);
  return finish('input');
}
