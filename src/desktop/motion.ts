import type { Point, Rect } from '../base/geometry.ts';

/** The side of the squares in which motion is noted. Their neighbours count too, as a moving shape gets there next. */
const CELL = 32;
const AROUND = [-CELL, 0, CELL];
/** Motion that has not been seen for this long may have ended, and its place may show something else. */
const FRESH_MS = 1000;

const cellOf = (x: number, y: number): string => `${Math.floor(x / CELL)} ${Math.floor(y / CELL)}`;

/** The places where the screen changes of its own accord, as it does in a video or a spinner. */
export class Motion {
  readonly #cells = new Set<string>();
  /** On the clock of `performance.now`. */
  seenAt = performance.now();

  /** No part may be larger than a cell. */
  add(parts: readonly Rect[]): this {
    for (const { x, y } of parts)
      for (const dx of AROUND) for (const dy of AROUND) this.#cells.add(cellOf(x + dx, y + dy));
    this.seenAt = performance.now();
    return this;
  }

  get isFresh(): boolean {
    return performance.now() - this.seenAt < FRESH_MS;
  }

  /** Whether a change at the point is this motion, which then counts as still going on. */
  explains(point: Point): boolean {
    if (!this.isFresh || !this.includes(point)) return false;
    this.seenAt = performance.now();
    return true;
  }

  includes({ x, y }: Point): boolean {
    return this.#cells.has(cellOf(x, y));
  }
}
