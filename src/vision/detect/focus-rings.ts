// A dotted ring marks the control that has the focus. It lies so close to the text that it would be read with it.
import { type Gray, grayAt } from '../gray.ts';

/** A stretch of a row in which two tones alternate. */
export interface DottedLine {
  readonly y: number;
  readonly left: number;
  readonly right: number;
}

const MIN_HEIGHT = 9;
const MAX_HEIGHT = 90;

/** Takes each ring's edges out of the map. */
export function removeFocusRings(gray: Gray, flags: Uint8Array, lines: readonly DottedLine[]): void {
  for (const [index, upper] of lines.entries()) {
    let lower: DottedLine | undefined;
    for (let at = index + 1; !lower && at < lines.length && lines[at].y - upper.y <= MAX_HEIGHT; at++) {
      const line = lines[at];
      if (line.y > upper.y + 1 && Math.abs(line.left - upper.left) <= 4 && Math.abs(line.right - upper.right) <= 4)
        lower = line;
    }
    if (!lower || lower.y - upper.y < MIN_HEIGHT) continue;
    const { y: top } = upper;
    const { y: bottom } = lower;
    const background = grayAt(gray, upper.left + 3, top - 2);
    // An edge also marks the pixel after it, which is kept if a letter is there.
    const clear = (x: number, y: number): void => {
      if (x < 0 || x + 1 >= gray.width || y + 1 >= gray.height) return;
      flags[y * gray.stride + x] = 0;
      if (grayAt(gray, x + 1, y) === background) flags[y * gray.stride + x + 1] = 0;
      if (grayAt(gray, x, y + 1) === background) flags[(y + 1) * gray.stride + x] = 0;
    };
    const isDottedColumn = (x: number): boolean => {
      let changes = 0;
      for (let y = top + 1; y <= bottom; y++) if (grayAt(gray, x, y) !== grayAt(gray, x, y - 1)) changes++;
      return changes >= 0.42 * (bottom - top);
    };
    for (let x = upper.left - 4; x <= upper.right + 4; x++) for (const y of [top, bottom]) clear(x, y);
    for (const [from, step] of [
      [upper.left - 4, 1],
      [upper.right + 4, -1],
    ]) {
      let x = from;
      while (Math.abs(x - from) < 8 && !isDottedColumn(x)) x += step;
      if (!isDottedColumn(x)) continue;
      const isDouble =
        grayAt(gray, x, top + 3) === grayAt(gray, x + step, top + 3) &&
        grayAt(gray, x, top + 5) === grayAt(gray, x + step, top + 5);
      for (let y = top; y <= bottom; y++) for (const column of isDouble ? [x, x + step] : [x]) clear(column, y);
    }
  }
}
