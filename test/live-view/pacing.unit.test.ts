import { expect, test } from 'vitest';
import { Pacing } from '../../src/live-view/pacing.ts';

test('a burst of changes is shown at once, endless change slowly, and a quiet time restores the burst', () => {
  const pacing = new Pacing();
  let now = 0;
  function update() {
    const rest = pacing.restAfter(now, now + 10);
    now += 10 + rest;
    return Math.round(rest);
  }
  expect([update(), update(), update(), update(), update()]).toEqual([16, 16, 16, 80, 80]);
  now += 1000;
  expect(update()).toBe(16);
});
