// Follows a path of items through a program's menus.
import { DaError, quote } from '../../base/errors.ts';
import { contains, grown, type Rect } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { UnopenedControl } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, isInTopLine } from '../elements/element.ts';
import { WantedName } from '../elements/names.ts';
import { pathOf, readUnopened, suggestUnopened, withName } from '../elements/unopened.ts';
import { unlessMissing } from '../resolve/by-name.ts';
import { TIMES } from '../timing.ts';
import { resolveView } from '../view.ts';
import { Stack } from '../windows/stack.ts';
import { GREYED_NOTE, isGreyedOut } from './appearance.ts';
import { type Outcome, unconfirmed } from './outcome.ts';
import { type Accepts, closeList, closePopups, findItem, listOf, namesShown, popupsFall } from './popups.ts';

/** A submenu may lie over the edge of its parent by this many pixels. */
const OVERLAP = 4;

export interface MenuChoice extends Outcome {
  /** The items as the menus have them. */
  readonly chosen: readonly string[];
}

/** The items of the closed menus, where the program tells them. */
async function closedItems(context: DesktopContext, window: string | undefined): Promise<readonly UnopenedControl[]> {
  const view = await resolveView(context, { window }).catch(unlessMissing);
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
