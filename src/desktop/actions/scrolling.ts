// Brings a control into view: by asking its program, or else with the wheel.
import { centerOf, clamp, contains, type Point, type Rect } from '../../base/geometry.ts';
import type { Role } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import { type Element, has } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import { surveyTrees } from '../elements/survey.ts';
import { movePointer } from '../input/interruption.ts';
import { stale } from '../resolve/reference.ts';
import { ScreenWatch } from '../settling.ts';
import { SETTLE, TIMES } from '../timing.ts';
import { viewOf } from '../view.ts';
import { waitUntil } from '../waiting.ts';
import { Stack } from '../windows/stack.ts';

/** The part of an element's handle that scrolling needs. */
interface Scrollable {
  readonly context: DesktopContext;
  readonly what: string;
  announce(): void;
  perform(action: 'scrollIntoView'): Promise<boolean>;
  readBack(): Promise<Element | undefined>;
}

const MAX_TURNS = 80;
const NOTCHES = 2;
const MAX_NOTCHES = 200;
/** Smooth scrolling has ended once a control stays in its place between two looks this far apart. */
const REST_MS = 30;
const TURNED_BY_THE_WHEEL: readonly Role[] = ['slider', 'select', 'input', 'tab'];

const placeOf = ({ control, box }: Element): Rect => control?.area ?? box;

function isInView({ control, visibility }: Element): boolean {
  if (!control) return true;
  return visibility !== 'outOfView' && (control.shown?.height ?? 0) >= Math.min(control.area.height / 2, 100);
}

/** Turns the wheel at a point, and says whether the screen changed. */
export async function turnWheel(
  { desktop, signal }: DesktopContext,
  at: Point,
  notches: number,
  area?: Rect,
): Promise<boolean> {
  const [pointer, layout] = await Promise.all([desktop.need('pointer'), desktop.layout()]);
  await movePointer(pointer, at);
  const watch = await ScreenWatch.begin(desktop, { layout, area });
  await pointer.scroll(0, notches);
  return (await watch.settle(SETTLE.afterScroll, signal)).changed !== undefined;
}

/** A point inside whatever scrolls the element, at which the wheel changes no value. */
async function wheelPoint(
  context: DesktopContext,
  element: Element,
  lastSeenAt: Point | undefined,
): Promise<Point | undefined> {
  const [layout, stack] = await Promise.all([context.desktop.layout(), Stack.of(context.desktop)]);
  const window = stack.withId(element.window?.id);
  if (!window) return undefined;
  const { visible } = await surveyTrees(context, viewOf(layout, stack, window));
  const ancestors = element.control?.ancestors ?? [];
  const sharedDepth = ({ control }: Element): number =>
    ancestors.findLastIndex(({ id }, depth) => control?.ancestors?.[depth]?.id === id);
  const deepest = Math.max(...visible.map(sharedDepth));
  const relatives = deepest < 0 ? [] : visible.filter((other) => sharedDepth(other) === deepest);
  const changesValue = (point: Point): boolean =>
    visible.some(
      (other) => contains(other.box, point) && TURNED_BY_THE_WHEEL.includes(other.kind) && !has(other, 'multiline'),
    );
  const candidates = [...relatives.map(({ box }) => pixelAt(centerOf(box))), ...(lastSeenAt ? [lastSeenAt] : [])];
  const middle = Math.floor(relatives.length / 2);
  return [...candidates.slice(middle), ...candidates.slice(0, middle)].find(
    (point) => stack.shows(point, window) && !changesValue(point),
  );
}

async function scrollByWheel(target: Scrollable, start: Element, lastSeenAt: Point | undefined): Promise<boolean> {
  // Where its place is unknown, it is looked for above and then below.
  const guesses = [-1, 1];
  let now: Element | undefined = start;
  let pixelsPerNotch = 0;
  for (let turn = 0; now && !isInView(now) && turn < MAX_TURNS && guesses.length > 0; turn++) {
    const point = await wheelPoint(target.context, now, lastSeenAt);
    if (!point) return false;
    const { y, height } = placeOf(now);
    // Each turn shows how far a notch goes, so the next one can go the rest of the way.
    const count =
      pixelsPerNotch > 0 ? clamp(Math.round(Math.abs(y - point.y) / pixelsPerNotch), 1, MAX_NOTCHES) : NOTCHES;
    target.announce();
    if (!(await turnWheel(target.context, point, count * (height > 1 ? Math.sign(y - point.y) : guesses[0]))))
      guesses.shift();
    now = await target.readBack();
    pixelsPerNotch = now && height > 1 && placeOf(now).height > 1 ? Math.abs(placeOf(now).y - y) / count : 0;
  }
  return now !== undefined && isInView(now);
}

export async function scrollIntoView(
  target: Scrollable,
  element: Element,
  lastSeenAt?: Point,
): Promise<'accessibility' | 'input' | 'nothing'> {
  if (isInView(element)) return 'nothing';
  let lastY = element.box.y;
  const hasArrived = async (): Promise<true | undefined> => {
    const now = await target.readBack();
    const isAtRest = now?.box.y === lastY;
    lastY = now?.box.y ?? lastY;
    return (now && isInView(now) && isAtRest) || undefined;
  };
  const wait = { timeoutMs: TIMES.outcome, intervalMs: REST_MS, signal: target.context.signal };
  if ((await target.perform('scrollIntoView')) && (await waitUntil(wait, hasArrived))) return 'accessibility';
  if (await scrollByWheel(target, element, lastSeenAt)) return 'input';
  throw stale(
    `${target.what} is hidden, and scrolling does not bring it into view`,
    'Open what holds it, or use da_scroll.',
  );
}
