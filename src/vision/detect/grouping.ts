// Joins components into runs: stretches of one line of text, or single pictures.
import { around, aspectOf, type Box, BoxGrid, heightOf, widthOf } from './box.ts';
import type { Component } from './components.ts';
import type { EdgeMap } from './edges.ts';
import { baselineOf, isBarrier, rowProfile, tightened } from './profile.ts';

export const SHORTEST_GLYPH = 5;
export const TALLEST_GLYPH = 112;
/** An x beside a Q. */
const GREATEST_HEIGHT_RATIO = 2.1;
/** In heights of the text: a little more than a monospace space. */
const WIDEST_GAP = 1;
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

/** A thin outline around something else: a small button, a ticked box or a ring. */
export function isOutline(component: Component, glyphs: BoxGrid<Component>): boolean {
  const { left, top, right, bottom } = component;
  const height = heightOf(component);
  if (height < 14 || component.pixels > 8 * (widthOf(component) + height)) return false;
  return glyphs.some(
    component,
    (inner) =>
      inner.left > left + 1 &&
      inner.right < right - 1 &&
      inner.top > top + 1 &&
      inner.bottom < bottom - 1 &&
      heightOf(inner) > height / 5,
  );
}

function areNeighbours(map: EdgeMap, first: Box, second: Box): boolean {
  const shorter = Math.min(heightOf(first), heightOf(second));
  const taller = Math.max(heightOf(first), heightOf(second));
  const sharedRows = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  if (
    sharedRows < 0.6 * shorter ||
    taller > GREATEST_HEIGHT_RATIO * shorter ||
    second.left - first.right > WIDEST_GAP * taller
  )
    return false;
  const both = around([first, second]);
  for (let x = first.right; x <= second.left; x++) if (isBarrier(map, x, both)) return false;
  return true;
}

/** Each chain comes sorted from left to right. */
function chainNeighbours(map: EdgeMap, glyphs: readonly Box[]): Box[][] {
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
    const reach = {
      ...link,
      left: link.left - GREATEST_HEIGHT_RATIO * WIDEST_GAP * heightOf(link),
      right: link.left + 1,
    };
    earlier.some(reach, (other) => {
      if (rootOf(other.index) !== rootOf(link.index) && areNeighbours(map, other, link))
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

/** Whether a member reaches past the rest of its chain both above and below, as a border or an icon does. */
function sticksOut(member: Box, chain: readonly Box[]): boolean {
  if (aspectOf(member) > 1.4) return false;
  const lower = chain.filter((other) => heightOf(other) < 0.82 * heightOf(member));
  if (lower.reduce((sum, other) => sum + widthOf(other), 0) < 0.5 * heightOf(member)) return false;
  const rest = around(lower);
  const margin = Math.max(2, 0.12 * heightOf(rest));
  return rest.top - member.top >= margin && member.bottom - rest.bottom >= margin;
}

function wordsOfChain(chain: readonly Box[]): Box[] {
  const gap = Math.max(2, WORD_GAP * heightOf(around(chain)));
  const words: Box[] = [];
  for (const member of chain) {
    const last = words.at(-1);
    if (last && member.left - last.right < gap) words[words.length - 1] = around([last, member]);
    else words.push(member);
  }
  return words;
}

export const isSquarish = (box: Box): boolean => aspectOf(box) > 0.72 && aspectOf(box) < 1.4;

/** A square at the end of a line is a picture, unless it stands on the baseline as letters do. */
function isPictureBeside(map: EdgeMap, end: Box, others: readonly Box[]): boolean {
  if (!isSquarish(end)) return false;
  const rest = around(others);
  const slack = Math.max(1, 0.06 * heightOf(rest));
  return Math.abs(end.bottom - 1 - baselineOf(map, rest)) > slack || rest.top - end.top > slack;
}

function splitPictures(map: EdgeMap, chain: readonly Box[]): Box[] {
  const words = wordsOfChain(chain);
  if (words.filter((word) => aspectOf(word) < 1.4).length >= 0.8 * words.length && words.some(isSquarish)) return words;
  const pictures: Box[] = [];
  while (words.length > 1 && isPictureBeside(map, words[0], words.slice(1))) pictures.push(...words.splice(0, 1));
  while (words.length > 1 && isPictureBeside(map, words[words.length - 1], words.slice(0, -1)))
    pictures.push(...words.splice(-1));
  return [...pictures, ...splitStacked(map, around(words))];
}

export function groupRuns(map: EdgeMap, glyphs: readonly Box[]): Box[] {
  return chainNeighbours(map, glyphs).flatMap((chain) => {
    const tallest = Math.max(...chain.map(heightOf));
    const strangers = chain.filter((member) => heightOf(member) > 0.85 * tallest && sticksOut(member, chain));
    if (strangers.length === 0) return splitPictures(map, chain);
    const rest = chain.filter((member) => !strangers.includes(member));
    return [...strangers, ...groupRuns(map, rest)];
  });
}
