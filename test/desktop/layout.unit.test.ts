import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains } from '../../src/base/geometry.ts';
import { stopsAlong } from '../../src/desktop/input/gestures.ts';
import { Layout } from '../../src/desktop/layout.ts';

const display = (x, y, width, height, primary = false, scaleFactor = 1) => ({
  name: 'd',
  primary,
  area: { x, y, width, height },
  scaleFactor,
  rotation: 0,
});
const side = fc.integer({ min: 200, max: 8000 });

test.for([
  [1920, 1080, 1365, 768],
  [1366, 768, 1366, 768],
  [3440, 1440, 1568, 656],
  [1080, 1920, 768, 1365],
  [3200, 1600, 1517, 758],
])('%ix%i is shown as %ix%i', ([width, height, ...shown]) => {
  const layout = new Layout([display(0, 0, width, height)], 'fit');
  expect(Object.values(layout.pictureSize(layout.primary.area, false))).toEqual(shown);
});

test('a 100% monitor left of and above a 150% primary shares its scale and origin', () => {
  const layout = new Layout([display(-1920, -200, 1920, 1080), display(0, 0, 2880, 1620, true, 1.5)], 'fit');
  expect(layout.rectToShared(layout.display(0).area)).toEqual({ x: -910, y: -95, width: 910, height: 512 });
  expect(layout.toPhysical({ x: -455, y: 161 })).toEqual({ x: -960, y: 340 });
  expect(layout.toPhysical({ x: -0.1, y: 0 })).toEqual({ x: -1, y: 0 });
  expect(() => layout.toPhysical({ x: 10, y: -10 })).toThrow(/^OUT_OF_BOUNDS/);
});

test('every pixel of the default screenshot is on the primary display, and maps back to itself', async () => {
  const fraction = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });
  await fc.assert(
    fc.property(
      side,
      side,
      fc.integer({ min: -5000, max: 5000 }),
      fraction,
      fraction,
      (width, height, origin, across, down) => {
        const layout = new Layout([display(origin, -origin, width, height)], 'fit');
        const size = layout.pictureSize(layout.primary.area, false);
        const point = { x: Math.floor(across * size.width), y: Math.floor(down * size.height) };
        const pixel = layout.toPhysical(point);
        expect(contains(layout.primary.area, pixel)).toBe(true);
        expect(layout.toShared(pixel)).toEqual(point);
      },
    ),
  );
});

test('a glide stops at every corner of its path, in order', async () => {
  const point = fc.record({ x: fc.integer({ min: 1, max: 900 }), y: fc.integer({ min: 1, max: 900 }) });
  await fc.assert(
    fc.property(fc.array(point, { minLength: 2 }), fc.integer({ min: 1, max: 99 }), (path, steps) => {
      const stops = stopsAlong(path, steps);
      let at = -1;
      return path.slice(1).every((corner) => {
        at = stops.findIndex(({ x, y }, index) => index > at && x === corner.x && y === corner.y);
        return at >= 0;
      });
    }),
  );
});
