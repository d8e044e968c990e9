// What the pixels tell of an element that no tree describes.
import { bytesOf, type Frame } from '../../base/frame.ts';
import { centerOf, contains, fromEdges, grown, type Point, type Rect, right, union } from '../../base/geometry.ts';
import { changeBetween } from '../../vision/change.ts';
import { CONTAINERS, type Element, isTextField } from '../elements/element.ts';
import { pixelAt } from '../elements/from-pixels.ts';
import type { Survey } from '../elements/survey.ts';
import { Motion } from '../motion.ts';
import { pixelsAsRead } from '../resolve/freshness.ts';
import type { ElementHandle } from './handle.ts';

/** A button that only OCR knows has the box of its text, and its face is at least this much larger. */
const FACE_MARGIN = 12;
/** The width of a border, or of the smoothing around a letter. */
const EDGE = 2;
/** Of 255. Text that is meant to be used stands out from its ground by more than this. */
const MIN_ENABLED_CONTRAST = 90;
const CHANNEL_SHIFTS = [0, 8, 16];

export const GREYED_NOTE = 'It was clicked, but it is greyed out, so it may be disabled.';

/** The stretch of one colour on which a text stands. */
function groundOf({ area, pixels }: Frame, box: Rect): Rect {
  const colourAt = ({ x, y }: Point): number => pixels[(y - area.y) * area.width + x - area.x];
  function walk(from: Point, dx: number, dy: number): Point {
    let at = pixelAt(from);
    const colour = colourAt(at);
    while (contains(area, at) && colourAt(at) === colour) at = { x: at.x + dx, y: at.y + dy };
    return at;
  }
  const { y } = centerOf(box);
  const before = { x: box.x - EDGE, y };
  const after = { x: right(box) + EDGE, y };
  return fromEdges(walk(before, -1, 0).x, walk(before, 0, -1).y, walk(after, 1, 0).x, walk(before, 0, 1).y);
}

/** What a hover repaints. */
export function faceOf({ box, control, kind }: Element, look: Survey | undefined): Rect {
  if (control) return grown(box, EDGE);
  const frame = kind === 'button' ? look?.frames.find(({ area }) => contains(area, box)) : undefined;
  return union([grown(box, FACE_MARGIN), frame ? grown(groundOf(frame, box), 2 * EDGE) : box]);
}

function contrastIn({ pixels }: Frame): number {
  const rangeOf = (shift: number): number => {
    const levels = pixels.map((pixel) => (pixel >> shift) & 0xff);
    return levels.reduce((a, b) => Math.max(a, b), 0) - levels.reduce((a, b) => Math.min(a, b), 0xff);
  };
  return Math.max(...CHANNEL_SHIFTS.map(rangeOf));
}

export function isGreyedOut({ element, survey }: ElementHandle): boolean {
  const frame = !element.control && element.name !== '' && survey && pixelsAsRead(survey, element.box);
  return frame ? contrastIn(frame) < MIN_ENABLED_CONTRAST : false;
}

/** The places that will change whether or not a press has any effect. */
interface RestlessPlaces {
  moves(point: Point): boolean;
  /** What lies under the pointer is repainted when a click takes the pointer away. */
  isHovered(point: Point): boolean;
}

export async function restlessPlaces(
  { context, survey, element }: ElementHandle,
  pointer: Point | undefined,
): Promise<RestlessPlaces> {
  const isHovered = (other: Element): boolean =>
    pointer !== undefined &&
    !CONTAINERS.has(other.kind) &&
    !isTextField(other) &&
    contains(faceOf(other, survey), pointer);
  const hovered = survey?.visible.filter(isHovered).map((other) => faceOf(other, survey)) ?? [];
  const then = survey && element.window && pixelsAsRead(survey, element.window.area);
  const moved =
    then &&
    (await context.desktop.withFrame(survey.view.layout, then.area, (now) => changeBetween(then, now, () => true)));
  const sinceLook = moved && new Motion().add(moved.parts);
  return {
    moves: (point) => context.desktop.history.motion?.explains(point) === true || sinceLook?.includes(point) === true,
    isHovered: (point) => hovered.some((face) => contains(face, point)),
  };
}

/** After keys that select a field's text: the other field in which they did so, if its own shows no sign of them. */
export async function selectedInstead({ context, survey, element }: ElementHandle): Promise<Element | undefined> {
  if (!survey) return undefined;
  const compare = async ({ box }: Element, test: (then: Frame, now: Frame) => boolean): Promise<boolean> => {
    const then = pixelsAsRead(survey, box);
    return then !== undefined && context.desktop.withFrame(survey.view.layout, then.area, (now) => test(then, now));
  };
  // Even a caret counts here, since it is all that an empty field shows.
  if (!(await compare(element, (then, now) => bytesOf(then.pixels).equals(bytesOf(now.pixels))))) return undefined;
  for (const other of survey.visible.filter((one) => isTextField(one) && one.window?.id === element.window?.id))
    if (await compare(other, (then, now) => changeBetween(then, now, () => true) !== undefined)) return other;
  return undefined;
}
