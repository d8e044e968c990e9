// Tells a place in a photograph or a pattern from one in a program, by what surrounds it.
import { type Box, heightOf, widthOf } from './box.ts';
import type { Component } from './components.ts';
import { CLUTTER, type EdgeMap, HORIZONTAL_RULE, VERTICAL_RULE } from './edges.ts';

const MAX_RAY_LENGTH = 90;

/** Too large for a glyph or an icon, and more than a line. */
export function isClutter(component: Component): boolean {
  const width = widthOf(component);
  const height = heightOf(component);
  return Math.min(width, height) > 40 && (height > 112 || (width > 112 && component.pixels < 0.2 * width * height));
}

/** Casts rays in eight directions. In a program they meet a straight line or nothing; in a photograph, clutter. */
export function isAmidClutter({ data, stride, width, height }: EdgeMap, box: Box): boolean {
  let balance = 0;
  for (const dx of [-1, 0, 1]) {
    for (const dy of dx === 0 ? [-1, 1] : [-1, 0, 1]) {
      let x = dx < 0 ? box.left : dx > 0 ? box.right - 1 : (box.left + box.right) >> 1;
      let y = dy < 0 ? box.top : dy > 0 ? box.bottom - 1 : (box.top + box.bottom) >> 1;
      for (
        let step = 0;
        step < MAX_RAY_LENGTH && x >= 0 && y >= 0 && x < width && y < height;
        step++, x += dx, y += dy
      ) {
        const flags = data[y * stride + x];
        if (!(flags & (CLUTTER | VERTICAL_RULE | HORIZONTAL_RULE))) continue;
        balance += flags & (VERTICAL_RULE | HORIZONTAL_RULE) ? -1 : 1;
        break;
      }
    }
  }
  return balance > 0;
}
