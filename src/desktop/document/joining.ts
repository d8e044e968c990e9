// Works out how far text has scrolled between two views, and joins the views so that each row is there once.
import { bottom, centerOf, moved, type Rect, right, sharedColumns, union } from '../../base/geometry.ts';
import { type Line, linesOf, type Piece } from './lines.ts';

/** What shows at one scroll position. */
export interface ScrolledView {
  readonly pieces: readonly Piece[];
  /** How far the content has moved up since the first view, in pixels. */
  readonly offset: number;
}

export interface Shift {
  /** How far the content moved up, in pixels. */
  readonly distance: number;
  /** The area of the text that moved. */
  readonly area: Rect;
  /** Identical rows fit another distance just as well. */
  readonly isAmbiguous: boolean;
}

interface Fit {
  readonly distance: number;
  readonly hits: number;
  readonly misses: number;
}

/** OCR's boxes around the same text differ by a pixel or two. */
const SLACK = 3;
/** A row that differs speaks against a distance more than an equal one speaks for it, as rows may be equal by chance. */
const MISS_WEIGHT = 2;
const MIN_REPEATS = 4;
const MAX_LINES_CHANGED_IN_PLACE = 3;
/** Each shared row counts once for each view. One row alone may be two cut rows that were misread alike. */
const MIN_HITS = 4;

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= SLACK;
const keyOf = ({ pieces }: Line): string => pieces.map(({ text }) => text.replace(/\s/g, '')).join('');

/** The pieces of `these` that are in `those` too, `distance` further down. */
function withTwins(these: readonly Piece[], those: readonly Piece[], distance: number): Set<Piece> {
  const byText = Map.groupBy(those, ({ text }) => text);
  const hasTwin = ({ text, box }: Piece): boolean =>
    byText.get(text)?.some((other) => isNear(other.box.x, box.x) && isNear(other.box.y, box.y + distance)) ?? false;
  return new Set(these.filter(hasTwin));
}

/** The box around the text that is in only one of two views. */
export function changedArea(before: readonly Piece[], after: readonly Piece[]): Rect | undefined {
  const kept = new Set([...withTwins(before, after, 0), ...withTwins(after, before, 0)]);
  const changed = [...before, ...after].filter((piece) => !kept.has(piece));
  return changed.length > 0 ? union(changed.map(({ box }) => box)) : undefined;
}

/** Whether most lines are where they were, as when only a clock, a hover or a cut row has changed. */
export function isMostlyUnmoved(before: readonly Piece[], after: readonly Piece[], area: Rect | undefined): boolean {
  const isMostlyIn = (these: readonly Piece[], those: readonly Piece[]): boolean => {
    const kept = withTwins(these, those, 0);
    const lines = linesOf(these.filter((piece) => !area || isIn(area, piece)));
    const changed = lines.filter(({ pieces }) => pieces.some((piece) => !kept.has(piece)));
    return changed.length <= Math.min(MAX_LINES_CHANGED_IN_PLACE, lines.length / 3);
  };
  // The empty rows below a sheet bring no new line, and only the lines that have gone show that it moved.
  return isMostlyIn(after, before) && isMostlyIn(before, after);
}

/** The box around the texts that stand in a view several times, which may scroll without seeming to. */
export function repeatingArea(pieces: readonly Piece[]): Rect | undefined {
  const groups = Map.groupBy(pieces, ({ text }) => text).values();
  const repeated = [...groups].filter(({ length }) => length >= MIN_REPEATS).flat();
  return repeated.length > 0 ? union(repeated.map(({ box }) => box)) : undefined;
}

function isIn(area: Rect, { box }: Piece): boolean {
  const { y } = centerOf(box);
  return sharedColumns(area, box) > 0 && y >= area.y && y <= bottom(area);
}

/** The first and the last row of a view may be cut by its edge and misread, so they are never counted against it. */
function fitOf(before: readonly Line[], after: readonly Line[], distance: number): Fit {
  let hits = 0;
  let misses = 0;
  for (const [lines, others, shift] of [
    [after, before, distance],
    [before, after, -distance],
  ] as const) {
    const top = others[0].y + others[0].height / 2;
    const end = others[others.length - 1].y - others[others.length - 1].height / 2;
    for (const [index, line] of lines.entries()) {
      const y = line.y + shift;
      const twin = others.find((other) => isNear(other.y, y));
      if (twin && keyOf(twin) === keyOf(line)) hits++;
      else if (y > top && y < end && index > 0 && index < lines.length - 1) misses++;
    }
  }
  return { distance, hits, misses };
}

/** Each distance at which some row of one view is in the other. */
function distancesBetween(before: readonly Line[], after: readonly Line[]): number[] {
  const byKey = Map.groupBy(before, keyOf);
  const all = after.flatMap((line) => byKey.get(keyOf(line))?.map(({ y }) => Math.round(y - line.y)) ?? []);
  const clusters: number[][] = [];
  for (const distance of all.filter((each) => each > SLACK).sort((a, b) => a - b)) {
    const cluster = clusters.at(-1);
    if (cluster && isNear(cluster[0], distance)) cluster.push(distance);
    else clusters.push([distance]);
  }
  return clusters.map((cluster) => cluster[cluster.length >> 1]);
}

/**
 * How far the text in `area` has moved up. Where identical rows leave a choice, the `expected` distance is taken.
 * Undefined if the views share no row.
 */
export function shiftBetween(
  before: readonly Piece[],
  after: readonly Piece[],
  area: Rect,
  expected?: number,
): Shift | undefined {
  const [old, fresh] = [before, after].map((pieces) => linesOf(pieces.filter((piece) => isIn(area, piece))));
  const scoreOf = ({ hits, misses }: Fit): number => hits - MISS_WEIGHT * misses;
  const fits = distancesBetween(old, fresh)
    .map((distance) => fitOf(old, fresh, distance))
    .filter((fit) => fit.hits >= MIN_HITS && scoreOf(fit) > 0)
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  if (fits.length === 0) return undefined;
  // The wheel cannot have moved it further than expected, but it moves less at the end.
  const isPossible = ({ distance }: Fit): boolean => expected === undefined || distance <= expected * 1.1 + SLACK;
  const possible = fits.some(isPossible) ? fits.filter(isPossible) : fits;
  const rivals = possible.filter(({ misses }) => misses <= possible[0].misses);
  const tolerance = Math.min(...fresh.map(({ height }) => height)) / 2 + SLACK;
  const { distance } =
    rivals.find((fit) => expected !== undefined && Math.abs(fit.distance - expected) <= tolerance) ?? possible[0];
  const boxes = [...withTwins(after, before, distance)].flatMap(({ box }) => [box, moved(box, 0, distance)]);
  return { distance, area: boxes.length > 0 ? union(boxes) : area, isAmbiguous: rivals.length > 1 };
}

/** A height between two lines of a view, near the middle of what it shares with the next. */
function seamOf(view: ScrolledView, next: ScrolledView, area: Rect): number {
  const middle = (area.y + next.offset - view.offset + bottom(area)) / 2;
  const lines = linesOf(view.pieces.filter((piece) => isIn(area, piece)));
  const gaps = lines.slice(1).map((line, index) => (line.y + lines[index].y) / 2);
  const isClear = lines.every(({ y, height }) => Math.abs(y - middle) > height);
  const [nearest = middle] = isClear ? [] : gaps.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return nearest + view.offset;
}

/** All the lines, from the top. What stands beside the `area` that scrolls comes first, and once. */
export function joinViews(views: readonly ScrolledView[], area: Rect | undefined): Line[] {
  if (!area || views.length < 2) return linesOf(views[0].pieces);
  const isBeside = ({ box }: Piece): boolean =>
    box.y < bottom(area) && bottom(box) > area.y && (right(box) <= area.x || box.x >= right(area));
  const lines = linesOf(views[0].pieces.filter(isBeside));
  let from = Number.NEGATIVE_INFINITY;
  for (const [index, view] of views.entries()) {
    const next = views[index + 1];
    const to = next ? Math.max(from, seamOf(view, next, area)) : Number.POSITIVE_INFINITY;
    const own = linesOf(view.pieces.filter((piece) => !isBeside(piece)));
    lines.push(...own.filter(({ y }) => y + view.offset >= from && y + view.offset < to));
    from = to;
  }
  return lines;
}
