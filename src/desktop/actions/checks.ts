// Whether input would reach an element, and whether it is still what was found.
import { DaError } from '../../base/errors.ts';
import { intersection, type Point } from '../../base/geometry.ts';
import type { DesktopContext } from '../context.ts';
import { describeElement, type Element, has, isInPage } from '../elements/element.ts';
import { clickPoints } from '../elements/from-tree.ts';
import type { Located } from '../resolve/by-ref.ts';
import { hasSamePixels, isSamePlace, isStackUnchanged, sameInRow } from '../resolve/freshness.ts';
import { stale } from '../resolve/reference.ts';
import { ScreenWatch } from '../settling.ts';
import { TIMES } from '../timing.ts';
import { requireUnblocked } from '../windows/focus.ts';
import { requireResponse } from '../windows/responding.ts';
import type { Stack } from '../windows/stack.ts';

export interface LastCheck {
  readonly isByTree: boolean;
  /** Accessibility reaches a control wherever it is, but a click needs it to be in its place. */
  readonly isForPointer: boolean;
  /** The look before this one found it in the same place. */
  readonly hasStayed: boolean;
  /** The text that tells its row. */
  readonly anchor: Element | undefined;
  /** Follows the pixels of that text, where the tree lags behind them. */
  readonly anchorWatch: ScreenWatch | undefined;
}

export function requireUsable(element: Element, stack: Stack | undefined, allowsDisabled: boolean): void {
  const { window, isInPopup } = element;
  const what = describeElement(element);
  if (window && !window.isVisible) throw stale(`the window with ${what} is minimised`, 'Show it with da_window_focus.');
  if (window && stack && !isInPopup) requireUnblocked(window, stack);
  if (!allowsDisabled && has(element, 'disabled'))
    throw new DaError('DISABLED', `the program has disabled ${what}`, 'Do first what it waits for.');
}

/** A point at which nothing in its window lies over a control. It fails if the control does not show at all. */
export async function uncoveredPoint(
  { desktop, client }: DesktopContext,
  { element, stack, survey: look }: Located,
): Promise<Point | undefined> {
  const { accessibility } = await desktop.engine();
  const { window, control, visibility } = element;
  const what = describeElement(element);
  if (visibility === 'outOfView')
    throw stale(
      `${what} is hidden or scrolled out of view`,
      'Use da_element, which scrolls, or take a new da_snapshot.',
    );
  const points = clickPoints(element, stack);
  if (!window || !control || points.length === 0)
    throw stale(
      `${what} is under another window or a menu, or off the screen`,
      'Use da_window_focus, or close the menu.',
    );
  // Reading a whole tree has already shown what covers what, except in a page, where anything may overlap.
  if (control.isInPopup || (look && visibility === 'visible' && control.ancestors && !isInPage(element)))
    return points[0];
  // A field that was just edited has been read back, so the tree has kept up with that action.
  const isChanging = desktop.history.msSinceInput < TIMES.treeLag && !(await client.focus.isEditingIn(window));
  for (const candidate of points)
    if (!(await accessibility?.isCovered?.(window, control.id, candidate, isChanging))) return candidate;
  return undefined;
}

/** A browser brings its tree up to date for a hit test, and what it draws after that shows only in the pixels. */
export async function watchInPage(
  { desktop }: DesktopContext,
  text: Element | undefined,
): Promise<ScreenWatch | undefined> {
  if (text?.visibility !== 'visible' || !isInPage(text)) return undefined;
  const layout = await desktop.layout();
  const area = intersection(text.box, layout.whole);
  return area && ScreenWatch.begin(desktop, { layout, area });
}

const isRecent = (time: number): boolean => performance.now() - time < TIMES.freshLook;

/** Asks only what could have changed unseen, so that a prompt action on a control without twins costs nothing. */
export async function isAsFound(
  context: DesktopContext,
  { element, stack, survey: look }: Located,
  { isByTree, isForPointer, hasStayed, anchor, anchorWatch }: LastCheck,
): Promise<boolean> {
  const needsWindow = isForPointer || !isRecent(stack.time);
  if (needsWindow) await requireResponse(context, element.window);
  const isSame = async (): Promise<boolean> => {
    // Where the pixels never rest, as over a video, two quick looks that agree are the best there is.
    if (hasStayed && isRecent(stack.time)) return true;
    if (!isByTree) return look !== undefined && hasSamePixels(context, element, look);
    if (!isForPointer && !anchor) return true;
    const now = await sameInRow(context, element, anchor, stack);
    if (!now || (isForPointer && !isSamePlace(element, now))) return false;
    return !(await anchorWatch?.changes(0, context.signal));
  };
  return (await Promise.all([isSame(), !needsWindow || isStackUnchanged(context, element, stack)])).every(Boolean);
}
