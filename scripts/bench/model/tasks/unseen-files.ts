// The unseen tasks in file managers.
import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import type { Task } from '../stage.ts';
import { amountOf, contentsOf, KEYFILE, range, writeNamedFiles } from './materials.ts';

const downloads = range(22).map((number) => ({
  name: `${number % 4 ? 'receipt' : 'manual'}-${amountOf(number)}.txt`,
  year: 2022 + (number % 3),
}));

const projects = [
  'overview.txt',
  'overview.txt.bak',
  'Bakery/menu.txt',
  'Bakery/menu.txt.bak',
  'Bakery/bake-times.txt',
  'Garden/beds.csv',
  'Garden/Seeds/order.csv',
  'Garden/Seeds/order.csv.bak',
  'Website/index.html',
  'Website/index.html.bak',
  'Website/style.css',
  'Website/style.css.bak',
  'Website/restore.bak.txt',
];

export const FILE_TASKS: Record<string, Task> = {
  'nautilus-receipts': {
    kind: 'files',
    goal: 'In Files, make a folder "Tax 2023" in the open folder, and move the receipts that were last modified in 2023 into it.',
    setUp(stage) {
      for (const [index, { name, year }] of downloads.entries()) {
        const modified = new Date(year, 1 + (index % 10), 3 + index, 12);
        utimesSync(stage.write(`Paperwork/${name}`, name), modified, modified);
      }
      return { argv: ['nautilus', stage.path('Paperwork')], title: 'Paperwork', env: KEYFILE.env };
    },
    check: (stage) =>
      assert.deepEqual(
        contentsOf(stage, 'Paperwork'),
        Object.fromEntries(
          downloads.map(({ name, year }) => [
            year === 2023 && name.startsWith('receipt') ? `Tax 2023/${name}` : name,
            name,
          ]),
        ),
      ),
  },
  'dolphin-backups': {
    kind: 'files',
    goal: 'In Dolphin, get rid of every file whose name ends in .bak, in the open folder and all folders below it.',
    setUp(stage) {
      writeNamedFiles(stage, 'Projects', projects);
      return { argv: ['dolphin', stage.path('Projects')], title: 'Projects' };
    },
    check: (stage) =>
      assert.deepEqual(
        // Dolphin may keep a folder's view settings in it.
        stage.list('Projects').filter((name) => !name.endsWith('.directory')),
        projects.filter((name) => !name.endsWith('.bak')).sort(),
      ),
  },
};
