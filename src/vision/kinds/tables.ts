// A table shows in how its texts line up, with or without a grid: columns that share their rows.
import {
  areaOf,
  bottom,
  centerOf,
  contains,
  type Rect,
  right,
  sharedColumns,
  sharedRows,
  union,
} from '../../base/geometry.ts';
import { median } from '../gray.ts';
import { inRows } from '../order.ts';
import type { Phrase } from '../phrases.ts';
import { chainsOf } from './chains.ts';

export interface Cell {
  readonly table: Rect;
  readonly row: number;
  readonly column: number;
}

const MIN_ROWS = 3;

const boxOf = (phrases: readonly Phrase[]): Rect => union(phrases.map(({ box }) => box));
const shareRow = (a: Phrase, b: Phrase): boolean =>
  sharedRows(a.box, b.box) > 0.65 * Math.min(a.box.height, b.box.height);

function isUnder(before: Phrase, next: Phrase): boolean {
  const distance = next.box.y - before.box.y;
  if (distance > 3.6 * before.size || distance < 0.7 * before.size) return false;
  const offsets = [
    next.box.x - before.box.x,
    right(next.box) - right(before.box),
    centerOf(next.box).x - centerOf(before.box).x,
  ];
  return offsets.some((offset) => Math.abs(offset) <= 1.5 + before.size / 10);
}

/** Groups the columns that stand side by side in one panel and have their rows in common. */
function groupColumns(columns: readonly Phrase[][], panelOf: (box: Rect) => Rect | undefined): Phrase[][] {
  const groups: { cells: Phrase[]; box: Rect; panel?: Rect; columns: number }[] = [];
  for (const cells of columns.toSorted((a, b) => a[0].box.x - b[0].box.x)) {
    const box = boxOf(cells);
    const panel = panelOf(box);
    const group = groups.find((other) => {
      if (other.panel !== panel || sharedRows(other.box, box) <= 0 || box.x - right(other.box) > 25 * cells[0].size)
        return false;
      const beside = cells.filter((cell) => sharedRows(cell.box, other.box) > 0);
      const shared = beside.filter((cell) => other.cells.some((one) => shareRow(one, cell))).length;
      return shared >= (other.columns > 1 ? 2 : MIN_ROWS) && shared >= 0.8 * beside.length;
    });
    if (!group) groups.push({ cells: [...cells], box, panel, columns: 1 });
    else
      Object.assign(group, {
        cells: [...group.cells, ...cells],
        box: union([group.box, box]),
        columns: group.columns + 1,
      });
  }
  return groups.filter(({ columns: count }) => count > 1).map(({ cells }) => cells);
}

/** The stretches across that the cells cover, from the left. */
function columnSpans(cells: readonly Phrase[]): Rect[] {
  const spans: Rect[] = [];
  for (const { box } of cells.toSorted((a, b) => a.box.x - b.box.x)) {
    const last = spans.at(-1);
    if (last && sharedColumns(last, box) > 0) spans[spans.length - 1] = union([last, box]);
    else spans.push(box);
  }
  return spans;
}

/** A centred heading may lie wholly to the right of its column's short texts. */
function columnOf(spans: readonly Rect[], { box }: Phrase): number {
  const overlaps = spans.map((span) => sharedColumns(span, box));
  const most = Math.max(...overlaps);
  return most > 0
    ? overlaps.indexOf(most)
    : Math.max(
        0,
        spans.findLastIndex((span) => span.x < box.x),
      );
}

export function findCells(phrases: readonly Phrase[], outlines: readonly Rect[]): Map<Phrase, Cell> {
  const panels = outlines.filter(({ height }) => height > 50).sort((a, b) => areaOf(a) - areaOf(b));
  const panelOf = (box: Rect): Rect | undefined =>
    panels.find(
      (panel) => panel.width > 1.6 * box.width && panel.height > 0.7 * box.height && contains(panel, centerOf(box)),
    );
  const columns = chainsOf(
    phrases.toSorted((a, b) => a.box.y - b.box.y),
    isUnder,
    2,
  );
  const cells = new Map<Phrase, Cell>();
  for (const aligned of groupColumns(columns, panelOf)) {
    const spans = columnSpans(aligned);
    const body = boxOf(aligned);
    const bodyRows = inRows(aligned);
    if (spans.length < 2) continue;
    const pitch = median(bodyRows.slice(1).map((row, at) => row[0].box.y - bodyRows[at][0].box.y));
    const reach = 8 * aligned[0].size;
    const across = phrases.filter(
      (one) => !cells.has(one) && one.box.x > body.x - aligned[0].size && one.box.x < right(body) + reach,
    );
    const over = inRows(across.filter(({ box }) => bottom(box) <= body.y && body.y - box.y < 1.8 * pitch)).at(-1) ?? [];
    const isHeading =
      over.length >= spans.length - 1 &&
      over.length > 1 &&
      new Set(over.map((one) => columnOf(spans, one))).size === over.length;
    const within = across.filter(
      ({ box }) => sharedRows(box, body) > box.height / 2 && (box.x < right(body) || box.y < body.y + pitch / 2),
    );
    const rows = inRows([...(isHeading ? over : []), ...within]);
    if (rows.length < MIN_ROWS) continue;
    const table = boxOf(rows.flat());
    for (const [row, members] of rows.entries())
      for (const phrase of members) cells.set(phrase, { table, row, column: columnOf(spans, phrase) });
  }
  return cells;
}
