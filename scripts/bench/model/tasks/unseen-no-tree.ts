// The unseen tasks in programs that have no accessibility tree.
import assert from 'node:assert/strict';
import { chmodSync, statSync } from 'node:fs';
import type { Task } from '../stage.ts';
import { found, range, writeNamedFiles } from './materials.ts';

const shared = ['agenda.txt', 'budget.csv', 'minutes.txt', 'rota.csv', 'salaries-old.csv', 'salaries.csv'];

export const NO_TREE_TASKS: Record<string, Task> = {
  'grace-labels': {
    kind: 'no tree',
    goal: 'In Grace, give the graph the title "Yeast growth", label the X axis "Hours" and the Y axis "Cells", let the Y axis end at 150, and save.',
    setUp(stage) {
      stage.write(
        'counts.dat',
        range(12)
          .map((hour) => `${hour} ${hour * hour}\n`)
          .join(''),
      );
      stage.run('gracebat', '-nosafe', '-noprint', 'counts.dat', '-saveall', 'yeast.agr');
      stage.write('before.agr', stage.read('yeast.agr'));
      return { argv: ['xmgrace', stage.path('yeast.agr')], title: 'yeast.agr' };
    },
    check(stage) {
      const lines = (file: string): string[] =>
        found(stage.read(file).replaceAll(/ +/g, ' '), /^(?!@timestamp def)(.+)/gm);
      const before = lines('before.agr');
      const after = lines('yeast.agr');
      assert.equal(after.length, before.length);
      assert.deepEqual(
        after.filter((line, index) => line !== before[index]),
        ['@ world 0, 0, 20, 150', '@ title "Yeast growth"', '@ xaxis label "Hours"', '@ yaxis label "Cells"'],
      );
    },
  },
  'xfe-permissions': {
    kind: 'no tree',
    goal: 'In Xfe, let the group write to rota.csv as well, and take all access to salaries.csv away from everyone but its owner. Type no shell command.',
    setUp(stage) {
      writeNamedFiles(stage, 'Shared', shared);
      for (const name of shared) chmodSync(stage.path(`Shared/${name}`), 0o644);
      stage.write('.config/xfe/xferc', '[OPTIONS]\nroot_warn=0\n');
      return { argv: ['xfe', stage.path('Shared')], title: 'Shared' };
    },
    check(stage) {
      const changed: Partial<Record<string, string>> = { 'rota.csv': '664', 'salaries.csv': '600' };
      assert.deepEqual(
        stage.list('Shared').map((name) => [name, (statSync(stage.path(`Shared/${name}`)).mode & 0o7777).toString(8)]),
        shared.map((name) => [name, changed[name] ?? '644']),
      );
    },
  },
};
