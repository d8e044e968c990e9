import { sharedColumns, sharedRows } from '../../base/geometry.ts';
import type { Element } from '../elements.ts';
import type { Match } from './search.ts';

/** Costs that differ by less than this many heights of the text are a tie. */
const TIE = 0.5;

const shareRow = (a: { box: Match['box'] }, b: { box: Match['box'] }): boolean => sharedRows(a.box, b.box) > 0;

/** Along a row, things belong together over a much greater distance than across rows. */
function costFrom(anchor: Match, match: Match): number {
  const across = Math.max(0, -sharedColumns(anchor.box, match.box));
  const gap = shareRow(anchor, match)
    ? across / 6
    : across + 2 * -sharedRows(anchor.box, match.box) + anchor.box.height;
  return gap / anchor.box.height + match.rank;
}

/** In a list, a match whose own row has something else in the anchor's column belongs to that other thing. */
function belongsToAnotherRow(anchor: Match, match: Match, elements: readonly Element[]): boolean {
  if (shareRow(anchor, match) || sharedColumns(anchor.element.box, match.box) > 0) return false;
  return elements.some(
    (other) =>
      other.kind === anchor.element.kind &&
      other !== match.element &&
      shareRow(other, match) &&
      sharedColumns(other.box, anchor.element.box) > 0,
  );
}

/** Orders matches by their nearness to the best anchors. The nearest to each anchor gets rank 0. */
export function rankByNearness(
  matches: readonly Match[],
  anchors: readonly Match[],
  elements: readonly Element[],
): Match[] {
  const lags = new Map<Match, number>();
  for (const anchor of anchors.filter(({ rank }) => rank === anchors[0].rank)) {
    const candidates = matches.filter(
      (match) =>
        !belongsToAnotherRow(anchor, match, elements) &&
        !(shareRow(anchor, match) && sharedColumns(anchor.box, match.box) > 1),
    );
    const costs = candidates.map((match) => costFrom(anchor, match));
    const least = Math.min(...costs);
    for (const [index, match] of candidates.entries())
      lags.set(match, Math.min(lags.get(match) ?? Infinity, costs[index] - least));
  }
  return [...lags].map(([match, lag]) => ({ ...match, rank: lag < TIE ? 0 : lag })).sort((a, b) => a.rank - b.rank);
}
