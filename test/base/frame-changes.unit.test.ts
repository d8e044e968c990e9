import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blackFrame, copyArea, copyOf } from '../../src/base/frame.ts';
import { changedAreas } from '../../src/base/frame-changes.ts';

const SCREEN = { x: 0, y: 0, width: 40, height: 200 };
const PART = { x: 5, y: 10, width: 30, height: 180 };
const MIN_GAP_ROWS = 48;

test('distant changes make small pictures of their own', () => {
  const part = blackFrame(PART);
  part.pixels[2 * 30 + 3] = 1;
  part.pixels[170 * 30 + 29] = 1;
  expect(changedAreas(blackFrame(SCREEN), part, MIN_GAP_ROWS)).toEqual([
    { x: 8, y: 12, width: 1, height: 1 },
    { x: 34, y: 180, width: 1, height: 1 },
  ]);
});

test('a page that draws only the changed areas shows the screen exactly', () => {
  const property = fc.property(fc.array(fc.nat(PART.width * PART.height - 1), { maxLength: 12 }), (places) => {
    const page = blackFrame(SCREEN);
    const part = blackFrame(PART);
    for (const place of places) part.pixels[place] = 0xffffff;
    const screen = copyOf(page);
    copyArea(part, screen, PART);
    for (const area of changedAreas(page, part, MIN_GAP_ROWS)) copyArea(part, page, area);
    return page.pixels.every((pixel, at) => pixel === screen.pixels[at]);
  });
  fc.assert(property, { seed: 18, numRuns: 200 });
});
