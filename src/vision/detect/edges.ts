// Marks where brightness changes, and sets straight lines (borders, grids, underlines) apart from what may be text.
import type { Gray } from '../gray.ts';

/** Differs from the pixel on its left. */
export const SIDE_EDGE = 1;
/** Differs from the pixel above. */
export const TOP_EDGE = 2;
export const VERTICAL_RULE = 4;
export const HORIZONTAL_RULE = 8;
export const INK = SIDE_EDGE | TOP_EDGE;

/** Removing a glyph's own bar does no harm, since its side edges keep its outline. */
const SHORTEST_HORIZONTAL_RULE = 32;
/** Longer than the stem of the largest text. */
const SHORTEST_VERTICAL_RULE = 96;
const SHORTEST_BOX_SIDE = 10;

/** Flags for each pixel, laid out as the image is. */
export type EdgeMap = Gray;

let scratch = new Uint8Array(0);

function blankMap({ width, height, stride }: Gray): EdgeMap {
  if (scratch.length < stride * height) scratch = new Uint8Array(stride * height);
  return { width, height, stride, data: scratch.subarray(0, stride * height).fill(0) };
}

export const wordsOf = ({ data }: Gray): Int32Array => new Int32Array(data.buffer, data.byteOffset, data.length >> 2);

function convert(flags: Uint8Array, start: number, step: number, count: number, from: number, to: number): void {
  for (let at = start, left = count; left > 0; at += step, left--) flags[at] = (flags[at] & ~from) | to;
}

/** Follows runs of side edges down each column, and keeps those long enough to be a line. */
class Columns {
  readonly runs: number[] = [];
  readonly #top: Int32Array;
  readonly #next: Int32Array;
  readonly #sign: Int8Array;

  constructor(width: number) {
    this.#top = new Int32Array(width);
    this.#next = new Int32Array(width);
    this.#sign = new Int8Array(width);
  }

  add(x: number, y: number, sign: number): void {
    if (this.#next[x] !== y || this.#sign[x] !== sign) {
      this.close(x);
      this.#top[x] = y;
      this.#sign[x] = sign;
    }
    this.#next[x] = y + 1;
  }

  close(x: number): void {
    if (this.#next[x] - this.#top[x] >= SHORTEST_BOX_SIDE) this.runs.push(x, this.#top[x], this.#next[x]);
  }
}

function markRow(
  gray: Gray,
  words: Int32Array,
  flags: Uint8Array,
  y: number,
  threshold: number,
  columns: Columns,
): void {
  const { data, stride } = gray;
  const start = y * stride;
  const up = y > 0 ? stride : 0;
  let previous = data[start];
  let runStart = 0;
  let runEnd = 0;
  let runSign = 0;
  for (let word = start; word < start + stride; word += 4) {
    const four = words[word >> 2];
    if (four === words[(word - up) >> 2] && four === Math.imul(previous, 0x01010101)) continue;
    for (let at = word; at < word + 4; at++) {
      const value = data[at];
      const across = value - previous;
      const down = value - data[at - up];
      previous = value;
      if (across >= threshold || -across >= threshold) {
        flags[at] = SIDE_EDGE;
        columns.add(at - start, y, across > 0 ? 1 : -1);
      }
      if (down < threshold && -down < threshold) continue;
      flags[at] |= TOP_EDGE;
      const sign = down > 0 ? 1 : -1;
      if (at !== runEnd || sign !== runSign) {
        if (runEnd - runStart >= SHORTEST_HORIZONTAL_RULE)
          convert(flags, runStart, 1, runEnd - runStart, TOP_EDGE, HORIZONTAL_RULE);
        runStart = at;
        runSign = sign;
      }
      runEnd = at + 1;
    }
  }
  if (runEnd - runStart >= SHORTEST_HORIZONTAL_RULE)
    convert(flags, runStart, 1, runEnd - runStart, TOP_EDGE, HORIZONTAL_RULE);
}

/** Whether a horizontal rule of at least this length ends or passes close to a point. */
function meetsRule({ data, stride, width, height }: EdgeMap, x: number, y: number, length: number): boolean {
  for (let row = Math.max(0, y - 2); row <= Math.min(height - 1, y + 2); row++) {
    for (const step of [-1, 1]) {
      let found = 0;
      for (let at = x + 3 * step; at >= 0 && at < width && data[row * stride + at] & HORIZONTAL_RULE; at += step) {
        if (++found + 3 >= length) return true;
      }
    }
  }
  return false;
}

/** The map is valid until the next call. */
export function findEdges(gray: Gray, threshold: number): EdgeMap {
  const map = blankMap(gray);
  const words = wordsOf(gray);
  const columns = new Columns(gray.stride);
  for (let y = 0; y < gray.height; y++) markRow(gray, words, map.data, y, threshold, columns);
  for (let x = 0; x < gray.stride; x++) columns.close(x);

  const { runs } = columns;
  for (let at = 0; at < runs.length; at += 3) {
    const [x, top, bottom] = [runs[at], runs[at + 1], runs[at + 2]];
    const length = bottom - top;
    // A cell or a selection is wider than it is tall; an E or a D is not.
    const isBoxSide = (): boolean => meetsRule(map, x, top, length * 1.2) && meetsRule(map, x, bottom, length * 1.2);
    if (length >= SHORTEST_VERTICAL_RULE || isBoxSide())
      convert(map.data, top * map.stride + x, map.stride, length, SIDE_EDGE, VERTICAL_RULE);
  }
  return map;
}
