// Finds what may be text or an icon. Tesseract's own layout analysis is made for paper, and fails on screens.
import { moved, type Rect } from '../../base/geometry.ts';
import { type Band, type Gray, strideFor } from '../gray.ts';
import { around, aspectOf, type Box, BoxGrid, coveredShare, heightOf, rectOf, widthOf } from './box.ts';
import { type Component, findComponents } from './components.ts';
import { type EdgeMap, findEdges } from './edges.ts';
import { fullExtent } from './extent.ts';
import { groupRuns, isOutline, isSquarish, SHORTEST_GLYPH, splitStacked, TALLEST_GLYPH } from './grouping.ts';
import { baselineOf, rowProfile } from './profile.ts';
import { fingerprintOf, type Tones, tonesOf } from './tones.ts';

export interface Run {
  readonly box: Rect;
  /** Rows from the top of the box to the baseline. */
  readonly ascent: number;
  readonly background: number;
  readonly ink: number;
  readonly fingerprint: number;
  /** A square that is larger than the text around it is rarely a letter, and is read only on demand. */
  readonly shape: 'text' | 'square' | 'picture';
  /** On a photograph or a pattern, where much only looks like text. */
  readonly isAmidClutter: boolean;
}

/** A run depends on no pixel that is further than this from its middle row. */
export const RUN_REACH = 96;

/** Low enough for disabled text. */
const FAINT_EDGE = 12;
const FAINTEST_TEXT = 24;
/** Captions on wallpaper are nearly white or nearly black, so flattening all other tones clears their background. */
const CAPTION_TONES = [
  { low: 185, high: 255 },
  { low: 0, high: 70 },
];
const CAPTION_EDGE = 20;

interface Found extends Box, Tones {
  readonly ascent: number;
  readonly strokes: number;
  readonly isOutline: boolean;
}

/** How many strokes the densest row crosses in a stretch as long as the box is high. Text has two or more. */
function strokeDensity({ data, stride }: Gray, map: EdgeMap, box: Box, { background, ink }: Tones): number {
  const profile = rowProfile(map, box);
  const row = (box.top + profile.indexOf(Math.max(...profile))) * stride;
  const swing = Math.abs(ink - background) / 5;
  let [strokes, extreme, isRising] = [0, 0, true];
  for (let x = box.left; x <= box.right; x++) {
    const strength = x === box.right ? 0 : Math.max(0, (data[row + x] - background) * Math.sign(ink - background));
    if (isRising ? strength > extreme : strength < extreme) extreme = strength;
    else if (Math.abs(strength - extreme) > swing) {
      if (isRising) strokes++;
      [isRising, extreme] = [!isRising, strength];
    }
  }
  return strokes / Math.max(1, aspectOf(box));
}

function findIn(gray: Gray, threshold: number): { found: Found[]; clutter: Component[] } {
  const map = findEdges(gray, threshold);
  const components = findComponents(map).filter((component) => heightOf(component) >= SHORTEST_GLYPH);
  const clutter = components.filter(
    (component) => heightOf(component) > TALLEST_GLYPH && widthOf(component) > TALLEST_GLYPH / 2,
  );
  const sized = components.filter((component) => heightOf(component) <= TALLEST_GLYPH);
  const grid = new BoxGrid(sized);
  const outlines = new Set(sized.filter((component) => isOutline(component, grid)));
  const glyphs = sized
    .filter((component) => !outlines.has(component))
    .flatMap((component) => splitStacked(map, component));
  const runs = groupRuns(map, glyphs).filter(
    (run) => heightOf(run) >= SHORTEST_GLYPH && heightOf(run) <= TALLEST_GLYPH,
  );

  const runGrid = new BoxGrid(runs);
  const describe = (box: Box, outline: boolean): Found => {
    const tones = tonesOf(gray, box);
    const { left, top, right, bottom } = box;
    return {
      left,
      top,
      right,
      bottom,
      ...tones,
      ascent: baselineOf(map, box) - top,
      strokes: strokeDensity(gray, map, box, tones),
      isOutline: outline,
    };
  };
  const found = runs.map((run) => {
    const isTaken = (x: number): boolean => {
      const column = { ...run, left: x, right: x + 1 };
      return runGrid.some(
        column,
        (other) => other !== run && heightOf(other) > 0.45 * heightOf(run) && coveredShare(column, other) > 0.4,
      );
    };
    return describe(fullExtent(map, run, isTaken), false);
  });
  return { found: [...found, ...[...outlines].filter(isSquarish).map((outline) => describe(outline, true))], clutter };
}

const contrastOf = ({ ink, background }: Tones): number => Math.abs(ink - background);

function looksLikeText(found: Found): boolean {
  if (found.isOutline || contrastOf(found) < FAINTEST_TEXT || heightOf(found) < 6) return false;
  const aspect = aspectOf(found);
  return aspect < 1.4 ? aspect > 0.3 : found.strokes >= 1.3;
}

function flattened(gray: Gray, area: Box, low: number, high: number): Gray {
  const [width, height, stride] = [widthOf(area), heightOf(area), strideFor(widthOf(area))];
  const data = new Uint8Array(stride * height);
  const table = Uint8Array.from({ length: 256 }, (_, value) => Math.min(high, Math.max(low, value)));
  for (let y = 0; y < height; y++) {
    const from = (area.top + y) * gray.stride + area.left;
    for (let x = 0; x < width; x++) data[y * stride + x] = table[gray.data[from + x]];
    data.fill(data[y * stride + width - 1], y * stride + width, (y + 1) * stride);
  }
  return { width, height, stride, data };
}

function findCaptions(gray: Gray, area: Box): Found[] {
  return CAPTION_TONES.flatMap(({ low, high }) =>
    findIn(flattened(gray, area, low, high), CAPTION_EDGE)
      .found.filter(
        (found) => looksLikeText(found) && aspectOf(found) > 1.4 && found.strokes >= 1.8 && found.calm > 0.85,
      )
      .filter((found) =>
        low > 0 ? found.ink > 225 && found.background < 200 : found.ink < 30 && found.background > 55,
      )
      .map((found) => ({
        ...found,
        left: found.left + area.left,
        right: found.right + area.left,
        top: found.top + area.top,
        bottom: found.bottom + area.top,
      })),
  );
}

/** Drops the dots of large text and the parts of an icon, which came out as runs of their own. */
function withoutParts(all: readonly Found[]): Found[] {
  const kept = new BoxGrid<Found>();
  return all
    .toSorted((a, b) => widthOf(b) * heightOf(b) - widthOf(a) * heightOf(a))
    .filter((found) => {
      const isPart = kept.some(found, (whole) => {
        if (coveredShare(found, whole) < 0.7) return false;
        if (whole.isOutline || isSquarish(whole))
          return !looksLikeText(found) || (aspectOf(found) < 1.4 && !whole.isOutline);
        return looksLikeText(whole) && (aspectOf(found) < 2.2 || heightOf(found) > 0.6 * heightOf(whole));
      });
      if (!isPart) kept.add(found);
      return !isPart;
    });
}

export function isInBand({ box }: Run, { top, bottom }: Band): boolean {
  const middle = box.y + (box.height >> 1);
  return middle >= top && middle < bottom;
}

/** The runs whose middle row lies in a band. */
export function findRuns(whole: Gray, band: Band): Run[] {
  const top = Math.max(0, band.top - RUN_REACH);
  const bottom = Math.min(whole.height, band.bottom + RUN_REACH);
  const gray = { ...whole, height: bottom - top, data: whole.data.subarray(top * whole.stride, bottom * whole.stride) };

  const { found, clutter } = findIn(gray, FAINT_EDGE);
  const restless = found.filter(({ calm }) => calm < 0.6);
  const plain = withoutParts(found.filter((one) => one.calm >= 0.6 && (looksLikeText(one) || isSquarish(one))));
  const troubled = [...clutter, ...restless.filter((one) => widthOf(one) > 24)];
  const plainGrid = new BoxGrid(plain.filter((one) => looksLikeText(one) && one.calm > 0.9));
  const troubledGrid = new BoxGrid(troubled);
  const area = around(troubled);
  const captions = (
    troubled.length > 0 ? findCaptions(gray, { ...area, right: Math.min(area.right, gray.width) }) : []
  ).filter(
    (caption) =>
      troubledGrid.some(caption, (other) => coveredShare(caption, other) > 0.3) &&
      !plainGrid.some(caption, (other) => coveredShare(caption, other) > 0.7),
  );
  const captionGrid = new BoxGrid(captions);
  const uncovered = plain.filter(
    (one) => !captionGrid.some(one, (caption) => coveredShare(one, caption) > 0.7 && one.calm <= 0.9),
  );

  return [...uncovered, ...captions]
    .map(
      (one): Run => ({
        box: moved(rectOf(one), 0, top),
        ascent: one.ascent,
        background: one.background,
        ink: one.ink,
        fingerprint: fingerprintOf(gray, one, one),
        shape: !looksLikeText(one) ? 'picture' : 'text',
        isAmidClutter: captions.includes(one) || clutter.some((other) => coveredShare(one, other) > 0.9),
      }),
    )
    .filter((run) => isInBand(run, band));
}
