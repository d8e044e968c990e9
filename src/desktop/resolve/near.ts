// Keeps the matches that are in the row or card of another text.
import { bottom, centerOf, contains, type Rect, right, sharedColumns, sharedRows } from '../../base/geometry.ts';
import { CONTAINERS, type Element } from '../elements/element.ts';
import { isSameLine } from '../elements/row-index.ts';
import type { Rows } from '../elements/rows.ts';
import { boxOf, type Match } from './matching.ts';

/** A match that is less than this many times as far away as the nearest is as likely to be meant. */
const CLEAR_LEAD = 1.5;
const TOLERANCE = 4;

const isInside = ({ control, box }: Element, container: Element): boolean =>
  CONTAINERS.has(container.kind) &&
  (control?.ancestors?.some(({ id }) => id === container.control?.id) ?? contains(container.box, centerOf(box)));

/** Along a line, things belong together over a much greater distance than across lines. */
function distanceOf(anchor: Rect, box: Rect): number {
  const across = Math.max(0, -sharedColumns(anchor, box));
  return isSameLine(anchor, box) ? across / 6 : across + 2 * Math.max(0, -sharedRows(anchor, box)) + anchor.height;
}

/** Two texts that look like the titles of two entries of one list. */
function arePeers(a: Element, b: Element): boolean {
  const isAlikeInHeight = Math.abs(a.box.height - b.box.height) <= (a.control ? 1 : 0.35 * a.box.height);
  return a !== b && a.kind === b.kind && isAlikeInHeight && Math.abs(a.box.x - b.box.x) <= TOLERANCE;
}

/** Whether something speaks against an element belonging to an anchor that is not in its row. */
function belongsElsewhere(
  element: Element,
  anchor: Element,
  own: readonly Element[],
  all: readonly Element[],
): boolean {
  if (element.window?.id !== anchor.window?.id) return true;
  if (isSameLine(anchor.box, element.box)) return own.length > 0;
  const isBeside = sharedColumns(anchor.box, element.box) <= 0;
  const isAbove = bottom(element.box) <= anchor.box.y;
  // A caption may stand just below its icon, but otherwise a control does not come before the text that names it.
  if (isAbove && anchor.box.y - bottom(element.box) > anchor.box.height) return true;
  if (isBeside && right(element.box) <= anchor.box.x) return true;
  const sameLine = all.filter((other) => other !== element && isSameLine(other.box, element.box));
  if (isBeside && sameLine.some(({ kind, box }) => kind === anchor.kind && sharedColumns(box, anchor.box) > 0))
    return true;
  const [title] = own.toSorted((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  const firstWord = ({ name }: Element): string => name.split(' ')[0];
  const isBetween = ({ box }: Element): boolean => box.y > anchor.box.y && box.y < element.box.y;
  return (
    (title !== undefined && arePeers(title, anchor) && title.name !== element.name) ||
    all.some(
      (other) =>
        isBetween(other) &&
        arePeers(other, anchor) &&
        (anchor.kind === 'heading' || firstWord(other) === firstWord(anchor)),
    )
  );
}

function nearOne<Found extends Match>(
  matches: readonly Found[],
  anchor: Match,
  rows: Rows,
  all: readonly Element[],
): Found[] {
  const others = matches.filter((match) => match.element !== anchor.element || boxOf(match).x !== boxOf(anchor).x);
  const shareOf = ({ element }: Match): ReturnType<Rows['shareOf']> => rows.shareOf(element);
  const inRow = others.filter(
    (match) =>
      match.element === anchor.element ||
      isInside(match.element, anchor.element) ||
      shareOf(match).own.includes(anchor.element),
  );
  if (inRow.length > 0) return inRow;
  const doubtful = others.filter((match) => shareOf(match).doubtful.includes(anchor.element));
  if (doubtful.length > 0) return doubtful;
  const close = others.filter((match) => !belongsElsewhere(match.element, anchor.element, shareOf(match).own, all));
  const distances = close.map((match) => distanceOf(boxOf(anchor), boxOf(match)));
  const least = Math.min(...distances);
  return close.filter((_, at) => distances[at] <= CLEAR_LEAD * least);
}

/** The matches that belong to any of the anchors, in the order given, each with its anchor. */
export function near<Found extends Match>(
  matches: readonly Found[],
  anchors: readonly Match[],
  rows: Rows,
  all: readonly Element[],
): Found[] {
  const anchorOf = new Map<Found, Match>();
  for (const anchor of anchors) for (const match of nearOne(matches, anchor, rows, all)) anchorOf.set(match, anchor);
  return matches.flatMap((match) => (anchorOf.has(match) ? { ...match, anchor: anchorOf.get(match) } : []));
}
