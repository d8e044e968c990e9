import { centerOf, type Rect } from '../base/geometry.ts';

/** Rows from the top, each from the left. */
export function inRows<Item extends { box: Rect }>(items: readonly Item[]): Item[][] {
  const rows: Item[][] = [];
  for (const item of items.toSorted((a, b) => centerOf(a.box).y - centerOf(b.box).y)) {
    const first = rows.at(-1)?.[0].box;
    const isSameRow = first && centerOf(item.box).y - centerOf(first).y <= Math.min(first.height, item.box.height) / 2;
    if (isSameRow) rows[rows.length - 1].push(item);
    else rows.push([item]);
  }
  return rows.map((row) => row.sort((a, b) => a.box.x - b.box.x));
}
