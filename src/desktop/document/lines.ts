// Puts pieces of text that OCR has read into lines.
import { centerOf, type Rect, right, sharedRows } from '../../base/geometry.ts';
import { tableRow } from './markdown.ts';

export interface Piece {
  readonly text: string;
  readonly box: Rect;
}

export interface Line {
  /** From left to right. */
  readonly pieces: readonly Piece[];
  /** The height of its middle. */
  readonly y: number;
  readonly height: number;
}

/** Pieces that are further apart than this many times their height are in different columns. */
const MIN_COLUMN_GAP = 1;

export function linesOf(pieces: readonly Piece[]): Line[] {
  const groups: Piece[][] = [];
  for (const piece of pieces.toSorted((a, b) => centerOf(a.box).y - centerOf(b.box).y)) {
    const group = groups.at(-1);
    const first = group?.[0].box;
    if (group && first && sharedRows(first, piece.box) > Math.min(first.height, piece.box.height) / 2)
      group.push(piece);
    else groups.push([piece]);
  }
  return groups.map((group) => ({
    pieces: group.toSorted((a, b) => a.box.x - b.box.x),
    y: group.reduce((sum, { box }) => sum + centerOf(box).y, 0) / group.length,
    height: Math.max(...group.map(({ box }) => box.height)),
  }));
}

/** A line with several columns becomes the row of a table. */
export function lineText({ pieces, height }: Line): string {
  const columns: string[] = [];
  for (const [index, { text, box }] of pieces.entries()) {
    const isNewColumn = index === 0 || box.x - right(pieces[index - 1].box) > MIN_COLUMN_GAP * height;
    if (isNewColumn) columns.push(text);
    else columns[columns.length - 1] += ` ${text}`;
  }
  return columns.length > 1 ? tableRow(columns) : columns[0];
}
