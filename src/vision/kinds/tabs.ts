// In a row of tabs, the selected one is open to the page below it, or has a thick line under it.
import { bottom, centerOf, right, sharedRows } from '../../base/geometry.ts';
import { type Gray, grayAt, stepsAcross, stepsDown } from '../gray.ts';
import type { Phrase } from '../phrases.ts';
import { chainsOf, haveLikeSize, isTableRow } from './chains.ts';
import { rowEdge } from './enclosure.ts';

const floorOf = (gray: Gray, tab: Phrase): number | undefined =>
  rowEdge(gray, tab, bottom(tab.box) + 1, 1, 1.6 * tab.size);
const roofOf = (gray: Gray, tab: Phrase): number | undefined => rowEdge(gray, tab, tab.box.y - 1, -1, 1.4 * tab.size);

function isUnderlined(gray: Gray, tab: Phrase, neighbour: Phrase): boolean {
  const floor = floorOf(gray, tab);
  if (floor === undefined || floor - tab.box.y < 1.15 * tab.size) return false;
  const x = Math.round(centerOf(tab.box).x);
  const tone = grayAt(gray, x, floor);
  let thickness = 1;
  while (thickness < tab.size && Math.abs(grayAt(gray, x, floor + thickness) - tone) <= 3) thickness++;
  const beside = grayAt(gray, Math.round(centerOf(neighbour.box).x), floor);
  const roof = roofOf(gray, tab);
  // A button's border goes over it too.
  const isBoxed = roof !== undefined && Math.abs(grayAt(gray, x, roof - 1) - tone) < 20;
  return (
    thickness >= 2 &&
    thickness <= 0.4 * tab.size &&
    Math.min(Math.abs(tone - tab.background), Math.abs(tone - beside)) >= 22 &&
    !isBoxed
  );
}

function isOpenBelow(gray: Gray, tab: Phrase, neighbour: Phrase): boolean {
  const line = floorOf(gray, neighbour);
  const roof = roofOf(gray, tab);
  if (line === undefined || roof === undefined || (floorOf(gray, tab) ?? Infinity) <= line + 1) return false;
  const wallFrom = (start: number, step: number): number | undefined => {
    for (let x = start; Math.abs(x - start) < 6 * tab.size; x += step) {
      let y = roof + Math.ceil(0.5 * tab.size);
      while (y < line - 2 && stepsAcross(gray, x, y)) y++;
      if (y >= line - 2) return x;
    }
    return undefined;
  };
  const walls = [wallFrom(tab.box.x - 2, -1), wallFrom(right(tab.box) + 1, 1)];
  const isAfter = neighbour.box.x > tab.box.x;
  const wall = walls[Number(isAfter)];
  // The line under the neighbour reaches this tab's side.
  return !walls.includes(undefined) && wall !== undefined && stepsDown(gray, wall + (isAfter ? 6 : -6), line);
}

/** The titles of tabs, each with whether it is selected. */
export function findTabs(gray: Gray, phrases: readonly Phrase[]): Map<Phrase, boolean> {
  const rows = chainsOf(
    phrases.filter(({ box }) => box.width > 1.2 * box.height).sort((a, b) => a.box.x - b.box.x),
    (before, next) =>
      sharedRows(before.box, next.box) > 0.5 * Math.min(before.box.height, next.box.height) &&
      haveLikeSize(before, next) &&
      next.box.x - right(before.box) < 7 * before.size,
    2,
  );
  const tabs = new Map<Phrase, boolean>();
  for (const row of rows) {
    const selected = row.filter((tab, at) => {
      const neighbours = [row[at - 1], row[at + 1]].filter(Boolean);
      return (
        neighbours.some((other) => isOpenBelow(gray, tab, other)) ||
        neighbours.every((other) => isUnderlined(gray, tab, other))
      );
    });
    if (selected.length === 1 && !isTableRow(row, phrases)) for (const tab of row) tabs.set(tab, tab === selected[0]);
  }
  return tabs;
}
