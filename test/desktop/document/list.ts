// A list that scrolls as a real one does, with what OCR would read of it.

import type { Piece } from '../../../src/desktop/document/lines.ts';

/** Sizes are in pixels. */
interface ListShape {
  rowAt(row: number): string[];
  readonly count: number;
  readonly rowHeight?: number;
  readonly height?: number;
  readonly notch?: number;
  readonly start?: number;
}

const TOP = 60;
const piece = (text: string, x: number, y: number): Piece => ({
  text,
  box: { x, y, width: 8 * text.length, height: 12 },
});

export function scrollingList({ rowAt, count, rowHeight = 20, height = 280, notch = 60, start = 0 }: ListShape) {
  const end = Math.max(0, count * rowHeight - height);
  const list = {
    position: Math.min(start, end),
    turns: 0,
    async look() {
      const pieces = [piece('Ledger', 200, 10), piece('Inbox', 10, 100), piece('Ready', 200, TOP + height + 20)];
      for (let row = Math.floor(list.position / rowHeight); row < count; row++) {
        const y = TOP + row * rowHeight + 4 - list.position;
        if (y >= TOP + height - 4) break;
        if (y + 12 <= TOP + 4) continue;
        const isCut = y < TOP || y + 12 > TOP + height;
        pieces.push(...rowAt(row).map((cell, column) => piece(isCut ? '~~' : cell, 200 + 150 * column, y)));
      }
      return pieces;
    },
    async turn(notches: number) {
      const before = list.position;
      list.turns++;
      list.position = Math.max(0, Math.min(end, before + notches * notch));
      return list.position !== before;
    },
    turnBack: async (notches: number): Promise<void> => void (await list.turn(notches)),
  };
  return list;
}
