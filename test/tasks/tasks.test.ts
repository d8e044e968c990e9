import { test } from 'vitest';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { runTask } from './runner.ts';
import { TASKS } from './tasks.ts';

// Each task asserts the state that it leaves in its program.
test.for(Object.keys(TASKS))('%s', async (name) => {
  const desktop = await startDesktop({ width: 1366, height: 768 });
  await desktop.startBus();
  // It is for da_launch to switch accessibility on.
  const { ACCESSIBILITY_ENABLED, QT_LINUX_ACCESSIBILITY_ALWAYS_ON, ...env } = desktop.env;
  await runTask(await TASKS[name](desktop.home), await startAgent({ env: { ...env, TMPDIR: desktop.home } }));
});
