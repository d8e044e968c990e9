// Maps a program's coordinates to the screen. Toolkits measure in units of their own, and some in two units at once, so
// each mapping is derived from a rectangle whose real place is known, and refused when the two do not agree.
import { bottom, grown, intersection, type Point, type Rect, right, sameRect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';

/** A program's point times `scale`, plus `offset`, is a pixel of the screen. */
export interface Placement {
  readonly scale: number;
  readonly offset: Point;
}

const ORIGIN: Point = { x: 0, y: 0 };
const MIN_SCALE = 0.5;
const MAX_SCALE = 5;
const COMMON_SCALES = Array.from({ length: 13 }, (_, step) => 1 + step / 4);
/** How far, in a program's units, a window manager's frame or a shadow may reach beyond what the program draws. */
const MAX_BORDER = 12;
const MAX_TITLE_BAR = 64;
const MAX_SHADOW = 100;

export function toScreen({ scale, offset }: Placement, rect: Rect): Rect {
  const scaled = (value: number): number => Math.round(value * scale);
  return {
    x: scaled(rect.x) + offset.x,
    y: scaled(rect.y) + offset.y,
    width: scaled(rect.width),
    height: scaled(rect.height),
  };
}

export function fromScreen({ scale, offset }: Placement, { x, y }: Point): Point {
  return { x: (x - offset.x) / scale, y: (y - offset.y) / scale };
}

/** The placement that lays `extents` on `area`, if one scale fits both the width and the height. */
function fitted(extents: Rect, area: Rect): Placement | undefined {
  const measured = (area.width + area.height) / (extents.width + extents.height);
  // Both edges of a side are rounded to whole units.
  const fits = (scale: number): boolean =>
    Math.abs(extents.width * scale - area.width) <= 2 * Math.max(1, scale) &&
    Math.abs(extents.height * scale - area.height) <= 2 * Math.max(1, scale);
  const scale = [Math.round(measured * 4) / 4, measured].find(fits);
  if (!scale || scale < MIN_SCALE || scale > MAX_SCALE) return undefined;
  return { scale, offset: { x: area.x - Math.round(extents.x * scale), y: area.y - Math.round(extents.y * scale) } };
}

/** The largest distance between the edges of two rectangles, if a frame or a shadow explains it. */
function frameDistance(drawn: Rect, window: Rect, scale: number): number | undefined {
  const left = drawn.x - window.x;
  const rightSide = right(window) - right(drawn);
  const top = drawn.y - window.y;
  const bottomSide = bottom(window) - bottom(drawn);
  const isExplained =
    Math.abs(left - rightSide) <= 2 * scale + 2 &&
    Math.max(left, bottomSide) <= MAX_BORDER * scale &&
    top <= MAX_TITLE_BAR * scale &&
    Math.min(left, top, bottomSide) >= -MAX_SHADOW * scale &&
    // A shadow that widens a window also makes it higher.
    (left >= -scale || bottomSide < 0);
  return isExplained ? Math.max(...[left, rightSide, top, bottomSide].map(Math.abs)) : undefined;
}

/** For a program that knows its place on the screen, where the window's exact inner rectangle is not known. */
function placedInFrame(extents: Rect, area: Rect): Placement | undefined {
  const fitting = COMMON_SCALES.flatMap((scale) => {
    const placement = { scale, offset: ORIGIN };
    const distance = frameDistance(toScreen(placement, extents), area, scale);
    return distance === undefined ? [] : { placement, distance };
  });
  return fitting.sort((a, b) => a.distance - b.distance)[0]?.placement;
}

/** Lays a top-level object on its window. GTK counts the window manager's frame as part of it, and the others do not. */
export function placeWindow(extents: Rect, window: WindowInfo, isWindowRelative: boolean): Placement | undefined {
  const { area, clientArea } = window;
  const exact = [clientArea, area].flatMap((known) => (known && fitted(extents, known)) ?? []);
  // GTK 4 scales by whole numbers, so any other ratio comes from a border that it has left out.
  if (isWindowRelative) return exact.find(({ scale }) => Number.isInteger(scale));
  // A fit that also agrees on the place is certain. One that does not may be Qt's, which scales from each screen's corner.
  return exact.find(isUnmoved) ?? placedInFrame(extents, area) ?? (clientArea && fitted(extents, clientArea));
}

/** Whether the program and the window system agree on where the window is. */
export const isUnmoved = ({ scale, offset }: Placement): boolean =>
  Math.max(Math.abs(offset.x), Math.abs(offset.y)) <= 2 * scale;

/**
 * Chromium measures its own controls in scaled units, and its pages in either those or pixels, depending on its version
 * and its platform. The container of a page shows which it is.
 */
export function placePage(extents: Rect, container: Rect, outer: Placement): Placement | undefined {
  const filling = fitted(extents, container);
  if (filling) return filling;
  // Developer tools or a menu bar take a part of the container, so the page fills it in one direction at most.
  const slack = 2 * Math.max(1, outer.scale);
  const inside = [outer, ...(outer.scale === 1 ? [] : [{ ...outer, scale: 1 }])].filter((placement) => {
    const area = toScreen(placement, extents);
    const kept = intersection(area, grown(container, slack));
    return kept !== undefined && sameRect(kept, area);
  });
  if (inside.length < 2) return inside[0];
  return inside.find((placement) => {
    const { width, height } = toScreen(placement, extents);
    return Math.abs(width - container.width) <= slack || Math.abs(height - container.height) <= slack;
  });
}
