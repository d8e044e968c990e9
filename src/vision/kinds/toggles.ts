// Recognises the box, ring or diamond to the left of a text.
import { centerOf, fromEdges, type Rect } from '../../base/geometry.ts';
import { type Gray, grayAt, median } from '../gray.ts';

export interface Toggle {
  readonly kind: 'checkbox' | 'radio';
  readonly isChecked: boolean;
  /** Shows a dash: neither set nor clear. */
  readonly isMixed?: true;
  readonly box: Rect;
}

const MIN_OUTLINE_CONTRAST = 9;
const MIN_SIDE = 9;

type IsMarked = (x: number, y: number) => boolean;

const spread = (tones: readonly number[]): number => Math.max(...tones) - Math.min(...tones);

const markedAgainst =
  (gray: Gray, background: number): IsMarked =>
  (x, y) =>
    Math.abs(grayAt(gray, x, y) - background) >= MIN_OUTLINE_CONTRAST;

/** The nearest drawing to the left of a column, if it is square and level with the text. */
function squareBefore(start: number, middle: number, size: number, isMarked: IsMarked): Rect | undefined {
  const reach = Math.ceil(size * 0.3);
  const anyIn = (left: number, top: number, right: number, bottom: number): boolean => {
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) if (isMarked(x, y)) return true;
    return false;
  };
  const isInked = (x: number): boolean => anyIn(x, middle - reach, x, middle + reach);
  // What lies beyond a highlighted row is no line: it goes on to the left as well, and has depth.
  const passesBy = (x: number, y: number): boolean => {
    for (let dx = 0; dx <= 0.7 * size; dx++) if (!isMarked(x - dx, y)) return false;
    return true;
  };
  const startsLine = (x: number, y: number, step: number): boolean =>
    [3, 6, 9].every((dx) => anyIn(x + dx, y, x + dx + 1, y)) && !(passesBy(x, y) && passesBy(x, y + 3 * step));
  const isLineEnd = (x: number, step: number): boolean =>
    isMarked(x + 3, middle + step * Math.floor(size / 2)) ||
    [0, 1, 2, 3, 4, 5, 6, 7, 8].some((more) => startsLine(x, middle + step * (reach + 2 + more), step));
  // The side of a focus ring is a thin line whose ends turn towards the text.
  const isRingSide = (x: number): boolean =>
    (!isInked(x - 1) || !isInked(x - 2)) && isLineEnd(x, -1) && isLineEnd(x, 1);
  let right = start;
  while (!isInked(right) || isRingSide(right)) if (start - right-- > 2.2 * size) return undefined;

  // Grown until a clear row or column lies on every side.
  const limit = 2.2 * size;
  let left = right - MIN_SIDE + 2;
  let top = middle - 1;
  let bottom = middle + 1;
  for (let grew = true; grew; ) {
    const before = right - left + bottom - top;
    if (anyIn(left, top - 1, right, top - 1)) top--;
    if (anyIn(left, bottom + 1, right, bottom + 1)) bottom++;
    if (anyIn(left - 1, top, left - 1, bottom)) left--;
    if (right - left > limit || bottom - top > limit) return undefined;
    grew = right - left + bottom - top > before;
  }
  const square = fromEdges(left, top, right + 1, bottom + 1);
  const isLevel = Math.abs(centerOf(square).y - middle) <= 0.5 * size;
  const isSquare = Math.abs(square.width - square.height) <= 1 + square.width / 10;
  return isLevel && isSquare && square.width >= MIN_SIDE - 1 ? square : undefined;
}

/** The share of the square inside the drawing's outline, or 0 unless that outline is closed and symmetric. */
function hullShare({ x, y, width, height }: Rect, isMarked: IsMarked, slack: number): number {
  const inset = (fromX: number, fromY: number, dx: number, dy: number): number => {
    let depth = 0;
    while (depth < width / 2 && !isMarked(fromX + dx * depth, fromY + dy * depth)) depth++;
    return depth;
  };
  const sides = [
    Array.from({ length: height }, (_, row) => inset(x, y + row, 1, 0)),
    Array.from({ length: height }, (_, row) => inset(x + width - 1, y + row, -1, 0)),
    Array.from({ length: width }, (_, column) => inset(x + column, y, 0, 1)),
    Array.from({ length: width }, (_, column) => inset(x + column, y + height - 1, 0, -1)),
  ];
  for (const side of sides) {
    const middle = side.slice(Math.floor(side.length * 0.35), Math.ceil(side.length * 0.65));
    const unevenness =
      side.reduce((sum, depth, index) => sum + Math.abs(depth - side[side.length - 1 - index]), 0) / side.length;
    if (middle.some((depth) => depth > slack) || unevenness > slack * 0.6) return 0;
  }
  return 1 - [...sides[0], ...sides[1]].reduce((sum, depth) => sum + depth, 0) / (width * height);
}

/** Classic toolkits light a control from above, so its border is lighter than the background on one side only. */
export function isBevelled(gray: Gray, { x, y, width, height }: Rect, background: number): boolean {
  const edge = (row: number, step: number): number[] =>
    [0, 1].map((depth) => grayAt(gray, x + (width >> 1), row + step * depth) - background);
  const upper = edge(y, 1);
  const lower = edge(y + height - 1, -1);
  const isLit = (dark: number[], light: number[]): boolean =>
    Math.min(...dark) < -20 && Math.max(...light) > 6 && light[0] - dark[0] > 15;
  return isLit(upper, lower) || isLit(lower, upper) || (upper[0] < -20 && lower[0] - upper[0] > 25);
}

/** Older toolkits dim an icon by leaving out every other pixel, which makes any round one look like a ring. */
function isStippled(gray: Gray, { x, y, width, height }: Rect): boolean {
  const row = y + Math.floor(0.3 * height);
  const stepAt = (at: number): number => grayAt(gray, x + at, row) - grayAt(gray, x + at - 1, row);
  let turns = 0;
  for (let at = 1; at < width; at++) if (stepAt(at) * stepAt(at + 1) < -(40 ** 2)) turns++;
  return turns > Math.max(7, width / 2);
}

function toggleIn(gray: Gray, box: Rect, background: number, size: number): Toggle | undefined {
  const hasBevel = isBevelled(gray, box, background);
  // The classic toolkits do not enlarge their boxes with the font.
  if (box.width < (hasBevel ? 0.3 * size : Math.max(MIN_SIDE, 0.48 * size))) return undefined;
  const share = hullShare(box, markedAgainst(gray, background), (hasBevel ? 2 : 1) + box.width / 20);
  if (share < (hasBevel ? 0.45 : 0.72)) return undefined;

  /** The tone at a place given in fractions of the square. */
  const at = (across: number, down: number): number =>
    grayAt(gray, Math.floor(box.x + across * box.width), Math.floor(box.y + down * box.height));
  const center = at(0.5, 0.5);
  // Motif presses a box in, and fills it only a little darker.
  const isPressedIn =
    hasBevel && at(0.5, 0) < center - 20 && center < background - 15 && at(0.5, 0.99) > background + 15;
  const isFilled = isPressedIn || (Math.abs(center - background) > 50 && center <= 240);

  // A bold tick has an even middle row too, but reaches the rows above or below it.
  const acrosses = [0.22, 0.28, 0.34, 0.4, 0.46, 0.52, 0.58, 0.64, 0.7, 0.76];
  const isDash =
    spread([0.33, 0.5, 0.66].map((across) => at(across, 0.5))) <= 25 &&
    [0.26, 0.34, 0.7].every((down) => acrosses.every((across) => Math.abs(at(across, down) - center) > 50));
  if (isDash) return { kind: share > 0.89 ? 'checkbox' : 'radio', isChecked: false, isMixed: true, box };

  if (share > 0.89) {
    const steps = [0.3, 0.37, 0.44, 0.5, 0.56, 0.63, 0.7];
    const rows = steps.map((down) => steps.map((across) => at(across, down)));
    const inside = spread(rows.flat());
    // A gradient changes little along a row or from one row to the next.
    const isMarkedInside = rows.some(
      (row, index) => spread(row) > 30 || (index > 0 && Math.abs(row[3] - rows[index - 1][3]) > 30),
    );
    // A tick or a dash leaves the upper left and the lower right alike; most icons do not.
    const isPlainAround = spread([at(0.3, 0.27), at(0.42, 0.27), at(0.74, 0.72)]) <= Math.max(30, 0.45 * inside);
    const isCross =
      Math.abs(at(0.5, 0.25) - at(0.25, 0.5)) < 30 &&
      Math.abs(at(0.3, 0.3) - center) < 60 &&
      Math.abs(at(0.5, 0.25) - center) > 80;
    if (isMarkedInside)
      return isPlainAround || isCross || hasBevel ? { kind: 'checkbox', isChecked: true, box } : undefined;
    // Without a bevel, a plain fill is a swatch.
    return !isFilled || hasBevel ? { kind: 'checkbox', isChecked: isFilled, box } : undefined;
  }
  if (isStippled(gray, box)) return undefined;
  const ring = (radius: number): number[] =>
    Array.from({ length: 8 }, (_, step) =>
      at(0.5 + radius * Math.cos((step * Math.PI) / 4), 0.5 + radius * Math.sin((step * Math.PI) / 4)),
    );
  if (share < 0.72) return spread(ring(0.08)) <= 25 ? { kind: 'radio', isChecked: isFilled, box } : undefined;
  // An empty ring's own outline may lie at the last of these places.
  const radii = isFilled ? [0, 0.08, 0.16, 0.24, 0.3, 0.36] : [0, 0.08, 0.16, 0.24, ...(box.width >= 14 ? [0.3] : [])];
  const contrast = spread(radii.map((radius) => median(ring(radius))));
  const isDotted = contrast > 35;
  const isEven = (radius: number): boolean => spread(ring(radius)) <= Math.max(isDotted ? 25 : 45, 0.5 * contrast);
  const isRound = isEven(0.08) && (hasBevel || [0.2, 0.26, 0.32].some(isEven));
  return isRound && (isDotted || !isFilled || hasBevel)
    ? { kind: 'radio', isChecked: isDotted || isFilled, box }
    : undefined;
}

export function toggleBeside(
  gray: Gray,
  { box, size, background }: { box: Rect; size: number; background: number },
): Toggle | undefined {
  const square = squareBefore(box.x - 2, Math.round(centerOf(box).y), size, markedAgainst(gray, background));
  return square && toggleIn(gray, square, background, size);
}

/** A toggle that stands so close to its text that the two were taken for one run. No letter passes for one. */
export function toggleAtStart(gray: Gray, run: Rect, background: number, ink: number): Toggle | undefined {
  const isMarked = markedAgainst(gray, background);
  const isClear = (x: number): boolean => {
    for (let y = run.y; y < run.y + run.height; y++) if (isMarked(x, y)) return false;
    return true;
  };
  let end = run.x + 4;
  while (end < run.x + 1.5 * run.height && !isClear(end)) end++;
  if (end - run.x < MIN_SIDE - 2 || !isClear(end) || !isClear(end + 1) || run.x + run.width - end < run.height)
    return undefined;
  const square = squareBefore(end, Math.round(centerOf(run).y), run.height, isMarked);
  const toggle = square && toggleIn(gray, square, background, run.height);
  if (!toggle) return undefined;
  const { x, y, width, height } = toggle.box;
  let unlikeInk = 0;
  let marked = 0;
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) {
      if (!isMarked(column, row)) continue;
      marked++;
      if ((grayAt(gray, column, row) - background) * (ink - background) < 0) unlikeInk++;
    }
  }
  const isApart = isClear(end + 2) && isClear(end + Math.floor(0.25 * run.height));
  const isBox = toggle.kind === 'checkbox' && (marked > 0.9 * width * height || !toggle.isChecked);
  return unlikeInk > 0.1 * marked || (isApart && isBox) ? toggle : undefined;
}
