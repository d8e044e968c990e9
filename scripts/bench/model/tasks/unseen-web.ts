// The unseen tasks in web applications.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { cityOf, nameOf, range } from './materials.ts';
import { djangoAdmin, jupyter, type Notebook, ORDERS, savedBookmarks, savedOrders, shaarli } from './unseen-sites.ts';

const bookmarks = range(45).map((id) => ({
  title: `Visit to ${nameOf(id)}`,
  tags: `${cityOf(id).toLowerCase()} ${id % 4 ? 'work' : 'todo'}`,
  isPrivate: false,
}));
const loan = [
  'principal = 18000',
  'rate = 0.035',
  'years = 6',
  'print("debug", principal, rate)',
  'print(round(principal * (1 + rate) ** years))',
];

export const WEB_TASKS: Record<string, Task> = {
  'shaarli-tags': {
    kind: 'web',
    goal: `In Shaarli, rename the tag todo to later on all bookmarks, and make the bookmark "${bookmarks[33].title}" private.`,
    setUp: (stage) => shaarli(stage, bookmarks),
    check: (stage) =>
      assert.deepEqual(
        new Set(savedBookmarks(stage)),
        new Set(
          bookmarks.map(({ title, tags }, index) => ({
            title,
            tags: tags.replace('todo', 'later').split(' ').sort().join(' '),
            isPrivate: index === 33,
          })),
        ),
      ),
  },
  'django-purge': {
    kind: 'web',
    goal: "In Django's administration, delete the cancelled orders from Graz, except those that are express.",
    setUp: djangoAdmin,
    check: (stage) =>
      assert.deepEqual(
        savedOrders(stage),
        ORDERS.filter((order) => !/Graz\|cancelled.*\|0$/.test(order)),
      ),
  },
  'jupyter-rerun': {
    kind: 'web',
    goal: 'In the Jupyter notebook, change the rate to 0.042, delete the cell that prints "debug", run all cells, and save. Answer with the number that the last cell prints.',
    setUp: (stage) => jupyter(stage, loan),
    check(stage, answer) {
      const cells = (JSON.parse(stage.read('Notebooks/loan.ipynb')) as Notebook).cells.filter(
        ({ source }) => source.length > 0,
      );
      const owed = String(Math.round(18_000 * 1.042 ** 6));
      assert.deepEqual(
        cells.map(({ source }) => source.join('').trim()),
        loan.with(1, 'rate = 0.042').toSpliced(3, 1),
      );
      assert.ok(JSON.stringify(cells[3].outputs).includes(owed) && answer.includes(owed));
    },
  },
};
