import { fromEdges, type Rect } from '../../base/geometry.ts';

/** A rectangle by its edges, which suits code that grows and cuts it. `right` and `bottom` lie just outside. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const boxOf = (left: number, top: number, right: number, bottom: number): Box => ({ left, top, right, bottom });
export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const aspectOf = (box: Box): number => widthOf(box) / heightOf(box);
export const rectOf = (box: Box): Rect => fromEdges(box.left, box.top, box.right, box.bottom);

export function around(boxes: readonly Box[]): Box {
  // Infinity as a start would turn the edges of every box into floating-point numbers.
  const whole = boxOf(boxes[0].left, boxes[0].top, boxes[0].right, boxes[0].bottom);
  for (const box of boxes) {
    whole.left = Math.min(whole.left, box.left);
    whole.top = Math.min(whole.top, box.top);
    whole.right = Math.max(whole.right, box.right);
    whole.bottom = Math.max(whole.bottom, box.bottom);
  }
  return whole;
}

/** The share of `box` that `other` covers. */
export function coveredShare(box: Box, other: Box): number {
  const width = Math.min(box.right, other.right) - Math.max(box.left, other.left);
  const height = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
  return width > 0 && height > 0 ? (width * height) / (widthOf(box) * heightOf(box)) : 0;
}

const CELL = 32;

/** Finds the boxes near a place without looking at all of them. */
export class BoxGrid<Item extends Box> {
  readonly #cells = new Map<number, Item[]>();

  constructor(items: readonly Item[] = []) {
    for (const item of items) this.add(item);
  }

  get isEmpty(): boolean {
    return this.#cells.size === 0;
  }

  add(item: Item): void {
    this.#eachCell(item, (key) => {
      const cell = this.#cells.get(key);
      if (cell) cell.push(item);
      else this.#cells.set(key, [item]);
      return false;
    });
  }

  /** Tests the items in the cells that `area` touches, some of them more than once. */
  some(area: Box, test: (item: Item) => boolean): boolean {
    return this.#eachCell(area, (key) => this.#cells.get(key)?.some(test) ?? false);
  }

  #eachCell({ left, top, right, bottom }: Box, visit: (key: number) => boolean): boolean {
    for (let row = Math.floor(top / CELL); row * CELL < bottom; row++) {
      for (let column = Math.floor(left / CELL); column * CELL < right; column++)
        if (visit(row * 4096 + column)) return true;
    }
    return false;
  }
}
