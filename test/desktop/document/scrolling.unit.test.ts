import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineText } from '../../../src/desktop/document/lines.ts';
import { readByScrolling } from '../../../src/desktop/document/scrolling.ts';
import { scrollingList } from './list.ts';

const LIMITS = { views: 10_000, ms: 600_000 };
const around = (rows) => ['Inbox', 'Ledger', ...rows.map((cells) => `| ${cells.join(' | ')} |`), 'Ready'];

async function read(rows, options = {}, limits = LIMITS) {
  const list = scrollingList({ rowAt: (row) => rows[row], count: rows.length, ...options });
  const start = list.position;
  const { lines, notes } = await readByScrolling(list, limits);
  return { lines: lines.map(lineText), notes, drift: list.position - start, list };
}

const numbered = (count) => Array.from({ length: count }, (_, row) => [`INV-${row}`, 'EUR']);

test('gives each row once, from any start and with any size of notch, and scrolls back', async () => {
  const shapes = fc.record({
    count: fc.integer({ min: 25, max: 90 }),
    rowHeight: fc.integer({ min: 16, max: 30 }),
    notch: fc.integer({ min: 15, max: 130 }),
    startNotches: fc.integer({ min: 0, max: 12 }),
  });
  await fc.assert(
    fc.asyncProperty(shapes, async ({ count, rowHeight, notch, startNotches }) => {
      const rows = numbered(count);
      const { lines, notes, drift } = await read(rows, { rowHeight, notch, start: startNotches * notch });
      expect(lines).toEqual(around(rows));
      expect(notes).toEqual([]);
      expect(drift).toBe(0);
    }),
    { seed: 7, numRuns: 150 },
  );
});

test('keeps rows that repeat, or says that it could not count them', async () => {
  const runs = fc.array(
    fc.record({ name: fc.constantFrom('Tea', 'Milk', 'Rye'), times: fc.integer({ min: 1, max: 22 }) }),
    { minLength: 3, maxLength: 8 },
  );
  let exact = 0;
  await fc.assert(
    fc.asyncProperty(runs, fc.constantFrom(20, 47, 60, 100), async (groups, notch) => {
      const rows = [...groups.flatMap(({ name, times }) => Array(times).fill([name, '2.50'])), ...numbered(14)];
      const { lines, notes, drift } = await read(rows, { notch });
      if (notes.length === 0) expect(lines).toEqual(around(rows));
      expect(drift).toBe(0);
      exact += Number(notes.length === 0);
    }),
    { seed: 11, numRuns: 200 },
  );
  expect(exact).toBeGreaterThan(150);
});

test('counts a run of identical rows that is longer than the view', async () => {
  const rows = [...numbered(20), ...Array(70).fill(['Tea', '2.50']), ...numbered(20)];
  expect(await read(rows)).toMatchObject({ lines: around(rows), notes: [] });
});

test('says so when identical rows at the end cannot be counted', async () => {
  const { notes } = await read([...numbered(20), ...Array(41).fill(['Tea', '2.50'])]);
  expect(notes).toEqual([expect.stringContaining('Identical rows')]);
});

test('what does not scroll is read once', async () => {
  const { lines, notes, list } = await read(numbered(1));
  expect(lines).toEqual(['Ledger', '| INV-0 | EUR |', 'Inbox', 'Ready']);
  expect(notes).toEqual([]);
  expect(list.position).toBe(0);
});

test('stops at its limit on an endless list, and scrolls back', async () => {
  const list = scrollingList({ rowAt: (row) => [`Post ${row}`], count: 1e9, start: 120 });
  const { lines, notes } = await readByScrolling(list, { views: 30, ms: 600_000 });
  expect(notes).toEqual(['It goes on: scrolling stops after 600 s or 30 views.']);
  const posts = lines.map(lineText).filter((line) => line.startsWith('Post'));
  expect(posts.length).toBeGreaterThan(100);
  expect(posts).toEqual(posts.map((_, row) => `Post ${row}`));
  expect(list.position).toBe(120);
});

test('says that rows may be missing when one notch skips some', async () => {
  const { notes, drift } = await read(numbered(60), { height: 100, notch: 140 });
  expect(notes).toEqual([expect.stringContaining('It may go on')]);
  expect(drift).toBe(0);
});

test('scrolls back after a failure', async () => {
  const list = scrollingList({ rowAt: (row) => [`Row ${row}`], count: 200, start: 180 });
  const { look } = list;
  list.look = () => (list.position > 900 ? Promise.reject(new Error('cancelled')) : look());
  await expect(readByScrolling(list, LIMITS)).rejects.toThrow('cancelled');
  expect(list.position).toBe(180);
});

test('ten times the rows take ten times the turns', async () => {
  const [few, many] = [await read(numbered(200)), await read(numbered(2000))];
  expect(many.lines).toHaveLength(2003);
  expect(many.list.turns).toBeLessThan(10 * few.list.turns);
});

test.for([3, 60, 61, 62])('scrolls back from the empty rows below a sheet of %d rows', async (count) => {
  const rows = numbered(count);
  const { lines, drift } = await read(rows, { rowAt: (row) => rows[row] ?? [], count: 65_536, notch: 100 });
  expect([lines.filter((line) => line.includes('INV-')).length, drift]).toEqual([count, 0]);
});
