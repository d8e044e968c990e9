import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scoreFolder } from '../../scripts/screens/score.ts';
import { paint, startBoth } from '../desktops/fixtures.ts';

test('reads the labelled screens', async () => {
  const score = await scoreFolder(join(import.meta.dirname, '../screens'));
  expect(score.share('found'), score.misses.join(' | ')).toBeGreaterThanOrEqual(0.98);
  expect(score.share('listed')).toBeGreaterThanOrEqual(0.95);
  expect(score.share('wrongPlace')).toBeLessThanOrEqual(0.005);
  expect(score.share('lookalike')).toBe(0);
  expect(score.share('kind')).toBeGreaterThanOrEqual(0.85);
  expect(score.share('state')).toBeGreaterThanOrEqual(0.85);
});

test('wallpaper yields no text', async () => {
  const { desktop, agent } = await startBoth({ windowManager: false });
  const spread = (index, step, size) => (index * step * 7919) % size;
  const shards = Array.from({ length: 700 }, (_, at) => {
    const [x, y] = [spread(at, 13, 1280), spread(at, 31, 719)];
    return `<path d="M${x} ${y}l${spread(at, 3, 151) - 70} ${spread(at, 5, 131) - 60}l${spread(at, 7, 109) - 50} ${spread(at, 11, 97)}z" fill="hsl(${spread(at, 1, 360)},70%,${20 + spread(at, 17, 61)}%)"/>`;
  });
  const clouds =
    '<filter id="f"><feTurbulence baseFrequency="0.02" numOctaves="5"/></filter><rect width="100%" height="100%" filter="url(#f)"/>';
  for (const wallpaper of [`<rect width="100%" height="100%" fill="#234"/>${shards.join('')}`, clouds]) {
    await paint(desktop, wallpaper);
    const { elements } = (await agent.call('da_ocr')).data;
    expect(elements.filter(({ text }) => text)).toEqual([]);
    expect(elements.length).toBeLessThanOrEqual(3);
  }
});

test('lists an icon with its box', async () => {
  const { desktop, agent } = await startBoth({ windowManager: false });
  await paint(
    desktop,
    '<path d="M100 101h8l3 3h11v16h-22z" fill="none" stroke="#333" stroke-width="2"/><text x="300" y="115">Documents of the year</text>',
  );
  expect((await agent.call('da_ocr')).data.elements).toMatchObject([
    { kind: 'icon', text: '', bbox: { x: 99, y: 100 } },
    { kind: 'label' },
  ]);
});
