import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal, withKeys } from '../../src/scripting/rows/journal.ts';
import { planRun } from '../../src/scripting/rows/plan.ts';
import { scratchFolder } from '../desktops/fixtures.ts';

const rowsOf = (ids) => withKeys([...ids].map((id, at) => ({ number: at + 2, cells: { id } })));

/** The ids that a run enters, after one on a, b, c and d in which a was done, b failed and c was under way. */
function entered(ids, options, outcomes = ['done', 'failed', 'unsure']) {
  const earlier = rowsOf('abcd');
  const entries = outcomes.map((outcome, at) => [earlier[at].key, { key: earlier[at].key, row: at + 2, outcome }]);
  const { toRun } = planRun(rowsOf(ids), new Map(entries), options);
  return toRun.map(({ cells }) => cells.id).join('');
}

test.for([
  ['the same file', 'abcd', { resume: true }, 'bd'],
  ['a sorted file', 'dcba', { resume: true }, 'db'],
  ['a corrected row and a new one', 'aBcde', { resume: true }, 'Bde'],
  ['a second row like a finished one', 'abcda', { resume: true }, 'bda'],
  ['a row to redo', 'abcd', { redo: [4] }, 'bcd'],
  ['a row that was entered by hand', 'abcd', { markDone: [3] }, 'd'],
  ['a restart', 'abcd', { restart: true }, 'abcd'],
  ['other rows', 'xy', {}, 'xy'],
])('with %s', ([, ids, options, wanted]) => {
  expect(entered(ids, options)).toBe(wanted);
});

test('what could enter a row twice is refused', () => {
  expect(() => entered('abcd', {})).toThrow(/2 of these 4 rows.*--resume/);
  expect(() => entered('Abcd', { resume: true })).toThrow(/row 2 is no longer in the file/);
  expect(() => entered('abCd', { resume: true })).toThrow(/row 4 is no longer in the file/);
  expect(() => entered('abcd', { redo: [9] })).toThrow(/no data in row 9/);
});

test('a run that finished can be repeated', () => {
  expect(entered('abcd', {}, ['done', 'done', 'done', 'done'])).toBe('abcd');
});

test('a journal survives half a line, and names other damage', () => {
  const file = join(scratchFolder(), 'journal.jsonl');
  const add = (key, outcome) => {
    const journal = new Journal(file);
    journal.add({ key, row: 2, outcome });
    journal.close();
  };
  add('a', 'unsure');
  appendFileSync(file, '{"key":"a","row":2,"outc');
  add('b', 'done');
  expect([...new Journal(file).entries.values()].map(({ outcome }) => outcome)).toEqual(['unsure', 'done']);
  writeFileSync(file, 'Row,Outcome\n');
  expect(() => new Journal(file)).toThrow(/damaged/);
});
