import { expect, test } from 'vitest';
import { runTask } from './runner.ts';
import { TASKS } from './tasks.ts';

test.for(Object.keys(TASKS))('%s', async (name) => {
  const { calls, tokens } = await runTask(name, 'withRefs');
  expect(calls).toBeLessThanOrEqual(3);
  expect(tokens).toBeLessThan(2400);
});
