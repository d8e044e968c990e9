// Finds what may be text or an icon. Tesseract's own layout analysis is made for paper, and fails on screens.

import { grown, moved, type Rect } from '../../base/geometry.ts';
import { type Band, type Gray, grayAt, median, strideFor, usualTone } from '../gray.ts';
import { isBevelled, toggleAtStart } from '../kinds/toggles.ts';
import { aspectOf, type Box, BoxGrid, boxOf, coveredShare, heightOf, rectOf, widthOf } from './box.ts';
import { isAmidClutter, isClutter } from './clutter.ts';
import { findComponents } from './components.ts';
import { type EdgeMap, findEdges } from './edges.ts';
import { fullExtent } from './extent.ts';
import { sortComponents } from './glyphs.ts';
import { groupRuns, isSquarish, MAX_GLYPH_HEIGHT, MIN_GLYPH_HEIGHT, mergeTouching, splitStacked } from './grouping.ts';
import { splitAtHighlight } from './highlights.ts';
import { partIcon } from './icons.ts';
import { baselineOf, rowProfile, tightened } from './profile.ts';
import { fingerprintOf, type Tones, tonesOf } from './tones.ts';
import { whiteStrokes } from './white-strokes.ts';

export interface Run {
  readonly box: Rect;
  /** Rows from the top of the box to the baseline. */
  readonly ascent: number;
  readonly background: number;
  readonly ink: number;
  readonly fingerprint: number;
  /** A square that is larger or smaller than the text around it is rarely a letter, and is read only on demand. */
  readonly shape: 'text' | 'square' | 'picture';
  /** On a photograph or a pattern, where much only looks like text. */
  readonly isAmidClutter: boolean;
  /** Was found by its white strokes, and is read by them. */
  readonly isWhiteCaption?: boolean;
}

/** A run that touches a band lies within this many rows of it. */
const REACH = MAX_GLYPH_HEIGHT;
/** Accents and tails add at most about this many rows to a run. */
const GROWTH = 8;

/** Low enough for disabled text. */
const FAINT_EDGE = 12;
const MIN_TEXT_CONTRAST = 24;
/** Captions on wallpaper stand out far more than anything in it. */
const CAPTION_EDGE = 52;
/** Text that is too tall for the usual search is found in a reduced image. */
const REDUCTION = 4;

interface Found extends Box, Tones {
  readonly ascent: number;
  readonly strokes: number;
  readonly isOutline: boolean;
  readonly isWhiteCaption?: boolean;
  readonly isAmidClutter: boolean;
}

/** How many strokes the densest row crosses in a stretch as long as the box is high. Text has two or more. */
function strokeDensity({ data, stride }: Gray, map: EdgeMap, box: Box, { background, ink }: Tones): number {
  const profile = rowProfile(map, box);
  const row = (box.top + profile.indexOf(Math.max(...profile))) * stride;
  const swing = Math.abs(ink - background) / 5;
  let strokes = 0;
  let extreme = 0;
  let isRising = true;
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

function withoutToggle(gray: Gray, map: EdgeMap, run: Box): Box {
  if (aspectOf(run) < 2) return run;
  const { background, ink } = tonesOf(gray, run);
  const toggle = toggleAtStart(gray, rectOf(run), background, ink);
  return (toggle && tightened(map, { ...run, left: toggle.box.x + toggle.box.width + 1 })) ?? run;
}

interface Findings {
  readonly found: Found[];
  readonly clutter: Box[];
  /** Of the lines of text, also those outside the band. */
  readonly usualHeight: number;
  readonly hasLargeShapes: boolean;
}

function findIn(gray: Gray, threshold: number, band: Band): Findings {
  const map = findEdges(gray, threshold);
  const components = findComponents(map, isClutter).filter((component) => heightOf(component) >= MIN_GLYPH_HEIGHT);
  const clutter = components.filter(isClutter);
  const { glyphs, outlines } = sortComponents(
    gray,
    components.filter((component) => heightOf(component) <= MAX_GLYPH_HEIGHT),
  );
  const isSized = (box: Box): boolean => heightOf(box) >= MIN_GLYPH_HEIGHT && heightOf(box) <= MAX_GLYPH_HEIGHT;
  const isClose = ({ top, bottom }: Box): boolean => top < band.bottom + GROWTH && bottom > band.top - GROWTH;
  const runs = groupRuns(
    map,
    glyphs.flatMap((glyph) => splitStacked(map, glyph)),
  ).filter(isSized);

  const runGrid = new BoxGrid(runs);
  const extended = runs.filter(isClose).map((run) =>
    fullExtent(map, run, (x) => {
      const column = boxOf(x, run.top, x + 1, run.bottom);
      return runGrid.some(
        column,
        (other) => other !== run && heightOf(other) > 0.45 * heightOf(run) && coveredShare(column, other) > 0.4,
      );
    }),
  );
  const describe = (box: Box, isOutline: boolean): Found => {
    const { left, top, right, bottom } = box;
    const tones = tonesOf(gray, box);
    const { background, ink, flatness } = tones;
    const ascent = baselineOf(map, box) - top;
    const strokes = strokeDensity(gray, map, box, tones);
    return {
      left,
      top,
      right,
      bottom,
      background,
      ink,
      flatness,
      ascent,
      strokes,
      isOutline,
      isAmidClutter: clutter.length > 0 && isAmidClutter(map, box),
    };
  };
  const describeApart = (run: Box): Found[] => {
    const first = partIcon(gray, map, run, 'left');
    const last = partIcon(gray, map, first?.text ?? run, 'right');
    const icons = [first, last].flatMap((part) => (part ? describe(part.icon, part.isSure) : []));
    return [describe(last?.text ?? first?.text ?? run, false), ...icons];
  };
  const boxes = mergeTouching(map, extended)
    .flatMap((run) => splitAtHighlight(gray, run))
    .map((run) => withoutToggle(gray, map, run))
    .filter(isSized);
  return {
    found: [
      ...boxes.flatMap(describeApart),
      ...outlines
        .filter((outline) => isClose(outline) && isSquarish(outline))
        .map((outline) => describe(outline, true)),
    ],
    clutter,
    usualHeight: median(runs.filter((run) => aspectOf(run) > 2.5).map(heightOf)),
    hasLargeShapes: components.some(
      (component) => heightOf(component) > 0.6 * MAX_GLYPH_HEIGHT && aspectOf(component) > 0.4,
    ),
  };
}

const contrastOf = ({ ink, background }: Tones): number => Math.abs(ink - background);

function looksLikeText(found: Found): boolean {
  if (found.isOutline || contrastOf(found) < MIN_TEXT_CONTRAST || heightOf(found) < 6) return false;
  const aspect = aspectOf(found);
  return aspect < 1.4 ? aspect > 0.3 : found.strokes >= 0.9;
}

/** Every `step`th pixel of every `step`th row of an area. */
function sampled(gray: Gray, area: Box, step: number): Gray {
  const width = Math.ceil(widthOf(area) / step);
  const height = Math.ceil(heightOf(area) / step);
  const stride = strideFor(width);
  const data = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    const from = (area.top + y * step) * gray.stride + area.left;
    for (let x = 0; x < width; x++) data[y * stride + x] = gray.data[from + x * step];
    data.fill(data[y * stride + width - 1], y * stride + width, (y + 1) * stride);
  }
  return { width, height, stride, data };
}

/** Captions are nearly white or nearly black, so the tones between count as background. */
function findCaptions(gray: Gray, band: Band): Found[] {
  return findIn(gray, CAPTION_EDGE, band)
    .found.filter(
      (found) =>
        looksLikeText(found) && aspectOf(found) > 1.4 && found.strokes >= 1.5 && (found.ink >= 225 || found.ink <= 25),
    )
    .map((found) => ({
      ...found,
      isAmidClutter: true,
      background: found.ink > 128 ? Math.max(found.background, 130) : Math.min(found.background, 125),
    }));
}

function findWhiteCaptions(gray: Gray, band: Band, areas: readonly Box[]): Found[] {
  return findIn(whiteStrokes(gray, areas), CAPTION_EDGE, band)
    .found.filter(
      (found) =>
        looksLikeText(found) &&
        aspectOf(found) > 1.6 &&
        found.strokes >= 1.2 &&
        heightOf(found) >= 8 &&
        heightOf(found) <= 36,
    )
    .filter((found) => found.ink >= 205 && found.background === 0 && !isOnWhite(gray, found))
    .map((found) => ({ ...found, isAmidClutter: true, isWhiteCaption: true }));
}

/** The gaps in dark text on a light ground are thin white strokes too. */
const isOnWhite = (gray: Gray, box: Box): boolean => usualTone(gray, grown(rectOf(box), 2)) > 225;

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

export const touches = ({ box }: Run, { top, bottom }: Band): boolean => box.y < bottom && box.y + box.height > top;

export interface Detection {
  readonly runs: Run[];
  /** Something may be a letter that only `findLargeRuns` can take. */
  readonly hasLargeShapes: boolean;
}

/** The runs that touch a band. */
export function findRuns(whole: Gray, band: Band): Detection {
  const top = Math.max(0, band.top - REACH);
  const bottom = Math.min(whole.height, band.bottom + REACH);
  const { width, stride } = whole;
  const gray = { width, height: bottom - top, stride, data: whole.data.subarray(top * stride, bottom * stride) };
  const rows = { top: band.top - top, bottom: band.bottom - top };

  const { found, clutter, usualHeight, hasLargeShapes } = findIn(gray, FAINT_EDGE, rows);
  const plain = withoutParts(found.filter((one) => one.flatness >= 0.6 && (looksLikeText(one) || isSquarish(one))));
  const busy = [...clutter, ...found.filter((one) => one.flatness < 0.6 && widthOf(one) > 24)];
  const busyGrid = new BoxGrid(busy);
  const clean = new BoxGrid(plain.filter((one) => looksLikeText(one) && one.flatness > 0.85));
  const isClean = (box: Box): boolean => clean.some(box, (other) => coveredShare(box, other) > 0.7);
  const white = clutter.length > 0 ? findWhiteCaptions(gray, rows, busy).filter((caption) => !isClean(caption)) : [];
  const whiteGrid = new BoxGrid(white);
  const others = (busyGrid.isEmpty ? [] : findCaptions(gray, rows)).filter(
    (caption) =>
      busyGrid.some(caption, (other) => coveredShare(caption, other) > 0.3) &&
      !isClean(caption) &&
      !whiteGrid.some(caption, (other) => coveredShare(caption, other) > 0.3 || coveredShare(other, caption) > 0.7),
  );
  const captions = [...white, ...others];
  const captionGrid = new BoxGrid(captions);
  const uncovered = plain.filter(
    (one) =>
      !captionGrid.some(one, (caption) => coveredShare(one, caption) > 0.7 && heightOf(caption) < 2 * heightOf(one)),
  );
  const runs = [...uncovered, ...captions].map((one) => runOf(gray, one, top));
  const lines = runs.filter(({ box, shape }) => shape === 'text' && box.width > 2.5 * box.height);
  const sorted = runs.map(
    (run): Run => (run.shape === 'text' && isOddSquare(run, lines, usualHeight) ? { ...run, shape: 'square' } : run),
  );
  return { runs: sorted.filter((run) => touches(run, band)), hasLargeShapes };
}

function isOddSquare({ box }: Run, lines: readonly Run[], usualHeight: number): boolean {
  const { y, width, height } = box;
  if (width >= 1.4 * height) return false;
  const standsWith = (line: Run): boolean =>
    Math.abs(line.box.y + line.ascent - y - height) <= 2 && Math.abs(line.box.y - y) <= 1 + height / 10;
  return (
    height < 7 ||
    height < 0.5 * usualHeight ||
    (width > 0.85 * height && height > 1.15 * usualHeight && !lines.some(standsWith))
  );
}

/** Headings that `findRuns` sees only in parts, or not at all. */
export function findLargeRuns(gray: Gray): Run[] {
  const { found } = findIn(
    sampled(gray, { left: 0, top: 0, right: gray.width, bottom: gray.height }, REDUCTION),
    CAPTION_EDGE,
    { top: 0, bottom: gray.height },
  );
  return found
    .filter(
      (one) =>
        heightOf(one) * REDUCTION > 0.8 * MAX_GLYPH_HEIGHT &&
        looksLikeText(one) &&
        aspectOf(one) > 1.4 &&
        one.strokes >= 1.5 &&
        one.flatness > 0.9,
    )
    .map((one) => {
      const left = Math.max(0, (one.left - 1) * REDUCTION);
      const top = Math.max(0, (one.top - 1) * REDUCTION);
      const right = Math.min(gray.width, one.right * REDUCTION);
      const bottom = Math.min(gray.height, one.bottom * REDUCTION);
      return runOf(
        gray,
        { ...one, left, top, right, bottom, ascent: (one.ascent + 1) * REDUCTION, isAmidClutter: true },
        0,
      );
    });
}

/** The ticked box of a classic toolkit, which would be read as a digit. */
function isFilledBevel(gray: Gray, found: Found): boolean {
  const outside = grayAt(gray, found.left - 1, found.top - 1);
  const box = { ...rectOf(found), height: heightOf(found) - 1 };
  return heightOf(found) <= 16 && Math.abs(outside - found.background) > 40 && isBevelled(gray, box, outside);
}

function runOf(gray: Gray, found: Found, top: number): Run {
  const { ascent, background, ink, isAmidClutter, isWhiteCaption } = found;
  const isScrap = isAmidClutter && (aspectOf(found) < 1.4 || found.strokes < 1.4);
  const isControl = isSquarish(found) && isFilledBevel(gray, found);
  const shape = looksLikeText(found) && !isScrap && !isControl ? 'text' : 'picture';
  return {
    box: moved(rectOf(found), 0, top),
    ascent,
    background,
    ink,
    fingerprint: fingerprintOf(gray, found, found),
    shape,
    isAmidClutter,
    isWhiteCaption,
  };
}
