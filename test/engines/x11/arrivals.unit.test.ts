import { expect, test } from 'vitest';
import { arrivalCounter } from '../../../src/engines/x11/arrivals.ts';

test('a window that appears right after the first count is counted', async () => {
  // The X server hears of a new listener only with the next round trip, however fresh its last answer is.
  let [asked, subscribed] = [];
  const x = {
    lastAnswer: Infinity,
    atom: async () => 1,
    async sync() {
      subscribed = asked;
    },
  };
  const arrivals = arrivalCounter(x, {
    listen(listener) {
      asked = listener;
    },
  });
  const before = await arrivals();
  subscribed?.({ name: 'MapNotify' });
  expect(await arrivals()).toBeGreaterThan(before);
});
