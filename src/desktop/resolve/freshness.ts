// A look takes time, so what it found is checked once more just before input is sent there.
import { copyArea, type Frame } from '../../base/frame.ts';
import { centerOf, contains, grown, intersection, type Rect, sameRect, union } from '../../base/geometry.ts';
import { changeBetween } from '../../vision/change.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, identityOf } from '../elements/element.ts';
import type { Survey } from '../elements/survey.ts';
import { Stack } from '../windows/stack.ts';
import { inspect } from './by-ref.ts';

/** Text may have grown at either end, so the comparison reaches this many of its heights further. */
const SIDE_MARGIN = 1;

/** OCR's box of one text varies by this many pixels. */
const SAME_PLACE = 2;

export const isSamePlace = (a: Element, b: Element): boolean =>
  a.control?.id === b.control?.id && Math.hypot(a.box.x - b.box.x, a.box.y - b.box.y) <= SAME_PLACE;

/** Whether the element's window is where it was, and no window, menu or modal dialog has come in its way. */
export async function isStackUnchanged(
  { desktop }: DesktopContext,
  { point, window }: Element,
  then: Stack,
): Promise<boolean> {
  await (await desktop.engine()).windows?.focusSettled?.();
  const now = await Stack.of(desktop);
  const before = then.windowAt(point);
  const after = now.windowAt(point);
  return (
    before?.id === after?.id &&
    (!before || !after || sameRect(before.area, after.area)) &&
    !then.popupAt(point) === !now.popupAt(point) &&
    (!window || then.blockerOf(window)?.id === now.blockerOf(window)?.id)
  );
}

/** The control as it is now, unless the program has dropped it or reused it for something else. */
async function sameControl(context: DesktopContext, then: Element, stack: Stack): Promise<Element | undefined> {
  const now = await inspect(context, then, stack);
  return now?.control && then.control && identityOf(now.control) === identityOf(then.control) ? now : undefined;
}

/** As `sameControl`, and only while the text that told its row is the same too. Lists reuse their rows. */
export async function sameInRow(
  context: DesktopContext,
  then: Element,
  anchor: Element | undefined,
  stack: Stack,
): Promise<Element | undefined> {
  const [now, isInRow] = await Promise.all([
    sameControl(context, then, stack),
    !anchor?.control || sameControl(context, anchor, stack),
  ]);
  return isInRow ? now : undefined;
}

/** The pixels that OCR read in a box, as far as it lies on the display that has the point. */
export function pixelsAsRead({ frames }: Survey, box: Rect, point = centerOf(box)): Frame | undefined {
  const frame = frames.find(({ area }) => contains(area, point));
  const { x, y, width, height } = box;
  const whole = { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width), height: Math.ceil(height) };
  const area = frame && intersection(whole, frame.area);
  if (!frame || !area) return undefined;
  const part = { area, pixels: new Uint32Array(area.width * area.height) };
  copyArea(frame, part, area);
  return part;
}

/** Whether an element, with its row, still shows the very pixels that were read. */
export async function hasSamePixels({ desktop }: DesktopContext, element: Element, look: Survey): Promise<boolean> {
  const { own, around } = look.rows.shareOf(element);
  const row = look.rows.contextOf(element).texts.length > 0 ? [...own, ...around] : look.rows.surroundingsOf(element);
  const boxes = [element, ...row].map(({ box }) => box);
  const tight = union(element.labelBox ? [...boxes, element.labelBox] : boxes);
  const margin = SIDE_MARGIN * element.box.height;
  const wide = { ...tight, x: tight.x - margin, width: tight.width + 2 * margin };
  const then = pixelsAsRead(look, grown(wide, 1), centerOf(element.box));
  return (
    then !== undefined && desktop.withFrame(look.view.layout, then.area, (now) => !changeBetween(then, now, () => true))
  );
}
