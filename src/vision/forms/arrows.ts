// Recognises the arrows at the end of a drop-down or a spin box.
import { bottom, centerOf, fromEdges, type Rect, right, sharedColumns, union } from '../../base/geometry.ts';
import { type Blob, blobsIn } from '../blobs.ts';
import { type Gray, usualTone } from '../gray.ts';

export interface Arrows {
  readonly type: 'select' | 'spin';
  readonly box: Rect;
}

/** A faint arrow needs the first, and one that touches a bevel needs a later one. */
const CONTRASTS = [-30, 30, -90, 90, -150, 165, -14];

type Sign = 'down' | 'up' | 'plus' | 'bar';

/** A triangle or a chevron narrows evenly to a point in its middle. */
function narrows(rows: Blob['rows'], box: Rect): boolean {
  const widths = rows.map((row) => row.right - row.left);
  const widest = widths.indexOf(box.width);
  const middle = box.x + box.width / 2;
  const slack = 1 + box.width / 12;
  return (
    widest <= 0.4 * rows.length &&
    widths[widths.length - 1] <= Math.max(2, 0.4 * box.width) &&
    new Set(widths).size >= (box.width > 6 ? 3 : 2) &&
    rows.every(
      (row, at) =>
        Math.abs((row.left + row.right) / 2 - middle) <= slack && (at <= widest || widths[at] <= widths[at - 1]),
    )
  );
}

function signOf({ box, rows, pixels }: Blob): Sign | undefined {
  const { width, height } = box;
  if (
    width >= 3 &&
    height >= 2 &&
    width >= (pixels > 0.5 * width * height ? 1 : 1.25) * height &&
    width <= 3 * height
  ) {
    if (narrows(rows, box)) return 'down';
    if (narrows(rows.toReversed(), box)) return 'up';
  }
  if (width >= 7 && width >= 2.4 * height) return 'bar';
  const isCross =
    width >= 7 &&
    Math.abs(width - height) <= 1 &&
    pixels < 0.5 * width * height &&
    [rows[0], rows[height - 1]].every((row) => row.left > box.x + width / 4 && row.right < right(box) - width / 4) &&
    rows[height >> 1].right - rows[height >> 1].left === width;
  return isCross ? 'plus' : undefined;
}

/** The v of "Remove" has the shape of an arrow, but a letter of its own height follows it closely. */
const isInWord = ({ box }: Blob, blobs: readonly Blob[]): boolean =>
  blobs.some(
    ({ box: next }) =>
      next.x >= right(box) &&
      next.x - right(box) <= 0.5 * box.height &&
      next.width >= 0.5 * box.width &&
      Math.abs(next.y - box.y) <= 1 &&
      Math.abs(bottom(next) - bottom(box)) <= 1,
  );

/** Looks in the last stretch of a frame, from `left` to `end`. */
export function arrowsIn(gray: Gray, frame: Rect, left: number, end: number): Arrows | undefined {
  const zone = fromEdges(left, frame.y + 1, end, bottom(frame) - 1);
  const tone = usualTone(
    gray,
    fromEdges(Math.max(left, end - Math.ceil(0.7 * frame.height)), zone.y, end, bottom(zone)),
  );
  const middle = centerOf(frame).y;
  const signs = CONTRASTS.flatMap((contrast) => {
    const blobs = blobsIn(gray, zone, tone, contrast).filter(
      ({ box }) => box.x > left && box.width < 0.85 * frame.height && box.height < 0.7 * frame.height,
    );
    return blobs.filter((blob) => !isInWord(blob, blobs)).map((blob) => ({ sign: signOf(blob), box: blob.box }));
  });
  const all = (wanted: Sign): Rect[] => signs.filter(({ sign }) => sign === wanted).map(({ box }) => box);
  const isLevel = (box: Rect): boolean => Math.abs(centerOf(box).y - middle) <= 0.22 * frame.height;
  const isLast = (box: Rect): boolean => end - right(box) <= 0.75 * frame.height;

  for (const down of all('down').filter(isLast)) {
    const up = all('up').find((box) => bottom(box) <= down.y && sharedColumns(box, down) >= 0.6 * down.width);
    if (up) return { type: 'spin', box: union([up, down]) };
  }
  // Tk puts the arrow at the bottom of its button.
  const down = all('down').find(
    (box) => box.width >= 5 && isLast(box) && centerOf(box).y > middle - 0.22 * frame.height,
  );
  if (down) return { type: 'select', box: down };
  const bars = all('bar').filter(isLevel);
  for (const plus of all('plus').filter((box) => isLast(box) && isLevel(box))) {
    const minus = bars.find((box) => Math.abs(box.width - plus.width) <= 2 && right(box) < plus.x - plus.width / 2);
    if (minus) return { type: 'spin', box: union([minus, plus]) };
  }
  // The option menus of Tk and Motif have a raised bar: light above and dark below.
  const raised = bars.filter((box) => isLast(box) && box.height >= 3 && box.width > 0.25 * frame.height);
  const isRaised = raised.some((a) =>
    raised.some((b) => a !== b && bottom(b) >= bottom(a) && b.y > a.y && sharedColumns(a, b) > 0.7 * a.width),
  );
  return isRaised ? { type: 'select', box: union(raised) } : undefined;
}
