// Joins components into runs: stretches of one line of text, or single pictures.

import { around, aspectOf, type Box, BoxGrid, boxOf, heightOf, widthOf } from './box.ts';
import type { EdgeMap } from './edges.ts';
import { splitOffMainLine } from './main-line.ts';
import { baselineOf, columnHasInk, isBarrier, rowProfile, tightened } from './profile.ts';

export const MIN_GLYPH_HEIGHT = 5;
export const MAX_GLYPH_HEIGHT = 112;
/** Letters in one line differ in height by at most this factor, as an x does beside a Q. */
const MAX_HEIGHT_RATIO = 2.1;
/** In heights of the text: a little more than a monospace space. */
const MAX_GAP = 1;
/** In heights of the text: more than between two letters. */
const WORD_GAP = 0.3;

/** Cuts a box in which two lines of text touch, at the row with hardly any strokes. */
export function splitStacked(map: EdgeMap, box: Box): Box[] {
  const height = heightOf(box);
  if (height < 16 || widthOf(box) < 0.6 * height) return [box];
  const profile = rowProfile(map, box);
  let valley = 7;
  for (let row = 7; row < height - 7; row++) if (profile[row] < profile[valley]) valley = row;
  const weakerPeak = Math.min(Math.max(...profile.slice(0, valley)), Math.max(...profile.slice(valley + 1)));
  if (weakerPeak < 12 || profile[valley] > 0.2 * weakerPeak) return [box];
  const halves = [
    { ...box, bottom: box.top + valley },
    { ...box, top: box.top + valley + 1 },
  ];
  return halves.flatMap((half) => tightened(map, half) ?? []).flatMap((half) => splitStacked(map, half));
}

/** Points and commas are too small to be members, but they do close a gap. */
function widestGap(map: EdgeMap, left: number, right: number, rows: Box): number {
  let widest = 0;
  for (let x = left, clear = 0; x < right; x++) {
    clear = columnHasInk(map, x, rows) ? 0 : clear + 1;
    widest = Math.max(widest, clear);
  }
  return widest;
}

function areNeighbours(map: EdgeMap, first: Box, second: Box): boolean {
  const shorter = Math.min(heightOf(first), heightOf(second));
  const taller = Math.max(heightOf(first), heightOf(second));
  const sharedRows = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  if (
    sharedRows < 0.6 * shorter ||
    taller > MAX_HEIGHT_RATIO * shorter ||
    second.left - first.right > 1.7 * MAX_GAP * taller
  )
    return false;
  const both = around([first, second]);
  const isBridged = (): boolean => widestGap(map, first.right, second.left, both) < 0.7 * MAX_GAP * taller;
  if (second.left - first.right > MAX_GAP * taller && !isBridged()) return false;
  for (let x = first.right; x <= second.left; x++) if (isBarrier(map, x, both)) return false;
  return true;
}

/** Each chain comes sorted from left to right. */
function chainsOf(glyphs: readonly Box[], areLinked: (first: Box, second: Box) => boolean): Box[][] {
  const links = glyphs
    .toSorted((a, b) => a.left - b.left)
    .map((glyph, index) => ({ left: glyph.left, top: glyph.top, right: glyph.right, bottom: glyph.bottom, index }));
  const parents = links.map(({ index }) => index);
  const rootOf = (index: number): number => {
    let root = index;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  const earlier = new BoxGrid<(typeof links)[number]>();
  for (const link of links) {
    const reach = boxOf(
      link.left - Math.ceil(MAX_HEIGHT_RATIO * MAX_GAP * heightOf(link)),
      link.top,
      link.left + 1,
      link.bottom,
    );
    earlier.some(reach, (other) => {
      if (rootOf(other.index) !== rootOf(link.index) && areLinked(other, link))
        parents[rootOf(link.index)] = rootOf(other.index);
      return false;
    });
    earlier.add(link);
  }
  const chains = new Map<number, Box[]>();
  for (const link of links) {
    const chain = chains.get(rootOf(link.index));
    if (chain) chain.push(link);
    else chains.set(rootOf(link.index), [link]);
  }
  return [...chains.values()];
}

const isBar = (box: Box): boolean => aspectOf(box) < 0.3;

/** Whether a member stands apart and reaches past the rest both above and below, as a border or an icon does. */
function sticksOut(member: Box, chain: readonly Box[]): boolean {
  if (aspectOf(member) > 1.4) return false;
  const lower = chain.filter((other) => heightOf(other) < 0.82 * heightOf(member));
  if (lower.reduce((sum, other) => sum + widthOf(other), 0) < 0.5 * heightOf(member)) return false;
  const rest = around(lower);
  const margin = Math.max(2, 0.12 * heightOf(rest));
  const gap = Math.min(
    ...chain
      .filter((other) => other !== member)
      .map((other) => Math.max(other.left - member.right, member.left - other.right)),
  );
  const isApart =
    gap >= (aspectOf(member) < 0.45 ? 0.15 : 0.35) * heightOf(rest) ||
    (isBar(member) && heightOf(member) > 1.5 * heightOf(rest));
  return isApart && rest.top - member.top >= margin && member.bottom - rest.bottom >= margin;
}

function wordsOfChain(map: EdgeMap, chain: readonly Box[]): Box[] {
  const whole = around(chain);
  const words: Box[] = [];
  for (const member of chain) {
    const last = words.at(-1);
    // A checkbox may stand closer to its label than a word would.
    const isAfterBox =
      last && words.length === 1 && Math.abs(aspectOf(last) - 1) < 0.15 && heightOf(last) >= 0.8 * heightOf(whole);
    const wordGap = Math.max(2, (isAfterBox ? WORD_GAP / 2 : WORD_GAP) * heightOf(whole));
    const gap = last ? widestGap(map, last.right, member.left, whole) : Infinity;
    const hasPoint = last && gap < 0.5 * (member.left - last.right);
    if (last && gap < (hasPoint ? 2 * wordGap : wordGap)) words[words.length - 1] = around([last, member]);
    else words.push(member);
  }
  return words;
}

export const isSquarish = (box: Box): boolean => aspectOf(box) > 0.72 && aspectOf(box) < 1.4;

/** A square at the end of a line is a picture, unless it stands close by and on the baseline, as letters do. */
function isPictureBeside(map: EdgeMap, end: Box, others: readonly Box[]): boolean {
  if (!isSquarish(end)) return false;
  const rest = around(others);
  const slack = Math.max(1, 0.06 * heightOf(rest));
  const gap = Math.max(rest.left - end.right, end.left - rest.right);
  const isBox = Math.abs(aspectOf(end) - 1) < 0.12 && heightOf(end) > 0.7 * heightOf(rest);
  return (
    isBox ||
    gap > 0.55 * heightOf(rest) ||
    Math.abs(end.bottom - 1 - baselineOf(map, rest)) > slack ||
    rest.top - end.top > slack
  );
}

function splitPictures(map: EdgeMap, chain: readonly Box[]): Box[] {
  const words = wordsOfChain(map, chain);
  const isToolbar =
    words.filter(isSquarish).length > words.length / 2 &&
    words.filter((word) => aspectOf(word) >= 1.4).length < words.length / 4;
  if (isToolbar) return words;
  const pictures: Box[] = [];
  while (words.length > 1 && isPictureBeside(map, words[0], words.slice(1))) pictures.push(...words.splice(0, 1));
  while (words.length > 1 && isPictureBeside(map, words[words.length - 1], words.slice(0, -1)))
    pictures.push(...words.splice(-1));
  return [...pictures, ...splitStacked(map, around(words))];
}

export function groupRuns(map: EdgeMap, glyphs: readonly Box[]): Box[] {
  return chainsOf(glyphs, (first, second) => areNeighbours(map, first, second)).flatMap((chain) => {
    // Dividers and the sides of controls.
    if (chain.every((member) => isBar(member) && heightOf(member) > 14)) return [];
    const tallest = Math.max(...chain.map(heightOf));
    const outliers = chain.filter((member) => heightOf(member) > 0.85 * tallest && sticksOut(member, chain));
    if (outliers.length === 0) {
      const parts = heightOf(around(chain)) > 16 ? splitOffMainLine(chain) : undefined;
      return parts ? [...splitPictures(map, parts.line), ...groupRuns(map, parts.rest)] : splitPictures(map, chain);
    }
    return [
      ...outliers.filter(isSquarish),
      ...groupRuns(
        map,
        chain.filter((member) => !outliers.includes(member)),
      ),
    ];
  });
}

/** Joins runs that have grown into each other. */
export function mergeTouching(map: EdgeMap, runs: readonly Box[]): Box[] {
  const areTouching = (first: Box, second: Box): boolean =>
    second.left <= first.right &&
    heightOf(around([first, second])) <= 1.25 * Math.max(heightOf(first), heightOf(second)) &&
    second.right > first.right &&
    areNeighbours(map, first, second);
  return chainsOf(runs, areTouching).map(around);
}
