import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { untilQuiet } from '../../src/safety/person/quiet-hook.ts';

let now = 0;
vi.mock('../../src/base/async.ts', () => ({
  pause: async (ms: number) => {
    now += ms;
  },
}));
beforeEach(() => {
  now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
});
afterEach(() => vi.restoreAllMocks());

/** The call arrives at time 0. It gives the time at which the action may begin. */
async function startOf(inputTimes: number[], isMidText?: boolean) {
  const idleMs = async () => now - Math.max(...inputTimes.filter((time) => time <= now));
  await untilQuiet(
    { idleMs, isMidText: isMidText === undefined ? undefined : () => isMidText },
    new AbortController().signal,
  );
  return now;
}

const every = (gapMs: number) => Array.from({ length: 200 }, (_, index) => index * gapMs - 10);

test('nobody there costs no wait', async () => {
  expect(await startOf([])).toBe(0);
  expect(await startOf([-401], false)).toBe(0);
});

test.for([false, undefined])(
  'an approval whose key comes up after the call costs half a second at most (%s)',
  async (isMidText) => {
    expect(await startOf([-5, 90], isMidText)).toBe(490);
  },
);

test('a slow typist is not cut off between two keys', async () => {
  await expect(startOf(every(1200), true)).rejects.toThrow(/^INTERRUPTED/);
});

test('where text cannot be told, input that goes on is given time for a pause between words', async () => {
  expect(await startOf([-10, 200, 400, 1300])).toBe(2800);
});

test('steady input is refused within three seconds', async () => {
  await expect(startOf(every(100), false)).rejects.toThrow(/^INTERRUPTED/);
  expect(now).toBeLessThanOrEqual(3000);
});
