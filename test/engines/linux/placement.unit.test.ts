import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { placePage, placeWindow, toScreen } from '../../../src/engines/linux/atspi/placement.ts';

const rect = (x, y, width, height) => ({ x, y, width, height });
const divided = ({ x, y, width, height }, scale) =>
  rect(...[x, y, width, height].map((value) => Math.round(value / scale)));
const framed = (client) => ({
  clientArea: client,
  area: rect(client.x - 1, client.y - 22, client.width + 2, client.height + 27),
});
const distance = (a, b) => Math.max(...Object.keys(a).map((side) => Math.abs(a[side] - b[side])));

test('finds any scale, whether the toolkit counts the frame or knows its place or not', () => {
  const size = fc.integer({ min: 200, max: 2500 });
  const windows = fc.tuple(fc.integer({ min: 0, max: 3000 }), fc.integer({ min: 30, max: 900 }), size, size);
  const scales = fc.constantFrom(1, 110 / 96, 1.25, 1.5, 1.75, 2, 3);
  fc.assert(
    fc.property(windows, scales, fc.constantFrom('inner', 'framed', 'relative'), (place, anyScale, way) => {
      const scale = way === 'relative' ? Math.floor(anyScale) : anyScale;
      const window = framed(rect(...place));
      const { x, y, width, height } = window.clientArea;
      const button = rect(x + width - 90, y + height - 40, 80, 30);
      const told = (area) => divided(way === 'relative' ? { ...area, x: area.x - x, y: area.y - y } : area, scale);
      const placement = placeWindow(
        told(way === 'framed' ? window.area : window.clientArea),
        window,
        way === 'relative',
      );
      expect(distance(toScreen(placement, told(button)), button)).toBeLessThanOrEqual(3 * scale);
    }),
    { seed: 5, numRuns: 2000 },
  );
});

test('gives no places where no one scale explains the window', () => {
  const window = framed(rect(300, 200, 800, 600));
  expect(placeWindow(rect(300, 200, 400, 600), window, false)).toBeUndefined();
  expect(placeWindow(rect(0, 0, 0, 0), window, false)).toBeUndefined();
  expect(placeWindow(rect(0, 0, 500, 200), window, true)).toBeUndefined();
});

test.for([
  ['pixels', rect(150, 90, 1350, 1200), 1],
  ['scaled units', rect(100, 60, 900, 800), 1.5],
  ['pixels, beside developer tools', rect(150, 90, 700, 1200), 1],
  ['scaled units, under a menu bar', rect(100, 90, 900, 770), 1.5],
  ['units that fit nothing', rect(900, 700, 2000, 900), undefined],
])('a page that is measured in %s', ([, extents, scale]) => {
  const outer = { scale: 1.5, offset: { x: 0, y: 0 } };
  expect(placePage(extents, rect(150, 90, 1350, 1200), outer)?.scale).toBe(scale);
});
