import type { Box } from './box.ts';
import { CLUTTER, type EdgeMap, INK, wordsOf } from './edges.ts';

/** Edge pixels that touch: a glyph, a few glyphs, an icon or a scrap of wallpaper. */
export interface Component extends Box {
  pixels: number;
}

const INK_IN_WORD = INK * 0x01010101;

/** Labels runs of ink row by row, joining those that touch, corners included. Flags the pixels of clutter in the map. */
export function findComponents(map: EdgeMap, isClutter: (component: Component) => boolean): Component[] {
  const { data, stride, height } = map;
  const words = wordsOf(map);
  const parents: number[] = [];
  const boxes: Component[] = [];
const runs: number[] = [];
  const rootOf = (label: number): number => {
    let root = label;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };

  // Each run takes three places: start, end and label.
  let above = new Int32Array(stride * 2);
  let current = new Int32Array(stride * 2);
  let aboveLength = 0;
  for (let y = 0; y < height; y++) {
    const row = y * stride;
    let length = 0;
    let first = 0;
    for (let x = 0; x < stride; x++) {
      if ((x & 3) === 0 && (words[(row + x) >> 2] & INK_IN_WORD) === 0) {
        x += 3;
        continue;
      }
      if (!(data[row + x] & INK)) continue;
      const start = x;
      while (x < stride && data[row + x] & INK) x++;

      while (first < aboveLength && above[first + 1] < start) first += 3;
      let label = -1;
      for (let at = first; at < aboveLength && above[at] <= x; at += 3) {
        const other = rootOf(above[at + 2]);
        if (label < 0) label = other;
        else if (other !== label) {
          parents[other] = label;
          const from = boxes[other];
          include(boxes[label], from.left, from.top, from.right, from.bottom, from.pixels);
        }
      }
      if (label < 0) {
        label = parents.push(parents.length) - 1;
        boxes.push({ left: start, top: y, right: x, bottom: y + 1, pixels: x - start });
      } else include(boxes[label], start, y, x, y + 1, x - start);
      runs.push(row + start, row + x, label);
      current[length++] = start;
      current[length++] = x;
      current[length++] = label;
    }
    [above, current] = [current, above];
    aboveLength = length;
  }
  const clutter = boxes.map((box, label) => parents[label] === label && isClutter(box));
  for (let at = clutter.includes(true) ? 0 : runs.length; at < runs.length; at += 3) {
    if (clutter[rootOf(runs[at + 2])]) for (let pixel = runs[at]; pixel < runs[at + 1]; pixel++) data[pixel] |= CLUTTER;
  }
  return boxes.filter((_, label) => parents[label] === label);
}

function include(into: Component, left: number, top: number, right: number, bottom: number, pixels: number): void {
  if (left < into.left) into.left = left;
  if (top < into.top) into.top = top;
  if (right > into.right) into.right = right;
  if (bottom > into.bottom) into.bottom = bottom;
  into.pixels += pixels;
}
