import type { Box } from './box.ts';
import { CLUTTER, type EdgeMap, INK, wordsOf } from './edges.ts';

/** Edge pixels that touch: a glyph, a few glyphs, an icon or a scrap of wallpaper. */
export interface Component extends Box {
  pixels: number;
}

const INK_IN_WORD = INK * 0x01010101;

/** Stretches of ink along rows, by their places in the map, and which of them touch. */
class Strips {
  starts = new Int32Array(0);
  ends = new Int32Array(0);
  parents = new Int32Array(0);
  count = 0;

  reserve(more: number): void {
    if (this.count + more <= this.starts.length) return;
    const grown = (values: Int32Array): Int32Array<ArrayBuffer> => {
      const larger = new Int32Array(2 * (this.count + more));
      larger.set(values);
      return larger;
    };
    this.starts = grown(this.starts);
    this.ends = grown(this.ends);
    this.parents = grown(this.parents);
  }

  addRow(flags: Uint8Array, words: Int32Array, start: number, end: number): void {
    const { starts, ends, parents } = this;
    let { count } = this;
    for (let at = start; at < end; at++) {
      if ((at & 3) === 0 && (words[at >> 2] & INK_IN_WORD) === 0) at += 3;
      else if (flags[at] & INK) {
        starts[count] = at;
        while (at < end && flags[at] & INK) at++;
        ends[count] = at;
        parents[count] = count++;
      }
    }
    this.count = count;
  }

  /** Joins the strips from `first` on with those of the row above that they touch, corners included. */
  joinRows(firstAbove: number, first: number, stride: number): void {
    const { starts, ends, parents } = this;
    for (let strip = first, above = firstAbove; strip < this.count; strip++) {
      while (above < first && ends[above] + stride < starts[strip]) above++;
      for (let other = above; other < first && starts[other] + stride <= ends[strip]; other++) {
        const a = this.rootOf(other);
        const b = this.rootOf(strip);
        parents[Math.max(a, b)] = Math.min(a, b);
      }
    }
  }

  /** The first strip of its component. */
  rootOf(strip: number): number {
    const { parents } = this;
    let root = strip;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  }
}

const strips = new Strips();

/** Returns each strip's component by its index. */
function gather(components: Component[], stride: number): Int32Array {
  const { starts, ends, count } = strips;
  const owners = new Int32Array(count);
  for (let strip = 0; strip < count; strip++) {
    const root = strips.rootOf(strip);
    const y = (starts[strip] / stride) | 0;
    const left = starts[strip] - y * stride;
    const right = ends[strip] - y * stride;
    owners[strip] = root === strip ? components.push({ left, top: y, right, bottom: y, pixels: 0 }) - 1 : owners[root];
    const component = components[owners[strip]];
    component.left = Math.min(component.left, left);
    component.right = Math.max(component.right, right);
    component.bottom = y + 1;
    component.pixels += right - left;
  }
  return owners;
}

function flagClutter(flags: Uint8Array, owners: Int32Array, clutter: readonly boolean[]): void {
  const { starts, ends } = strips;
  for (let strip = 0; strip < owners.length; strip++) {
    if (clutter[owners[strip]]) for (let at = starts[strip]; at < ends[strip]; at++) flags[at] |= CLUTTER;
  }
}

/** Also flags the pixels of clutter in the map. */
export function findComponents(map: EdgeMap, isClutter: (component: Component) => boolean): Component[] {
  const { data, stride, height } = map;
  const words = wordsOf(map);
  strips.count = 0;
  for (let y = 0, firstAbove = 0; y < height; y++) {
    const first = strips.count;
    strips.reserve(stride);
    strips.addRow(data, words, y * stride, (y + 1) * stride);
    strips.joinRows(firstAbove, first, stride);
    firstAbove = first;
  }
  const components: Component[] = [];
  const owners = gather(components, stride);
  flagClutter(data, owners, components.map(isClutter));
  return components;
}
