// Keeps the matches that are in the row or card of another text.
import { bottom, centerOf, contains, type Rect, right, sharedColumns, sharedRows } from '../../base/geometry.ts';
import { CONTAINERS, type Element } from '../elements/element.ts';
import { isSameLine } from '../elements/row-index.ts';
import type { Rows } from '../elements/rows.ts';
import { boxOf, type Match } from './matching.ts';

/** A match that is less than this many times as far away as the nearest is as likely to be meant. */
const CLEAR_LEAD = 1.5;
/** A text like the anchor that is more lines below it than this is the title of another card. */
const MAX_CARD_LINES = 4;
const TOLERANCE = 4;

const isInside = ({ control, box }: Element, container: Element): boolean =>
  CONTAINERS.has(container.kind) &&
  (control?.ancestors?.some(({ id }) => id === container.control?.id) ?? contains(container.box, centerOf(box)));

/** Along a line, things belong together over a much greater distance than across lines. */
function distanceOf(anchor: Rect, box: Rect): number {
  const across = Math.max(0, -sharedColumns(anchor, box));
  return isSameLine(anchor, box) ? across / 6 : across + 2 * Math.max(0, -sharedRows(anchor, box)) + anchor.height;
}

function areAlike(a: Element, b: Element): boolean {
  const tolerance = a.control ? 1 : 0.35 * a.box.height;
  return a !== b && a.kind === b.kind && Math.abs(a.box.height - b.box.height) <= tolerance;
}

/** Two texts that look like the titles of two entries: of a list along `y`, or of a row of cards along `x`. */
function arePeers(a: Element, b: Element, axis: 'x' | 'y'): boolean {
  const across = axis === 'y' ? a.box.x - b.box.x : a.box.y - b.box.y;
  return areAlike(a, b) && Math.abs(across) <= TOLERANCE;
}

/** Whether the tree has the two in separate containers, of which the element's has a title like the anchor. */
function isInSiblingCard({ control }: Element, anchor: Element, all: readonly Element[]): boolean {
  const theirs = anchor.control?.ancestors ?? [];
  const depth = (control?.ancestors ?? []).findIndex(({ id }, at) => theirs[at]?.id !== id);
  const card = theirs[depth] && control?.ancestors?.[depth];
  const isInCard = (other: Element): boolean => other.control?.ancestors?.[depth]?.id === card?.id;
  return Boolean(card) && all.some((other) => isInCard(other) && (arePeers(other, anchor, 'x') || arePeers(other, anchor, 'y')));
}

/** Whether another entry begins between the anchor and the element. */
function isPastNextEntry(element: Element, anchor: Element, own: readonly Element[], all: readonly Element[]): boolean {
  const [title] = own.toSorted((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  if (title && arePeers(title, anchor, 'y') && title.name !== element.name) return true;
  const firstWord = ({ name }: Element): string => name.split(' ')[0];
  const isNextBelow = (other: Element): boolean =>
    other.box.y > anchor.box.y &&
    other.box.y < element.box.y &&
    arePeers(other, anchor, 'y') &&
    (anchor.kind === 'heading' || firstWord(other) === firstWord(anchor) || other.box.y - bottom(anchor.box) > MAX_CARD_LINES * anchor.box.height);
  const isNextBeside = (other: Element): boolean =>
    other.box.x > anchor.box.x && other.box.x < right(element.box) && arePeers(other, anchor, 'x');
  return all.some((other) => isNextBelow(other) || isNextBeside(other));
}

/** Whether something speaks against an element belonging to an anchor that is not in its row. */
function belongsElsewhere(element: Element, anchor: Element, own: readonly Element[], all: readonly Element[]): boolean {
  if (element.window?.id !== anchor.window?.id || isInSiblingCard(element, anchor, all)) return true;
  if (isSameLine(anchor.box, element.box)) return own.length > 0;
  const isBeside = sharedColumns(anchor.box, element.box) <= 0;
  // A caption may stand just below its icon, but otherwise a control does not come before the text that names it.
  if (anchor.box.y - bottom(element.box) > anchor.box.height) return true;
  if (isBeside && right(element.box) <= anchor.box.x) return true;
  const namesItsLine = (other: Element): boolean =>
    other !== element && other.kind === anchor.kind && isSameLine(other.box, element.box) && sharedColumns(other.box, anchor.box) > 0;
  return (isBeside && all.some(namesItsLine)) || isPastNextEntry(element, anchor, own, all);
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
  if (doubtful.length > 1) return doubtful;
  // A twin whose own row has a title like the anchor belongs to that title.
  const isTaken = ({ element }: Match): boolean => {
    const title = rows.anchorOf(element);
    return title !== undefined && areAlike(title, anchor.element);
  };
  const close = others.filter((match) => !isTaken(match) && !belongsElsewhere(match.element, anchor.element, shareOf(match).own, all));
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
