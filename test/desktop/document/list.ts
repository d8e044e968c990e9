// A list that scrolls as a real one does, with what OCR would read of it.

const TOP = 60;
const piece = (text, x, y) => ({ text, box: { x, y, width: 8 * text.length, height: 12 } });

/** `rowAt` gives the cells of a row. Sizes are in pixels. */
export function scrollingList({ rowAt, count, rowHeight = 20, height = 280, notch = 60, start = 0 }) {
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
    async turn(notches) {
      const before = list.position;
      list.turns++;
      list.position = Math.max(0, Math.min(end, before + notches * notch));
      return list.position !== before;
    },
    turnBack: async (notches) => void (await list.turn(notches)),
  };
  return list;
}
