// Marks where brightness changes, and sets straight lines (borders, grids, underlines) apart from what may be text.
import type { Gray } from '../gray.ts';
import { type DottedLine, removeFocusRings } from './focus-rings.ts';

/** Differs from the pixel on its left. */
export const SIDE_EDGE = 1;
/** Differs from the pixel above. */
const TOP_EDGE = 2;
export const VERTICAL_RULE = 4;
export const HORIZONTAL_RULE = 8;
/** Part of a component that is too large to be text. */
export const CLUTTER = 16;
export const INK = SIDE_EDGE | TOP_EDGE;

/** Removing a glyph's own bar does no harm, since its side edges keep its outline. */
const MIN_HORIZONTAL_RULE = 32;
/** Longer than the stem of the largest text. */
const MIN_VERTICAL_RULE = 96;
const MIN_BOX_SIDE = 10;
const MIN_DOTTED_LINE = 16;
/** No letter that stands against a border of this height covers three quarters of it. */
const MIN_TWO_SIDED_RULE = 40;
const MAX_CORNER_RADIUS = 9;
const MAX_RULE_THICKNESS = 4;

/** Edge pixels in a straight line: in column `line`, or along a row by their places in the map. */
interface Stretch {
  readonly line: number;
  readonly start: number;
  end: number;
}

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
  readonly runs: Stretch[] = [];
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
    if (this.#next[x] - this.#top[x] >= MIN_BOX_SIDE)
      this.runs.push({ line: x, start: this.#top[x], end: this.#next[x] });
  }
}

function markRow(
  gray: Gray,
  words: Int32Array,
  flags: Uint8Array,
  y: number,
  threshold: number,
  columns: Columns,
  rows: Stretch[],
  dotted: DottedLine[],
): void {
  const { data, stride } = gray;
  const start = y * stride;
  const up = y > 0 ? stride : 0;
  let previous = data[start];
  let runStart = 0;
  let runEnd = 0;
  let runSign = 0;
  let dotsStart = 0;
  let dotsEnd = 0;
  for (let word = start; word < start + stride; word += 4) {
    const four = words[word >> 2];
    if (four === words[(word - up) >> 2] && four === Math.imul(previous, 0x01010101)) continue;
    for (let at = word; at < word + 4; at++) {
      const value = data[at];
      const across = value - previous;
      const down = value - data[at - up];
      previous = value;
      if (across >= threshold || across <= -threshold) {
        flags[at] = SIDE_EDGE;
        columns.add(at - start, y, across > 0 ? 1 : -1);
        // Dots are one or two pixels wide, so they repeat after three or four.
        if (at - dotsEnd > 2 || (at - dotsStart >= 4 && value !== data[at - 4] && value !== data[at - 3])) {
          if (dotsEnd - dotsStart >= MIN_DOTTED_LINE)
            dotted.push({ y, left: dotsStart - start, right: dotsEnd - start });
          dotsStart = at;
        }
        dotsEnd = at;
      }
      if (down < threshold && down > -threshold) continue;
      flags[at] |= TOP_EDGE;
      const sign = down > 0 ? 1 : -1;
      if (at !== runEnd || sign !== runSign) {
        if (runEnd - runStart >= MIN_HORIZONTAL_RULE) rows.push({ line: y, start: runStart, end: runEnd });
        runStart = at;
        runSign = sign;
      }
      runEnd = at + 1;
    }
  }
  if (runEnd - runStart >= MIN_HORIZONTAL_RULE) rows.push({ line: y, start: runStart, end: runEnd });
  if (dotsEnd - dotsStart >= MIN_DOTTED_LINE) dotted.push({ y, left: dotsStart - start, right: dotsEnd - start });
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

/** Whether a horizontal rule crosses a column between two rows. */
function isCrossed({ data, stride }: EdgeMap, x: number, top: number, bottom: number): boolean {
  for (let y = top; y <= bottom; y++)
    if ((data[y * stride + x - 3] | data[y * stride + x + 3]) & HORIZONTAL_RULE) return true;
  return false;
}

/** The lines of a grid break off at each crossing. */
function joinAtCrossings(map: EdgeMap, pieces: readonly Stretch[]): Stretch[] {
  const joined: Stretch[] = [];
  const lastInColumn = new Map<number, Stretch>();
  for (const piece of pieces) {
    const last = lastInColumn.get(piece.line);
    if (last && piece.start - last.end <= MAX_RULE_THICKNESS && isCrossed(map, piece.line, last.end, piece.start))
      last.end = piece.end;
    else {
      joined.push(piece);
      lastInColumn.set(piece.line, piece);
    }
  }
  return joined;
}

/** Converts a rule's far side too, which a letter that touches it breaks into pieces. */
function convertFarSide(
  flags: Uint8Array,
  start: number,
  step: number,
  count: number,
  across: number,
  from: number,
  to: number,
): void {
  for (let offset = -2; offset <= 2; offset++) {
    const first = start + offset * across;
    if (
      offset === 0 ||
      first < 0 ||
      first + step * (count - 1) >= flags.length ||
      flags[first] & to & flags[first + step * (count - 1)]
    )
      continue;
    let gaps = 0;
    for (let at = first, left = count; left > 0 && gaps < count >> 2; at += step, left--)
      if (!(flags[at] & (from | to))) gaps++;
    if (gaps < count >> 2) convert(flags, first, step, count, from, to);
  }
}

/** The row, at or beyond `y`, of a horizontal rule that curves into a column from the side `inwards`. */
function roundCornerRow(
  { data, stride, width, height }: EdgeMap,
  x: number,
  y: number,
  step: number,
  inwards: number,
): number | undefined {
  const inner = x + inwards * (MAX_CORNER_RADIUS + 3);
  if (Math.min(x - 3, inner) < 0 || Math.max(x + 3, inner) >= width) return undefined;
  for (let row = y; Math.abs(row - y) <= MAX_CORNER_RADIUS && row >= 0 && row < height; row += step) {
    if (data[row * stride + x - 2 * inwards] & HORIZONTAL_RULE) return undefined;
    if (!(data[row * stride + inner] & HORIZONTAL_RULE)) continue;
    let reach = 0;
    while (!(data[row * stride + x + inwards * reach] & HORIZONTAL_RULE)) reach++;
    // The last letter of a label also has rules beside it, but those end in a straight side of their own.
    const underEnd = (row - 4 * step) * stride + x + inwards * reach;
    const hasOwnSide =
      reach > 3 && (data[underEnd - 1] | data[underEnd] | data[underEnd + 1]) & (SIDE_EDGE | VERTICAL_RULE);
    return hasOwnSide || Math.abs(row - y) > reach + 3 ? undefined : row;
  }
  return undefined;
}

/** The sides and round corners of a field or a button would otherwise join the text next to them. */
function convertRoundSides(map: EdgeMap, sides: readonly Stretch[]): void {
  const { data: flags, stride } = map;
  for (const { line, start, end } of sides) {
    for (const inwards of [1, -1]) {
      const top = roundCornerRow(map, line, start, -1, inwards);
      const bottom = top === undefined ? undefined : roundCornerRow(map, line, end, 1, inwards);
      if (top === undefined || bottom === undefined) continue;
      convert(flags, start * stride + line, stride, end - start, SIDE_EDGE, VERTICAL_RULE);
      const radius = Math.min(MAX_CORNER_RADIUS, Math.max(start - top, bottom - end) + 3);
      for (let depth = 0; depth <= radius; depth++) {
        // A triangle covers the curve, and leaves the text inside it alone.
        const count = radius - depth + 2;
        for (const row of [top + depth - 1, bottom - depth + 1])
          if (row >= 0 && row < map.height) convert(flags, row * stride + line - inwards, inwards, count + 1, INK, 0);
      }
    }
  }
}

/** The map is valid until the next call. */
export function findEdges(gray: Gray, threshold: number): EdgeMap {
  const map = blankMap(gray);
  const { data: flags, stride } = map;
  const words = wordsOf(gray);
  const columns = new Columns(stride);
  const rows: Stretch[] = [];
  const dotted: DottedLine[] = [];
  for (let y = 0; y < gray.height; y++) markRow(gray, words, flags, y, threshold, columns, rows, dotted);
  for (let x = 0; x < stride; x++) columns.close(x);

  for (const { start, end } of rows) convert(flags, start, 1, end - start, TOP_EDGE, HORIZONTAL_RULE);
  for (const { start, end } of rows)
    if (end - start > 2 * MIN_HORIZONTAL_RULE)
      convertFarSide(flags, start, 1, end - start, stride, TOP_EDGE, HORIZONTAL_RULE);

  const rules = joinAtCrossings(map, columns.runs).filter(({ line, start, end }) => {
    const length = end - start;
    // A cell or a selection is wider than it is tall; an E or a D is not.
    return (
      length >= MIN_VERTICAL_RULE ||
      (meetsRule(map, line, start, length * 1.2) && meetsRule(map, line, end, length * 1.2))
    );
  });
  for (const { line, start, end } of rules)
    convert(flags, start * stride + line, stride, end - start, SIDE_EDGE, VERTICAL_RULE);
  for (const { line, start, end } of rules) {
    if (end - start >= MIN_TWO_SIDED_RULE)
      convertFarSide(flags, start * stride + line, stride, end - start, 1, SIDE_EDGE, VERTICAL_RULE);
  }
  convertRoundSides(map, columns.runs);
  removeFocusRings(gray, flags, dotted);
  return map;
}
