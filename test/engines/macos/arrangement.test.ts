import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains, intersection } from '../../../src/base/geometry.ts';
import { Arrangement } from '../../../src/engines/macos/arrangement.ts';

const side = fc.integer({ min: 640, max: 3000 });
const shape = fc.record({
  width: side,
  height: side,
  y: fc.integer({ min: -600, max: 600 }),
  scale: fc.constantFrom(1, 2),
});

/** Side by side, starting left of the origin. */
const arrangements = fc.array(shape, { minLength: 1, maxLength: 4 }).map((shapes) => {
  let edge = -shapes[0].width;
  return new Arrangement(
    shapes.map(({ scale, ...rest }) => {
      edge += rest.width;
      return { bounds: { ...rest, x: edge - rest.width }, scaleFactor: scale };
    }),
  );
});

test('displays of any scales never overlap, and each pixel has a point of its own on its display', async () => {
  await fc.assert(
    fc.property(arrangements, fc.nat(), fc.nat(), (arrangement, across, down) => {
      for (const { area, bounds } of arrangement.monitors) {
        expect(arrangement.monitors.filter((other) => intersection(other.area, area))).toHaveLength(1);
        const pixel = { x: area.x + (across % area.width), y: area.y + (down % area.height) };
        const point = arrangement.toPoint(pixel);
        expect(contains(bounds, point)).toBe(true);
        expect(arrangement.toPixel(point)).toEqual(pixel);
        expect(arrangement.toBounds(arrangement.toArea(bounds))).toEqual(bounds);
      }
    }),
  );
});
