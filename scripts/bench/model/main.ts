// Measures what tasks cost a real model. docs/performance.md says how to run it.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { report } from './report.ts';
import { serve } from './serve.ts';
import type { Task } from './stage.ts';
import { TUNING_TASKS } from './tasks/tuning.ts';
import { UNSEEN_TASKS } from './tasks/unseen.ts';
import { WAYS } from './ways.ts';

const SETS: Partial<Record<string, Record<string, Task>>> = { unseen: UNSEEN_TASKS, tuning: TUNING_TASKS };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    results: { type: 'string', default: 'build/model' },
    set: { type: 'string', default: 'unseen' },
    player: { type: 'string' },
  },
});
const [verb, ...names] = positionals;
const way = WAYS.find((name) => name === verb);
const tasks = Object.entries(SETS[values.set] ?? {}).filter(([name]) => names.length === 0 || names.includes(name));

if (verb === 'report') report(values.results);
else if (way && tasks.length > 0) serve(resolve(values.results), values.player ?? way, way, tasks);
else {
  console.error(
    `Give report, or ${WAYS.join(' or ')} and perhaps names of tasks from --set ${Object.keys(SETS).join(' or ')}.`,
  );
  process.exitCode = 2;
}
