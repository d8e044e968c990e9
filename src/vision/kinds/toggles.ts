// Recognises the box or ring to the left of a text.
import { centerOf, fromEdges, type Rect } from '../../base/geometry.ts';
import { type Gray, grayAt } from '../gray.ts';
import type { Phrase } from '../phrases.ts';

export interface Toggle {
  readonly kind: 'checkbox' | 'radio';
  readonly isChecked: boolean;
  readonly box: Rect;
}

const FAINTEST_OUTLINE = 9;

type IsMarked = (x: number, y: number) => boolean;

/** The nearest drawing to the left of the text, if it is about as tall as the text and square. */
function squareBeside({ box, size }: Phrase, isMarked: IsMarked): Rect | undefined {
  const middle = Math.round(centerOf(box).y);
  const reach = Math.ceil(size * 0.3);
  const anyIn = (left: number, top: number, right: number, bottom: number): boolean => {
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) if (isMarked(x, y)) return true;
    return false;
  };
  let right = box.x - 3;
  while (!anyIn(right, middle - reach, right, middle + reach)) if (box.x - right-- > 2.2 * size) return undefined;

  // Grown until a clear row or column lies on every side.
  const limit = 2.2 * size;
  let [left, top, bottom] = [right - Math.floor(size * 0.55), middle - 1, middle + 1];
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
  return isLevel &&
    square.width >= Math.max(9, 0.6 * size) &&
    Math.abs(square.width - square.height) <= 1 + square.width / 12
    ? square
    : undefined;
}

/** The share of the square inside the drawing's outline, or 0 unless that outline is closed and symmetric. */
function hullShare({ x, y, width, height }: Rect, isMarked: IsMarked): number {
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
  const slack = 1 + width / 20;
  for (const side of sides) {
    const middle = side.slice(Math.floor(side.length * 0.35), Math.ceil(side.length * 0.65));
    const unevenness =
      side.reduce((sum, depth, index) => sum + Math.abs(depth - side[side.length - 1 - index]), 0) / side.length;
    if (middle.some((depth) => depth > slack) || unevenness > slack * 0.6) return 0;
  }
  return 1 - [...sides[0], ...sides[1]].reduce((sum, depth) => sum + depth, 0) / (width * height);
}

export function toggleBeside(gray: Gray, phrase: Phrase): Toggle | undefined {
  const background = grayAt(gray, phrase.box.x - 2, phrase.box.y);
  const isMarked: IsMarked = (x, y) => Math.abs(grayAt(gray, x, y) - background) >= FAINTEST_OUTLINE;
  const box = squareBeside(phrase, isMarked);
  const share = box ? hullShare(box, isMarked) : 0;
  if (!box || share < 0.72) return undefined;

  /** The tone at a place given in fractions of the square. */
  const at = (across: number, down: number): number =>
    grayAt(gray, Math.floor(box.x + across * box.width), Math.floor(box.y + down * box.height));
  const spread = (tones: readonly number[]): number => Math.max(...tones) - Math.min(...tones);
  const steps = [0.3, 0.37, 0.44, 0.5, 0.56, 0.63, 0.7];
  const inside = steps.flatMap((across) => steps.map((down) => at(across, down)));
  const isMarkedInside = spread(inside) > 30;
  const isFilled = Math.abs(at(0.5, 0.5) - background) > 50;

  if (share > 0.89) {
    // A tick or a dash leaves the upper left and the lower right alike; most icons do not. A plain fill is a swatch.
    const isPlainAround =
      spread([at(0.3, 0.27), at(0.42, 0.27), at(0.74, 0.72)]) <= Math.max(30, 0.45 * spread(inside));
    const isEmptyWell = !isMarkedInside && (!isFilled || at(0.5, 0.5) > 240);
    return isEmptyWell || (isMarkedInside && isPlainAround)
      ? { kind: 'checkbox', isChecked: isMarkedInside, box }
      : undefined;
  }
  const ring = (radius: number): number[] =>
    Array.from({ length: 8 }, (_, step) =>
      at(0.5 + radius * Math.cos((step * Math.PI) / 4), 0.5 + radius * Math.sin((step * Math.PI) / 4)),
    );
  const across = [0, 0.08, 0.16, 0.24, 0.3, 0.36].map((radius) => at(0.5 + radius, 0.5));
  // An empty ring's own outline may lie at the last of these places.
  const isDotted = spread(isFilled ? across : across.slice(0, -2)) > 30;
  const isEven = (radius: number): boolean => spread(ring(radius)) <= Math.max(25, 0.5 * spread(across));
  const isRound = isEven(0.08) && [0.2, 0.26, 0.32].some(isEven);
  if (!isRound || (isFilled && !isDotted && at(0.5, 0.5) <= 240)) return undefined;
  return { kind: 'radio', isChecked: isDotted, box };
}
