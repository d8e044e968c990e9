import { test } from 'vitest';
import { runTask } from './runner.ts';
import { TASKS } from './tasks.ts';

// Each task asserts the state that it leaves in its program.
test.for(Object.keys(TASKS))('%s', (name) => runTask(name, 'withRefs'));
