// A list may give a row to another entry between the last check and the press. No check beforehand can rule that out.
import { within } from '../../base/async.ts';
import { quote } from '../../base/errors.ts';
import { contains, type Point } from '../../base/geometry.ts';
import { type Element, isInPage } from '../elements/element.ts';
import { twinKey } from '../elements/rows.ts';
import { survey, surveyTrees } from '../elements/survey.ts';
import { isSamePlace, pixelsAsRead, sameInRow } from '../resolve/freshness.ts';
import { isInRow } from '../resolve/reference.ts';
import { ScreenWatch } from '../settling.ts';
import { TIMES } from '../timing.ts';
import { viewOf } from '../view.ts';
import { Stack } from '../windows/stack.ts';
import type { ElementHandle } from './handle.ts';

export const SWAP_WARNING =
  'Unless the press itself moves rows, it may have reached the wrong one. Look before you go on.';

/** A quick test that settles most presses, so that only the others need a new look. */
async function isRowUntouched({ context, element, survey: look }: ElementHandle, anchor: Element): Promise<boolean> {
  const { desktop, signal } = context;
  const { window, control, point } = element;
  if (!window || !control) {
    const frame = look && pixelsAsRead(look, anchor.box);
    const watch = frame && new ScreenWatch(desktop, { layout: look.view.layout, area: frame.area }, frame);
    return watch !== undefined && !(await watch.changes(TIMES.repaint, signal));
  }
  // A browser brings its tree up to date for a hit test.
  if (isInPage(element)) await (await desktop.engine()).accessibility?.isCovered?.(window, control.id, point);
  const now = await sameInRow(context, element, anchor, await Stack.of(desktop));
  return now !== undefined && isSamePlace(element, now);
}

async function findSwap(handle: ElementHandle, anchor: Element, point: Point | undefined): Promise<string | undefined> {
  const { context, element: then, reference } = handle;
  const { desktop } = context;
  await (await desktop.engine()).windows?.caughtUp?.(TIMES.reaction);
  if (await isRowUntouched(handle, anchor)) return undefined;
  const [layout, stack] = await Promise.all([desktop.layout(), Stack.of(desktop)]);
  const window = stack.withId(then.window?.id);
  if (!window?.isVisible) return undefined;
  const look = await (then.control ? surveyTrees : survey)(context, viewOf(layout, stack, window));
  const twins = look.elements.filter((other) => twinKey(other) === twinKey(then));
  const inItsPlace = twins.find(({ box, control }) =>
    point ? contains(box, point) : control?.id === then.control?.id,
  );
  // A row that is gone has been deleted as asked, and the next one has moved up.
  const isStillListed = twins.some((twin) => twin !== inItsPlace && isInRow(twin, reference.row, look));
  const other = inItsPlace && isStillListed ? look.rows.anchorOf(inItsPlace) : undefined;
  if (!other || other.name === anchor.name) return undefined;
  return (
    `The row of ${quote(other.name, 40)} took the place of ${quote(anchor.name, 40)} at the moment of the press. ` +
    SWAP_WARNING
  );
}

/**
 * Comes after a press on one of several twins, and says so if the press may have reached another. `point` is where it
 * was clicked, and is absent for a press through accessibility.
 */
export async function swappedRowNote(handle: ElementHandle, point: Point | undefined): Promise<string | undefined> {
  const anchor = handle.anchorElement;
  // The press has been made, so a program that is now busy or gone must not turn it into an error.
  return (
    anchor &&
    within(
      TIMES.outcome,
      findSwap(handle, anchor, point).catch(() => undefined),
    )
  );
}
