import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedAreas } from '../../src/base/frame-changes.ts';
import { contains } from '../../src/base/geometry.ts';
import { ScreenStore } from '../../src/server/trace/screen-store.ts';

const area = { x: -20, y: 5, width: 60, height: 80 };

function frameWith(points) {
  const pixels = new Uint32Array(area.width * area.height);
  for (const { x, y } of points) pixels[(y - area.y) * area.width + x - area.x] = 0xff00ff;
  return { area, pixels };
}

test('the bands cover every changed pixel', () => {
  const point = fc.record({ x: fc.integer({ min: -20, max: 39 }), y: fc.integer({ min: 5, max: 84 }) });
  const property = fc.property(fc.array(point), (points) => {
    const bands = changedAreas(frameWith([]), frameWith(points), 6);
    expect(points.filter((each) => !bands.some((band) => contains(band, each)))).toEqual([]);
    expect(bands.length).toBeLessThanOrEqual(points.length);
  });
  fc.assert(property, { seed: 1 });
});

test('only what is new is stored', async () => {
  const saved = new Map();
  const store = new ScreenStore((file, image) => saved.set(file, image));
  const [top, bottom] = [
    { x: 0, y: 10 },
    { x: 3, y: 70 },
  ];
  const screens = [[], [top], [top, bottom], [bottom], []].map((points) => store.add(frameWith(points)));
  expect(screens.map((layers) => layers.map(({ file }) => file.match(/\d+/)[0]).join())).toEqual([
    '1',
    '1,2',
    '1,2,3',
    '1,3',
    '1',
  ]);
  expect(screens[3][1]).toMatchObject({ ...bottom, width: 1, height: 1 });
  expect(await Promise.all(saved.values())).toHaveLength(3);
  expect(store.add({ area, pixels: frameWith([]).pixels.fill(1) })).toMatchObject([area]);
});
