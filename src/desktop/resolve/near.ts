// Keeps the matches that are in the row or card of another text.
import { bottom, centerOf, contains, type Rect, right, sharedColumns, sharedRows } from '../../base/geometry.ts';
import { CONTAINERS, type Element } from '../elements/element.ts';
import { isSameLine } from '../elements/row-index.ts';
import type { Rows } from '../elements/rows.ts';
import type { Survey } from '../elements/survey.ts';
import { boxOf, type Match } from './matching.ts';
import { compareRanks, type Ranked } from './ranking.ts';

/** A match that is less than this many times as far away as the nearest is as likely to be meant. */
const CLEAR_LEAD = 1.5;
/** A text like the anchor that is more lines below it than this is the title of another card. */
const MAX_CARD_LINES = 4;
/** Without a tree to say otherwise, an empty stretch of more lines than this ends what a text names. */
const MAX_GAP_LINES = 2.5;
const MAX_CARD_SIZE = 8;
const PATH_STEP = 8;
const TOLERANCE = 4;

const isInside = ({ control, box }: Element, container: Element): boolean =>
  CONTAINERS.has(container.kind) &&
  (control?.ancestors?.some(({ id }) => id === container.control?.id) ?? contains(container.box, centerOf(box)));

/** Along a line, things belong together over a much greater distance than across lines. */
function distanceOf(anchor: Rect, box: Rect): number {
  const across = Math.max(0, -sharedColumns(anchor, box));
  return isSameLine(anchor, box) ? across / 6 : across + 2 * Math.max(0, -sharedRows(anchor, box)) + anchor.height;
}

/** The edge of the view may cut a control's box. */
const heightOf = ({ control, box }: Element): number => (control?.area ?? box).height;

function areAlike(a: Element, b: Element): boolean {
  const tolerance = a.control ? 1 : 0.35 * a.box.height;
  return a !== b && a.kind === b.kind && Math.abs(heightOf(a) - heightOf(b)) <= tolerance;
}

/** Two texts that look like the titles of two entries: of a list along `y`, or of a row of cards along `x`. */
function arePeers(a: Element, b: Element, axis: 'x' | 'y'): boolean {
  const across = axis === 'y' ? a.box.x - b.box.x : a.box.y - b.box.y;
  return areAlike(a, b) && Math.abs(across) <= TOLERANCE;
}

/**
 * What the tree says of an element and an anchor that is not in its row. `same`: the anchor's own small container holds
 * the element. `sibling`: each has a container of its own beside the other's, as two cards do.
 */
function relationByTree(element: Element, anchor: Element, all: readonly Element[]): 'same' | 'sibling' | undefined {
  const ours = element.control?.ancestors ?? [];
  const theirs = anchor.control?.ancestors ?? [];
  const inside = (depth: number, { id }: { id: string }): Element[] =>
    all.filter((other) => other.control?.ancestors?.[depth]?.id === id);
  const cardDepth = theirs.findLastIndex((ancestor, depth) => inside(depth, ancestor).length > 1);
  if (cardDepth < 1 || ours.length === 0) return undefined;
  const card = inside(cardDepth, theirs[cardDepth]);
  if (card.includes(element))
    return card.length <= MAX_CARD_SIZE && card.filter(({ name }) => name === element.name).length === 1
      ? 'same'
      : undefined;
  const depth = ours.findIndex(({ id }, at) => theirs[at]?.id !== id);
  if (depth < 0) return undefined;
  // A heading in a container of its own is the title of the body that follows it.
  const isHeader = anchor.kind === 'heading' && !inside(depth, ours[depth]).some((other) => areAlike(other, anchor));
  return isHeader ? undefined : 'sibling';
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
    (anchor.kind === 'heading' ||
      firstWord(other) === firstWord(anchor) ||
      other.box.y - bottom(anchor.box) > MAX_CARD_LINES * anchor.box.height);
  const isNextBeside = (other: Element): boolean =>
    other.box.x > anchor.box.x && other.box.x < right(element.box) && arePeers(other, anchor, 'x');
  return all.some((other) => isNextBelow(other) || isNextBeside(other));
}

/** The tallest empty stretch on the way down from one element to another. */
function widestGap(upper: Element, lower: Element, all: readonly Element[]): number {
  const between = all.filter(
    ({ box, kind, window }) =>
      window?.id === upper.window?.id && !CONTAINERS.has(kind) && box.y > upper.box.y && box.y <= lower.box.y,
  );
  let reached = bottom(upper.box);
  let widest = 0;
  for (const { box } of between.sort((a, b) => a.box.y - b.box.y)) {
    widest = Math.max(widest, box.y - reached);
    reached = Math.max(reached, bottom(box));
  }
  return widest;
}

/** Whether something speaks against an element belonging to an anchor that is not in its row. */
function belongsElsewhere(
  element: Element,
  anchor: Element,
  own: readonly Element[],
  all: readonly Element[],
): boolean {
  if (element.window?.id !== anchor.window?.id) return true;
  const relation = relationByTree(element, anchor, all);
  if (relation) return relation === 'sibling';
  if (isSameLine(anchor.box, element.box)) return own.length > 0;
  const isBeside = sharedColumns(anchor.box, element.box) <= 0;
  // A caption may stand just below its icon, but otherwise a control does not come before the text that names it.
  if (element.box.y < anchor.box.y)
    return element.kind !== 'icon' || anchor.box.y - bottom(element.box) > anchor.box.height;
  if (!element.control?.ancestors && widestGap(anchor, element, all) > MAX_GAP_LINES * anchor.box.height) return true;
  if (isBeside && right(element.box) <= anchor.box.x) return true;
  const namesItsLine = (other: Element): boolean =>
    other !== element &&
    other.kind === anchor.kind &&
    isSameLine(other.box, element.box) &&
    sharedColumns(other.box, anchor.box) > 0;
  return (isBeside && all.some(namesItsLine)) || isPastNextEntry(element, anchor, own, all);
}

/**
 * Without a tree, whole cards may lie under another window. The gaps around the twins are all that divides them into
 * cards, so a cover there misleads as much as one between the element and the anchor.
 */
function isListInSight(element: Element, anchor: Element, { rows, view: { stack } }: Survey): boolean {
  const { control, window, point } = element;
  if (control || !window || isSameLine(element.box, anchor.box)) return true;
  const twins = rows.twinsOf(element);
  const reach = twins.length > 1 ? 2 * Math.abs(point.y - anchor.point.y) : 0;
  const levels = [anchor, ...twins].map((one) => one.point.y);
  const end = Math.min(Math.max(...levels) + reach, bottom(window.area));
  for (let y = Math.max(Math.min(...levels) - reach, window.area.y); y < end; y += PATH_STEP) {
    const spot = { x: point.x, y };
    if (!stack.shows(spot, window) && !stack.windowAt(spot)?.isShell) return false;
  }
  return true;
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
  // A text like those that tell the twins apart is an entry of their list, and one that has no such control.
  const isEntry = others.some(({ element }) => {
    const title = rows.anchorOf(element);
    return title !== undefined && areAlike(title, anchor.element);
  });
  if (isEntry) return [];
  const close = others.filter((match) => !belongsElsewhere(match.element, anchor.element, shareOf(match).own, all));
  const distances = close.map((match) => distanceOf(boxOf(anchor), boxOf(match)));
  const least = Math.min(...distances);
  return close.filter((_, at) => distances[at] <= CLEAR_LEAD * least);
}

/** The matches that belong to any of the anchors, in the order given, each with its anchor. */
export function near(matches: readonly Ranked[], anchors: readonly Match[], look: Survey): Ranked[] {
  const kept = new Map<Ranked, Ranked>();
  for (const anchor of anchors) {
    const found = nearOne(matches, anchor, look.rows, look.elements);
    if (!found.some(({ element }) => isListInSight(element, anchor.element, look))) continue;
    // Which of two twins shows better says nothing about whose text the anchor is, so they stay tied.
    for (const match of found) {
      const twins = look.rows.twinsOf(match.element);
      const { rank } = found.find(({ element }) => twins.includes(element)) ?? match;
      kept.set(match, { ...match, anchor, rank });
    }
  }
  return matches.flatMap((match) => kept.get(match) ?? []).sort(compareRanks);
}
