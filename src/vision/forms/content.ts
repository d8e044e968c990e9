// Lifts the text out of a one-line field, without its caret, its selection or its focus ring.
import { bottom, fromEdges, moved, type Point, type Rect, right, union } from '../../base/geometry.ts';
import { blobsIn } from '../blobs.ts';
import { boxOf } from '../detect/box.ts';
import type { Run } from '../detect/runs.ts';
import { fingerprintOf } from '../detect/tones.ts';
import { type Gray, grayAt, strideFor, usualTone } from '../gray.ts';

const MIN_CONTRAST = 28;
const SAME_TONE = 6;
/** In the cleaned picture, where 255 is full ink. */
const INK = 70;

/** A field's text alone, as light ink on black. */
export interface Content {
  readonly picture: Gray;
  /** Where the picture lies in the page. */
  readonly origin: Point;
  /** The stretches of ink that stand apart, in the picture, from the left. */
  readonly pieces: readonly Rect[];
  readonly hasCaret: boolean;
  /** As a placeholder or a disabled value is. */
  readonly isFaint: boolean;
}

/** The longest stretch of one tone in a row, other than the background. */
function longestFill(gray: Gray, well: Rect, y: number, background: number): Rect {
  let best = { x: well.x, y, width: 0, height: 1 };
  const row = y * gray.stride;
  const end = right(well);
  for (let start = well.x, x = start + 1; x <= end; x++) {
    const tone = gray.data[row + start];
    if (x < end && Math.abs(gray.data[row + x] - tone) <= 2) continue;
    if (x - start > best.width && Math.abs(tone - background) > 2 * SAME_TONE)
      best = { ...best, x: start, width: x - start };
    start = x;
  }
  return best;
}

/** A filled rectangle that is taller than a capital letter. */
function highlightIn(gray: Gray, well: Rect, backgroundAt: (y: number) => number, size: number): Rect | undefined {
  for (let top = well.y; top <= bottom(well) - 0.9 * size; top++) {
    const fill = longestFill(gray, well, top, backgroundAt(top));
    if (fill.width < 0.35 * size) continue;
    const tone = grayAt(gray, fill.x, top);
    const share = (y: number): number => {
      let count = 0;
      for (let x = fill.x; x < right(fill); x++) if (Math.abs(grayAt(gray, x, y) - tone) <= SAME_TONE) count++;
      return count / fill.width;
    };
    let end = Math.min(bottom(well), top + Math.ceil(2.2 * size));
    while (end > top && share(end - 1) < 0.6) end--;
    const box = { ...fill, height: end - top };
    if (box.height >= 0.95 * size && share(top + 1) > 0.8 && Math.abs(usualTone(gray, box) - tone) <= SAME_TONE)
      return box;
  }
  return undefined;
}

/** Writes the ink of a part of the well into the picture, and returns its contrast as a share of what is possible. */
function liftInk(
  gray: Gray,
  parts: readonly Rect[],
  backgroundAt: (y: number) => number,
  picture: Gray,
  origin: Point,
): number {
  const { data, stride } = gray;
  let darkest = 0;
  let lightest = 0;
  let balance = 0;
  for (const part of parts) {
    for (let y = part.y; y < bottom(part); y++) {
      const background = backgroundAt(y);
      for (let at = y * stride + part.x, end = at + part.width; at < end; at++) {
        const difference = data[at] - background;
        if (difference === 0) continue;
        darkest = Math.min(darkest, difference);
        lightest = Math.max(lightest, difference);
        balance += difference * Math.abs(difference);
      }
    }
  }
  const contrast = balance < 0 ? darkest : lightest;
  if (Math.abs(contrast) < MIN_CONTRAST) return 0;
  for (const part of parts) {
    for (let y = part.y; y < bottom(part); y++) {
      const background = backgroundAt(y);
      const offset = (y - origin.y) * picture.stride - origin.x - y * stride;
      for (let at = y * stride + part.x, end = at + part.width; at < end; at++)
        if (data[at] !== background)
          picture.data[at + offset] = Math.max(0, (255 * (data[at] - background)) / contrast);
    }
  }
  const background = backgroundAt(parts[0].y);
  return Math.abs(contrast) / (contrast < 0 ? background : 255 - background);
}

/** The first and last inked rows of each column, and whether the ink between them is unbroken. */
function columnsOf({ data, stride, width, height }: Gray): { top: number; end: number; isSolid: boolean }[] {
  return Array.from({ length: width }, (_, x) => {
    let top = height;
    let end = 0;
    let count = 0;
    for (let y = 0; y < height; y++) {
      if (data[y * stride + x] < INK) continue;
      top = Math.min(top, y);
      end = y + 1;
      count++;
    }
    return { top, end, isSolid: count === end - top };
  });
}

/** Motif's caret has a short bar across each end, and is taller than any letter I. This leaves it a plain bar. */
function eraseSerifs(picture: Gray, size: number): void {
  const { data, stride } = picture;
  const columns = columnsOf(picture);
  const reach = Math.max(2, Math.round(size / 6));
  for (const [x, { top, end, isSolid }] of columns.entries()) {
    if (!isSolid || end - top < size) continue;
    const sides = Array.from({ length: reach }, (_, at) => [x - 1 - at, x + 1 + at]).flat();
    const spans = (side: number): boolean => columns[side]?.top === top && columns[side].end === end;
    if (!sides.every(spans) || spans(x - reach - 2) || spans(x + reach + 2)) continue;
    for (const side of sides) for (const y of [top, end - 1]) data[y * stride + side] = 0;
  }
}

/** A caret is a plain bar that is taller than a capital, starts above the letters and reaches as low as their tails. */
function eraseCaret(picture: Gray, size: number): boolean {
  const { data, stride, width, height } = picture;
  const columns = columnsOf(picture);
  const tallest = columns.reduce((a, b) => (b.isSolid && b.end - b.top > a.end - a.top ? b : a), {
    top: 0,
    end: 0,
    isSolid: true,
  });
  const first = columns.indexOf(tallest);
  if (first < 0 || tallest.end - tallest.top < 0.9 * size) return false;
  let last = first;
  while (last + 1 < width && columns[last + 1].top === tallest.top && columns[last + 1].end === tallest.end) last++;
  const others = columns.filter((_, x) => x < first || x > last);
  const isAlone = others.every(({ end }) => end === 0);
  const standsOut =
    isAlone || (others.every(({ top }) => top > tallest.top) && others.every(({ end }) => end <= tallest.end + 1));
  // The hook of a J, or the serifs of an I.
  const hasFoot =
    [first - 1, last + 1].some((x) => columns[x]?.end === tallest.end) && tallest.end - tallest.top < 1.1 * size;
  // An l may be the tallest letter of its word, but ends on the baseline with most of the others.
  const inked = others.filter(({ end }) => end > 0);
  const isOnBaseline = inked.filter(({ end }) => end === tallest.end).length > 0.4 * inked.length;
  if (!standsOut || hasFoot || isOnBaseline || last - first > 1 + size / 8) return false;
  for (let row = 0; row < height * stride; row += stride) {
    const covered = Math.min(first > 0 ? data[row + first - 1] : 0, last + 1 < width ? data[row + last + 1] : 0);
    data.fill(covered, row + first, row + last + 1);
  }
  return true;
}

/** A focus ring is a closed line, solid or dotted, far wider than any letter. */
function eraseRing({ data, stride, width, height }: Gray, size: number): void {
  const spanOf = (y: number): { left: number; end: number } | undefined => {
    let left = -1;
    let end = 0;
    for (let x = 0; x < width; x++) {
      if (data[y * stride + x] < INK / 2) continue;
      if (left >= 0 && x - end > 2) return undefined;
      if (left < 0) left = x;
      end = x + 1;
    }
    return left >= 0 && end - left > 2 * size ? { left, end } : undefined;
  };
  const inked = Array.from({ length: height }, (_, y) => y).filter((y) =>
    data.subarray(y * stride, y * stride + width).some((value) => value >= INK / 2),
  );
  const top = inked[0];
  const last = inked[inked.length - 1];
  const span = last - top >= size && spanOf(last) ? spanOf(top) : undefined;
  if (!span) return;
  const thickness = size > 22 ? 2 : 1;
  for (let y = top; y <= last; y++) {
    const row = data.subarray(y * stride, y * stride + width);
    if (y < top + thickness || y > last - thickness) row.fill(0);
    else row.fill(0, 0, span.left + thickness).fill(0, span.end - thickness);
  }
}

/** The frame's round corners, and what is left of its lines, reach into the well at its corners. */
function eraseBorder(picture: Gray, size: number): void {
  const { data, stride, width, height } = picture;
  const reach = Math.min(width, Math.ceil(0.6 * size));
  for (const left of [0, width - reach]) {
    for (const { box, rows } of blobsIn(picture, { x: left, y: 0, width: reach, height }, 0, INK / 2)) {
      const isInCorner = (box.x === 0 || right(box) === width) && (box.y === 0 || bottom(box) === height);
      if (!isInCorner) continue;
      for (const [at, row] of rows.entries())
        data.fill(0, (box.y + at) * stride + row.left, (box.y + at) * stride + row.right);
    }
  }
}

function piecesOf(picture: Gray, size: number): Rect[] {
  const pieces: Rect[] = [];
  for (const [x, { top, end }] of columnsOf(picture).entries()) {
    if (end === 0) continue;
    const column = fromEdges(x, top, x + 1, end);
    const last = pieces.at(-1);
    if (last && x - right(last) < 0.4 * size) pieces[pieces.length - 1] = union([last, column]);
    else pieces.push(column);
  }
  // A speck at the very top or bottom is a scrap of the border.
  return pieces.filter((piece) => bottom(piece) > 0.2 * picture.height && piece.y < 0.88 * picture.height);
}

/** `size` is that of the text around the field. */
export function contentOf(gray: Gray, well: Rect, size: number): Content {
  const stride = strideFor(well.width);
  const picture = { width: well.width, height: well.height, stride, data: new Uint8Array(stride * well.height) };
  const usual = usualTone(gray, well);
  // A gradient's tone is taken from the end of each row, unless text reaches that far.
  const ends = Array.from({ length: well.height }, (_, row) =>
    grayAt(gray, right(well) - 1 - (well.height >> 2), well.y + row),
  );
  const isSmooth = ends.every((tone, row) => row === 0 || Math.abs(tone - ends[row - 1]) <= 2 * SAME_TONE);
  const backgroundAt = (y: number): number => (isSmooth ? ends[y - well.y] : usual);

  const highlight = highlightIn(gray, well, backgroundAt, size);
  const plain = highlight
    ? [
        fromEdges(well.x, well.y, highlight.x - 1, bottom(well)),
        fromEdges(right(highlight) + 1, well.y, right(well), bottom(well)),
      ]
    : [well];
  const contrast = liftInk(gray, plain, backgroundAt, picture, well);
  if (highlight) {
    const tone = usualTone(gray, highlight);
    liftInk(gray, [highlight], () => tone, picture, well);
  }
  eraseBorder(picture, size);
  eraseRing(picture, size);
  eraseSerifs(picture, size);
  const hasCaret = eraseCaret(picture, size);
  return {
    picture,
    origin: well,
    pieces: piecesOf(picture, size),
    hasCaret,
    isFaint: !highlight && contrast > 0 && contrast < 0.6,
  };
}

/** How many dots or stars hide a password, or 0 if the text is anything else. */
export function countMasks({ picture }: Content, text: Rect, size: number): number {
  for (const level of [INK, 150, 220]) {
    const marks = blobsIn(picture, text, 0, level).sort((a, b) => a.box.x - b.box.x);
    const { box, pixels } = marks[0] ?? { box: text, pixels: 0 };
    const isSame = marks.every(
      (mark) =>
        Math.abs(mark.box.y - box.y) <= 1 &&
        Math.abs(mark.box.width - box.width) <= 1 &&
        Math.abs(mark.box.height - box.height) <= 1 &&
        Math.abs(mark.pixels - pixels) <= 2 + 0.2 * pixels,
    );
    const isRound = box.height >= 2 && Math.abs(box.width - box.height) <= 1 + box.height / 4;
    const isDisc =
      pixels >= 0.68 * box.width * box.height &&
      grayAt(picture, box.x + (box.width >> 1), box.y + (box.height >> 1)) >= level;
    const isStar = text.height <= 0.6 * size && bottom(text) <= picture.height / 2 + 0.22 * size;
    // Full stops are as round, but lie on the baseline.
    const isRaised = box.y <= picture.height / 2 + 0.1 * size;
    if (marks.length > 0 && isSame && isRound && isRaised && (isDisc || isStar)) return marks.length;
  }
  return 0;
}

/** The text as a run in the content's picture. */
export function runOf({ picture }: Content, text: Rect): Run {
  const box = fromEdges(
    text.x,
    text.y,
    Math.min(picture.width, right(text) + 1),
    Math.min(picture.height, bottom(text) + 1),
  );
  const weights = Array.from({ length: text.height }, (_, row) => {
    const start = (text.y + row) * picture.stride;
    return picture.data.subarray(start + text.x, start + right(text)).reduce((sum, value) => sum + value, 0);
  });
  const dense = 0.35 * Math.max(...weights);
  const baseline = weights.findLastIndex((weight) => weight >= dense) + 1;
  const tones = { background: 0, ink: 255, flatness: 1 };
  return {
    box,
    ascent: baseline < 0.62 * text.height ? text.height : baseline,
    background: tones.background,
    ink: tones.ink,
    fingerprint: fingerprintOf(picture, boxOf(box.x, box.y, right(box), bottom(box)), tones),
    shape: 'text',
    isAmidClutter: false,
  };
}

export const placeOf = ({ origin }: Content, box: Rect): Rect => moved(box, origin.x, origin.y);
