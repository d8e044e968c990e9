// Divides the texts between repeated controls among them, where only their places tell what belongs together.
import type { Rect } from '../../base/geometry.ts';

export type Axis = 'x' | 'y';

export interface Share<Thing> {
  /** The texts of its row or card. */
  readonly own: Thing[];
  /** The texts that may be its own or its neighbour's. */
  readonly doubtful: Thing[];
  /** All the texts up to its twins on either side, whoever they belong to. */
  readonly around: Thing[];
}

interface Placed {
  readonly box: Rect;
}

/** Things that lie side by side across the axis. */
interface Line<Thing> {
  readonly start: number;
  end: number;
  readonly members: Thing[];
}

/** A gap that is this share of the widest between two twins parts their cards. */
const BOUNDARY_SHARE = 0.8;
/** Gaps that differ by less than this factor, or by a few pixels of letter shapes, show no boundary. */
const MIN_GAP_CONTRAST = 1.25;
const MIN_GAP_DIFFERENCE = 5;
/** How far a card may reach beyond a control that has no twin along the axis, in heights of that control. */
const LONE_REACH = 12;

const startOf = ({ box }: Placed, axis: Axis): number => box[axis];
const endOf = ({ box }: Placed, axis: Axis): number => box[axis] + (axis === 'x' ? box.width : box.height);

function linesOf<Thing extends Placed>(things: readonly Thing[], axis: Axis): Line<Thing>[] {
  const lines: Line<Thing>[] = [];
  for (const thing of things.toSorted((a, b) => startOf(a, axis) - startOf(b, axis))) {
    const last = lines.at(-1);
    if (last && startOf(thing, axis) < last.end - 2) {
      last.members.push(thing);
      last.end = Math.max(last.end, endOf(thing, axis));
    } else lines.push({ start: startOf(thing, axis), end: endOf(thing, axis), members: [thing] });
  }
  return lines;
}

/** The gaps from `from` through the lines to `to`, so one more than there are lines. */
function gapsOf<Thing>(from: number, lines: readonly Line<Thing>[], to: number): number[] {
  return [...lines.map(({ start }) => start), to].map((start, at) => start - (lines[at - 1]?.end ?? from));
}

const membersOf = <Thing>(lines: readonly Line<Thing>[]): Thing[] => lines.flatMap(({ members }) => members);

const isClearlyWider = (gap: number, other: number): boolean =>
  gap >= MIN_GAP_CONTRAST * Math.max(other, 1) && gap - Math.max(other, 1) >= MIN_GAP_DIFFERENCE;

/** Lines that end in the same block twice are two entries, of which the first has no control. Gives the last entry. */
function lastEntryOf<Thing>(lines: readonly Line<Thing>[]): readonly Line<Thing>[] {
  const gaps = lines.slice(1).map(({ start }, at) => start - lines[at].end);
  for (let size = 2; 2 * size <= lines.length; size++) {
    const earlier = gaps.slice(1 - 2 * size, -size);
    const later = gaps.slice(1 - size);
    const isRepeated = later.every((gap, at) => Math.abs(gap - earlier[at]) < MIN_GAP_DIFFERENCE);
    if (isRepeated && isClearlyWider(gaps[gaps.length - size], Math.max(...later))) return lines.slice(-size);
  }
  return lines;
}

/**
 * Gives each of the twins, which are in order along the axis, its share of the other things. The widest gap between two
 * twins is where one card ends. Cards usually end with their controls, so what follows a twin needs more proof.
 * `pitch` is the distance from one card to the next, where that is known from other cards than these.
 */
export function divideAmong<Thing extends Placed>(
  twins: readonly Placed[],
  others: readonly Thing[],
  axis: Axis,
  pitch = Infinity,
): Share<Thing>[] {
  const starts = twins.map((twin) => startOf(twin, axis));
  const ends = twins.map((twin) => endOf(twin, axis));
  const { height } = twins[0].box;
  const pitches = starts.slice(1).map((start, at) => start - starts[at]);
  const reach = pitches.length > 0 ? Math.max(...pitches) : Math.min(LONE_REACH * height, pitch - height);
  // Stretch 0 lies before the first twin, and the last stretch after the last.
  const stretches: Line<Thing>[][] = [[], ...twins.map(() => [])];
  let next = 0;
  for (const line of linesOf(others, axis)) {
    while (next < twins.length && starts[next] < line.start) next++;
    const isInReach = line.end > starts[0] - reach && line.start < ends[twins.length - 1] + reach;
    if (isInReach) stretches[next].push(line);
  }
  const inner = stretches.slice(1, -1);
  const gaps = inner.map((lines, at) => gapsOf(ends[at], lines, starts[at + 1]));
  const boundaries = gaps.map((each) => {
    const widest = Math.max(...each);
    return isClearlyWider(widest, Math.min(...each)) ? BOUNDARY_SHARE * widest : undefined;
  });
  const cardLength = Math.min(...inner.map(({ length }) => length));
  const clearBoundaries = boundaries.filter((gap) => gap !== undefined);
  const boundary = clearBoundaries.length > 0 ? Math.min(...clearBoundaries) : Infinity;
  const countWithin = (outward: readonly number[]): number =>
    [...outward.slice(0, -1), Infinity].findIndex((gap) => gap >= boundary);

  const leading = stretches[0];
  const trailing = stretches[twins.length];
  const leadingCount = countWithin(gapsOf(-Infinity, leading, starts[0]).reverse());
  const trailingGaps = gapsOf(ends[twins.length - 1], trailing, Infinity);
  const trailingCount = countWithin(trailingGaps);
  const mayFollow = trailingCount > 0;
  const shares = twins.map(
    (_, at): Share<Thing> => ({ own: [], doubtful: [], around: membersOf([...stretches[at], ...stretches[at + 1]]) }),
  );
  // An entry without its control leaves a gap that is no boundary, so the side on which texts stand closer counts too.
  const gapBeforeTwins = Math.min(...gaps.map((each) => each[each.length - 1]));
  const gapAfterTwins = Math.min(...gaps.map(([first]) => first));
  const givePreceding = (at: number, lines: readonly Line<Thing>[], isSure: boolean): void => {
    const isUsual = inner.filter(({ length }) => length === lines.length).length > (at > 0 ? 1 : 0);
    const isFar = mayFollow && isClearlyWider(starts[at] - (lines.at(-1)?.end ?? 0), Math.max(gapAfterTwins, height));
    shares[at][isSure && !isFar ? 'own' : 'doubtful'].push(...membersOf(isUsual ? lines : lastEntryOf(lines)));
  };
  const giveFollowing = (at: number, lines: readonly Line<Thing>[], firstGap: number): void => {
    const isOnTop = leadingCount === 0 && isClearlyWider(gapBeforeTwins, firstGap);
    const isCaption = lines.length === 1 && firstGap < height && clearBoundaries.length === inner.length;
    const isProven = mayFollow && boundary < Infinity && (isOnTop || isCaption);
    if (isProven) shares[at].own.push(...membersOf(lines));
    else for (const share of shares.slice(at, at + 2)) share.doubtful.push(...membersOf(lines));
  };

  for (const [at, lines] of inner.entries()) {
    if (boundaries[at] !== undefined) {
      giveFollowing(at, lines.slice(0, countWithin(gaps[at])), gaps[at][0]);
      const preceding = lines.slice(lines.length - countWithin(gaps[at].toReversed()));
      givePreceding(at + 1, preceding, !mayFollow || leadingCount > 0);
    } else if (!mayFollow && leadingCount > 0) givePreceding(at + 1, lines.slice(lines.length - cardLength), true);
    else giveFollowing(at, lines, Infinity);
  }
  const firstLines = leading.slice(leading.length - Math.min(leadingCount, cardLength));
  givePreceding(0, firstLines, boundary < Infinity || !mayFollow);
  giveFollowing(twins.length - 1, trailing.slice(0, Math.min(trailingCount, cardLength)), trailingGaps[0]);
  return shares;
}
