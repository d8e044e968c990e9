// Brings a control into view with the wheel, for programs that do not do it when asked.

import { contains, type Point } from '../../base/geometry.ts';
import type { Control } from '../accessibility.ts';
import { movePointer } from '../input/interruption.ts';
import { readTrees } from '../reading/controls.ts';
import { ScreenWatch } from '../settling.ts';
import type { Item } from '../snapshot/item.ts';
import { controlNow, type Senses } from '../snapshot/locating.ts';
import { Stack } from '../windows/stack.ts';

const MOST_TURNS = 80;
const NOTCHES = 2;
const AFTER_A_TURN = { reactionMs: 300, quietMs: 40, timeoutMs: 600 };
/** GTK gives such a place for whatever does not show. */
const NOWHERE = 2 ** 30;
const TURNED_BY_THE_WHEEL = ['slider', 'select', 'input', 'tab'];

export function isInView({ shown, area }: Control): boolean {
  return shown !== undefined && shown.height >= Math.min(area.height / 2, 100);
}

/** The wheel turns where the item once showed, which is inside whatever scrolls it. */
export async function scrollTo({ desktop, signal }: Senses, item: Item): Promise<boolean> {
  const [pointer, layout] = await Promise.all([desktop.need('pointer'), desktop.layout()]);
  const then = item.window?.area;

  async function safePoint(): Promise<Point | undefined> {
    const stack = await Stack.of(desktop);
    const window = stack.withId(item.window?.id);
    if (!window || !then) return undefined;
    const point = { x: item.point.x + window.area.x - then.x, y: item.point.y + window.area.y - then.y };
    const [{ controls }] = await readTrees(desktop, { layout, window }, stack);
    const changesValue = controls.some(
      ({ control: { role, states }, box }) =>
        contains(box, point) && TURNED_BY_THE_WHEEL.includes(role) && !states.includes('multiline'),
    );
    return stack.shows(point, window) && !changesValue ? point : undefined;
  }

  // Where its place is unknown, it is looked for above and then below.
  const guesses = [-1, 1];
  for (let turn = 0; turn < MOST_TURNS && guesses.length > 0; turn++) {
    const control = await controlNow(desktop, item);
    if (!control || isInView(control)) return true;
    const point = await safePoint();
    if (!point) return false;
    const { y, height } = control.area;
    const watch = await ScreenWatch.begin(desktop, { layout });
    await movePointer(pointer, point);
    await pointer.scroll(0, NOTCHES * (height > 1 && Math.abs(y) < NOWHERE ? Math.sign(y - point.y) : guesses[0]));
    if (!(await watch.settle(AFTER_A_TURN, signal)).changed) guesses.shift();
  }
  return false;
}
