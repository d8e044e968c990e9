// A look takes time, so what it found is checked once more just before input is sent there.
import { copyArea, type Frame } from '../../base/frame.ts';
import { centerOf, contains, grown, intersection, union } from '../../base/geometry.ts';
import { changeBetween } from '../../vision/change.ts';
import type { DesktopContext } from '../context.ts';
import type { Element } from '../elements/element.ts';
import type { Survey } from '../elements/survey.ts';
import { Stack } from '../windows/stack.ts';

/** Text may have grown at either end, so the comparison reaches this many of its heights further. */
const SIDE_MARGIN = 1;

/** Whether an element, with its row, still shows the very pixels that were read, and no other window has come over it. */
export async function isUnchanged({ desktop }: DesktopContext, element: Element, look: Survey): Promise<boolean> {
  const frame = look.frames.find(({ area }) => contains(area, centerOf(element.box)));
  if (!frame) return false;
  const { own, around } = look.rows.shareOf(element);
  const row = look.rows.contextOf(element).texts.length > 0 ? [...own, ...around] : look.rows.surroundingsOf(element);
  const boxes = [element, ...row].map(({ box }) => box);
  const tight = union(element.labelBox ? [...boxes, element.labelBox] : boxes);
  const margin = SIDE_MARGIN * element.box.height;
  const wide = { ...tight, x: tight.x - margin, width: tight.width + 2 * margin };
  const { x, y, width, height } = grown(wide, 1);
  const area = intersection(
    { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width), height: Math.ceil(height) },
    frame.area,
  );
  if (!area) return false;
  const then: Frame = { area, pixels: new Uint32Array(area.width * area.height) };
  copyArea(frame, then, area);
  const [stack, change] = await Promise.all([
    Stack.of(desktop),
    desktop.withFrame(look.view.layout, area, (now) => changeBetween(then, now, () => true)),
  ]);
  return !change && stack.windowAt(element.point)?.id === look.view.stack.windowAt(element.point)?.id;
}
