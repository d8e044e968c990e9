// The unseen tasks in programs that speak another language than the goal.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { cityOf, contentsOf, found, KEYFILE, range, subRip, writeNamedFiles } from './materials.ts';

const archived = [
  'contracts/lease.txt',
  'contracts/lease-draft.txt',
  'contracts/power.txt',
  'letters/bank.txt',
  'readme.txt',
];

/** Those from the fifth on come later by the delay. */
const subtitles = (delayMs: number): string =>
  subRip(
    range(14).map((number) => {
      const start = number * 6000 + (number >= 5 ? delayMs : 0);
      return [start, start + 3000, `Day ${number}: we reach ${cityOf(number)}.`];
    }),
  );

export const LANGUAGE_TASKS: Record<string, Task> = {
  'ark-chinese': {
    kind: 'language',
    goal: 'In Ark, which is in Chinese, extract only lease.txt, so that it becomes ~/Desk/lease.txt. Then delete lease-draft.txt from the archive.',
    setUp(stage) {
      writeNamedFiles(stage, '.', archived);
      stage.run('zip', '-rm', 'papers.zip', 'contracts', 'letters', 'readme.txt');
      writeNamedFiles(stage, 'Desk', ['todo.txt']);
      return { argv: ['ark', stage.path('papers.zip')], title: 'papers.zip', env: { LANGUAGE: 'zh_CN' } };
    },
    check(stage) {
      assert.deepEqual(contentsOf(stage, 'Desk'), { 'lease.txt': archived[0], 'todo.txt': 'todo.txt' });
      assert.deepEqual(
        found(stage.run('unzip', '-Z1', 'papers.zip'), /^(.*[^/\n])$/gm).sort(),
        archived.toSpliced(1, 1),
      );
    },
  },
  'gaupol-russian': {
    kind: 'language',
    goal: 'In Gaupol, which is in Russian, make subtitle 5 and all after it appear and vanish 2 seconds later, and save.',
    setUp: (stage) => ({
      argv: ['gaupol', stage.write('journey.srt', subtitles(0))],
      title: 'journey.srt',
      env: { ...KEYFILE.env, LANGUAGE: 'ru' },
    }),
    check: (stage) => assert.equal(stage.read('journey.srt').trim(), subtitles(2000)),
  },
};
