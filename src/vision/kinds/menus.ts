// Menus show in how texts are arranged: a bar is an even row near the top, an open menu a column in a snug panel.
import { bottom, centerOf, contains, right, sharedColumns, sharedRows, union } from '../../base/geometry.ts';
import type { Gray } from '../gray.ts';
import type { Phrase } from '../phrases.ts';
import { chainsOf, haveLikeSize, isTableRow } from './chains.ts';
import { panelAround, rowEdge } from './enclosure.ts';

export function menuBarItems(candidates: readonly Phrase[], all: readonly Phrase[]): Phrase[] {
  const titles = candidates.filter(({ readings: [words] }) => words.length <= 2 && /^\p{L}{2}/u.test(words[0].text));
  const rows = chainsOf(
    titles.toSorted((a, b) => a.box.x - b.box.x),
    (before, next) =>
      sharedRows(before.box, next.box) > 0.6 * before.box.height &&
      haveLikeSize(before, next) &&
      -sharedColumns(before.box, next.box) < 3.2 * before.size,
    3,
  );
  return rows
    .filter((row) => {
      const gaps = row
        .slice(1)
        .map((next, index) => next.box.x - right(row[index].box))
        .sort((a, b) => a - b);
      const usual = gaps[gaps.length >> 1];
      const isEven = gaps.filter((gap) => Math.abs(gap - usual) <= 0.3 * row[0].size).length >= 0.75 * gaps.length;
      return isEven && !isTableRow(row, all);
    })
    .flat();
}

export function openMenuItems(gray: Gray, candidates: readonly Phrase[]): Phrase[] {
  const columns = chainsOf(
    candidates.toSorted((a, b) => a.box.y - b.box.y),
    (before, next) =>
      Math.abs(before.box.x - next.box.x) <= 2 + before.size / 10 &&
      haveLikeSize(before, next) &&
      next.box.y - before.box.y < 4.2 * before.size,
    3,
  );
  return columns.flatMap((column) => {
    const { size } = column[0];
    // The text above a menu often lines up with it: the title that opened it.
    for (const items of [column, column.slice(1)].filter(({ length }) => length >= 3)) {
      const rows = union(items.map(({ box }) => box));
      const panel = rows.height / items.length > 1.35 * size ? panelAround(gray, rows, size) : undefined;
      if (!panel || rows.y - panel.y > 1.8 * size || bottom(panel) - bottom(rows) > 1.8 * size) continue;
      // A column of a grid has a line under every row.
      if (items.every((item) => rowEdge(gray, item, bottom(item.box), 1, size) !== undefined)) continue;
      // Beside its items, a menu holds only their shortcuts, which keep to its right side.
      const others = candidates.filter((phrase) => contains(panel, centerOf(phrase.box)) && !items.includes(phrase));
      if (others.filter(({ box }) => right(panel) - right(box) > 5 * size).length <= items.length / 4) return items;
    }
    return [];
  });
}
