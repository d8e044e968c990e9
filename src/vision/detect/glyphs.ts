// Sorts components into what may be part of a text, and the outlines around other things.
import { type Gray, grayAt } from '../gray.ts';
import { type Box, BoxGrid, heightOf, widthOf } from './box.ts';
import type { Component } from './components.ts';

const isInside = (inner: Box, outer: Box): boolean =>
  inner.left > outer.left && inner.right < outer.right && inner.top > outer.top && inner.bottom < outer.bottom;

/** The inner edge of an O or an e: within it, the tone around the letter shows again. */
function isCounter(gray: Gray, inner: Box, outer: Box): boolean {
  if (widthOf(inner) > 2.6 * heightOf(inner) || heightOf(outer) > 6 * heightOf(inner)) return false;
  const around = grayAt(gray, outer.left - 1, outer.top - 1);
  const at = (across: number, down: number): number =>
    grayAt(
      gray,
      Math.floor(inner.left + across * (widthOf(inner) - 1)),
      Math.floor(inner.top + down * (heightOf(inner) - 1)),
    );
  const stroke = grayAt(gray, inner.left - 1, (inner.top + inner.bottom) >> 1);
  const tolerance = Math.abs(stroke - around) / 2;
  return [at(0.5, 0.5), at(0.35, 0.6), at(0.65, 0.6), at(0.5, 0.35), at(0.5, 0.7)].every(
    (tone) => Math.abs(tone - around) < tolerance,
  );
}

export function sortComponents(gray: Gray, components: readonly Component[]): { glyphs: Box[]; outlines: Box[] } {
  const grid = new BoxGrid(components);
  const counters = new Set<Component>();
  const outlines = new Set<Component>();
  for (const outer of components) {
    const height = heightOf(outer);
    const isThin = outer.pixels <= 7 * (widthOf(outer) + height);
    if (height < 12) continue;
    grid.some(outer, (inner) => {
      if (!isInside(inner, outer)) return false;
      if (isCounter(gray, inner, outer)) counters.add(inner);
      // A small button, a ticked box or a ring.
      else if (isThin && heightOf(inner) > height / 4 && inner.left > outer.left + 1 && inner.right < outer.right - 1)
        outlines.add(outer);
      return false;
    });
  }
  return { glyphs: components.filter((one) => !counters.has(one) && !outlines.has(one)), outlines: [...outlines] };
}
