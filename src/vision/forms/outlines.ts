// Finds the rectangles drawn on a screen: fields, buttons, cells and panels. Their corners may be round.
import { bottom, fromEdges, type Rect, right, union } from '../../base/geometry.ts';
import { wordsOf } from '../detect/edges.ts';
import { type Band, FAINT_STEP, type Gray, stepsAcross } from '../gray.ts';

const MIN_WIDTH = 20;
const MIN_HEIGHT = 12;
const MAX_HEIGHT = 900;
/** The lines of one border, bevel or focus ring lie within this many pixels of each other. */
const MAX_BORDER = 6;

/** A stretch of a row that is lighter throughout, or darker throughout, than the row above. */
interface Rule {
  readonly left: number;
  readonly right: number;
}

function rulesInRow({ data, stride, width }: Gray, words: Int32Array, y: number): Rule[] {
  const rules: Rule[] = [];
  const row = y * stride;
  let start = 0;
  let sign = 0;
  for (let x = 0; x <= width; x++) {
    const at = row + x;
    if (sign === 0 && (x & 3) === 0 && x < width && words[at >> 2] === words[(at - stride) >> 2]) {
      x += 3;
      continue;
    }
    const step = x < width ? data[at] - data[at - stride] : 0;
    const next = step >= FAINT_STEP ? 1 : step <= -FAINT_STEP ? -1 : 0;
    if (next === sign) continue;
    if (sign !== 0 && x - start >= MIN_WIDTH) rules.push({ left: start, right: x });
    start = x;
    sign = next;
  }
  return rules;
}

/** The first column from `start` to `end` that has an edge down all the middle rows. */
function wallBetween(gray: Gray, start: number, end: number, top: number, bottomEdge: number): number | undefined {
  const corner = Math.min(12, Math.floor(0.36 * (bottomEdge - top)));
  const step = Math.sign(end - start);
  for (let x = start; x !== end; x += step) {
    let gaps = 0;
    for (let y = top + corner; y < bottomEdge - corner && gaps <= 1; y++) if (!stepsAcross(gray, x, y)) gaps++;
    if (gaps <= 1) return x;
  }
  return undefined;
}

function closeOutline(gray: Gray, upper: Rule, top: number, lower: Rule, end: number): Rect | undefined {
  const radius = Math.min(24, ((end - top) >> 1) + 1);
  const left = Math.max(upper.left, lower.left);
  const nearest = (from: number, outwards: number): number | undefined =>
    wallBetween(gray, from, from + outwards * radius, top, end) ??
    wallBetween(gray, from, from - outwards * 4, top, end);
  const leftWall = nearest(left, -1);
  const rightWall =
    leftWall && (nearest(Math.max(upper.right, lower.right), 1) ?? nearest(Math.min(upper.right, lower.right), 1));
  if (!leftWall || !rightWall) return undefined;
  // The side goes on round both corners. Otherwise an edge belongs to the next field, across a narrow gap.
  for (let y = top; y < end; y++) {
    let x = leftWall - 2;
    while (x <= left + MAX_BORDER && !stepsAcross(gray, x, y)) x++;
    if (x > left + MAX_BORDER) return undefined;
  }
  return fromEdges(leftWall, top, rightWall, end);
}

/** Joins the outer and inner edges of one border, and a field's well with the outline that has its arrows too. */
function joinNested(outlines: readonly Rect[]): Rect[] {
  const joined: Rect[] = [];
  for (const outline of outlines) {
    const slack = Math.min(MAX_BORDER + 2, Math.max(4, outline.height / 6));
    let at = joined.length - 1;
    for (; at >= 0 && outline.y - joined[at].y <= slack; at--) {
      const other = joined[at];
      const isSame =
        Math.abs(other.x - outline.x) <= slack + 1 &&
        Math.abs(bottom(other) - bottom(outline)) <= slack &&
        Math.abs(right(other) - right(outline)) <= Math.min(2.4 * other.height, 0.6 * other.width, 160);
      if (isSame) break;
    }
    if (at >= 0 && outline.y - joined[at].y <= slack) joined[at] = union([joined[at], outline]);
    else joined.push(outline);
  }
  return joined;
}

/** Keeps the horizontal edges of an image, so that a change costs only its own rows. */
export class OutlineFinder {
  readonly #gray: Gray;
  readonly #rows: Rule[][];

  constructor(gray: Gray) {
    this.#gray = gray;
    this.#rows = Array.from({ length: gray.height }, () => []);
  }

  /** All the outlines, from the top down, now that these rows have changed. */
  find(changed: readonly Band[]): Rect[] {
    const gray = this.#gray;
    const words = wordsOf(gray);
    for (const band of changed) {
      for (let y = Math.max(1, band.top); y < Math.min(gray.height, band.bottom + 1); y++)
        this.#rows[y] = rulesInRow(gray, words, y);
    }
    return joinNested(this.#rows.flatMap((rules, y) => rules.flatMap((rule) => this.#outlineUnder(rule, y) ?? [])));
  }

  #outlineUnder(upper: Rule, top: number): Rect | undefined {
    const width = upper.right - upper.left;
    let last = Math.min(this.#rows.length - 1, top + Math.min(MAX_HEIGHT, 2 * width));
    for (let y = top + MIN_HEIGHT; y <= last; y++) {
      for (const lower of this.#rows[y]) {
        if (lower.left >= upper.right) break;
        const shared = Math.min(upper.right, lower.right) - Math.max(upper.left, lower.left);
        if (shared < 0.4 * width) continue;
        // An arrow button may break either edge off early.
        const isAligned =
          Math.abs(lower.left - upper.left) <= MAX_BORDER &&
          Math.abs(lower.right - upper.right) <= Math.min(2.4 * (y - top), 100);
        const outline = isAligned ? closeOutline(this.#gray, upper, top, lower, y) : undefined;
        if (outline) return outline;
        // Nothing goes on past a line that crosses all of it.
        if (shared >= width - 2) last = Math.min(last, y + MAX_BORDER);
      }
    }
    return undefined;
  }
}
