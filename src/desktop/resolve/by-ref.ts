// Finds what a ref stands for as it is now. Whatever is in doubt is STALE, so that no input lands on something else.
import { type DaError, quote } from '../../base/errors.ts';
import { intersection, moved, sameRect } from '../../base/geometry.ts';
import type { DesktopContext } from '../context.ts';
import { describeElement, type Element, identityOf } from '../elements/element.ts';
import { elementOf } from '../elements/from-tree.ts';
import { twinKey } from '../elements/rows.ts';
import { type Survey, survey, surveyTrees } from '../elements/survey.ts';
import type { Layout } from '../layout.ts';
import { type View, viewOf } from '../view.ts';
import type { WindowInfo } from '../window-info.ts';
import { Stack } from '../windows/stack.ts';
import { fixedSurroundings, follow, isAmong, type Reference, stale } from './reference.ts';

/** An element as it is at one moment, with the look that found it if there was one. */
export interface Located {
  readonly element: Element;
  readonly stack: Stack;
  readonly survey?: Survey;
}

function windowNow(element: Element, stack: Stack): WindowInfo | undefined {
  if (!element.window) return undefined;
  const window = stack.withId(element.window.id);
  if (window && window.pid === element.window.pid) return window;
  throw stale(`the window with ${describeElement(element)} has closed`);
}

/** The view in which it was seen, moved along with its window. */
function viewNow({ element, view }: Reference, window: WindowInfo | undefined, layout: Layout, stack: Stack): View {
  const then = element.window?.area;
  const hadWholeWindow = view.window || (then && sameRect(intersection(view.area, then) ?? view.area, then));
  if (window && (hadWholeWindow || element.control)) return viewOf(layout, stack, window);
  const area = window && then ? moved(view.area, window.area.x - then.x, window.area.y - then.y) : view.area;
  return { layout, stack, area: layout.clip(area, 'its place'), isEverything: view.isEverything };
}

/** The control as it is now, in view or not, without a check of its row. Undefined once it is gone. */
export async function inspect({ desktop }: DesktopContext, then: Element, stack: Stack): Promise<Element | undefined> {
  const [{ accessibility }, layout] = await Promise.all([desktop.engine(), desktop.layout()]);
  const window = windowNow(then, stack);
  const control = window && then.control && (await accessibility?.inspect?.(window, then.control.id));
  if (!window || !control) return undefined;
  const now = elementOf(control, window, stack, layout.whole);
  // Its name may have come from a label or from OCR, which one control's reading does not repeat.
  return now.name === '' ? { ...now, name: then.name, source: then.source, labelBox: then.labelBox } : now;
}

function lost(reference: Reference, now: Survey): never {
  const { element, row } = reference;
  const what = describeElement(element);
  const hasLookAlike = now.elements.some((other) => twinKey(other) === twinKey(element));
  if (hasLookAlike && row.texts.length > 0) {
    const anchor = reference.locator?.near;
    throw stale(`${what} is no longer in the row ${anchor ? `of ${quote(anchor)}` : 'that it was seen in'}`);
  }
  throw stale(`${what} is gone or covered, or can no longer be told from others like it`);
}

/** Whether the control that showed the text of its row now shows another, as in a list that reuses its rows. */
async function isRowReused(context: DesktopContext, { anchor }: Reference, stack: Stack): Promise<boolean> {
  if (!anchor?.control) return false;
  const now = (await inspect(context, anchor, stack))?.control;
  return now !== undefined && identityOf(now) !== identityOf(anchor.control);
}

/** The element as it is now. A control may be covered, or out of view, where only one text of its row is checked. */
export async function locate(context: DesktopContext, reference: Reference): Promise<Located> {
  const { element: then, row } = reference;
  const [stack, layout] = await Promise.all([Stack.of(context.desktop), context.desktop.layout()]);
  const window = windowNow(then, stack);
  const surroundings = fixedSurroundings(reference, context.desktop.history.lastInput);
  const changedAround = (): DaError =>
    stale(
      `the texts around ${describeElement(then)} have changed since it was seen`,
      'Take a new da_snapshot, or name it.',
    );
  if (then.control) {
    const [element, ...around] = await Promise.all([then, ...surroundings].map((one) => inspect(context, one, stack)));
    const isAsSeen = (text: Element | undefined, at: number): boolean =>
      text?.control?.name === surroundings[at].control?.name;
    if (element && !around.every(isAsSeen)) throw changedAround();
    const isSame = element?.control && identityOf(element.control) === identityOf(then.control);
    if (isSame && row.texts.length === 0) return { element, stack };
    if (isSame && element.visibility === 'outOfView' && !(await isRowReused(context, reference, stack)))
      return { element, stack };
    if (!row.isUnique && !isSame)
      throw stale(`${describeElement(then)} ${element ? `has become ${describeElement(element)}` : 'is gone'}`);
  }
  if (window && !window.isVisible)
    throw stale(`the window with ${describeElement(then)} is minimised`, 'Show it with da_window_focus.');
  const view = viewNow(reference, window, layout, stack);
  const now = await (then.control && then.source === 'tree' ? surveyTrees(context, view) : survey(context, view));
  const element = follow(reference, now) ?? lost(reference, now);
  if (!then.control && !isAmong(surroundings, now)) throw changedAround();
  return { element, stack, survey: now };
}
