// Each real-program task is done once through MCP, and its recording is then run on a larger screen.
// REPLAY_ROUNDS says how often.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../desktops/client.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { removeFolder } from '../desktops/processes.ts';
import { X11Desktop } from '../desktops/x11.ts';
import { runTask } from '../tasks/runner.ts';
import { TASKS, untilDone } from '../tasks/tasks.ts';
import { command } from './helpers.ts';

const ROUNDS = Number(process.env.REPLAY_ROUNDS ?? 1);
const ROUND_TIMEOUT_MS = 240_000;

/** Sets the task up anew in the same folder, which the recording names. */
async function withTask(name, home, size, work) {
  await removeFolder(home);
  mkdirSync(home);
  const desktop = await X11Desktop.start(size);
  try {
    await desktop.startBus();
    const task = await TASKS[name](home);
    return await work(task, { ...desktop.env, HOME: home, TMPDIR: desktop.home });
  } finally {
    await desktop.stop();
  }
}

async function record(task, env) {
  const agent = await Agent.start({ env });
  try {
    await runTask(task, agent);
    return { script: (await agent.call('da_recording')).text, argv: task.argv };
  } finally {
    await agent.stop();
  }
}

test.for(Object.keys(TASKS))('%s', { timeout: (ROUNDS + 1) * ROUND_TIMEOUT_MS }, async (name) => {
  const folder = scratchFolder();
  const home = join(folder, 'home');
  const { script, argv } = await withTask(name, home, { width: 1366, height: 768 }, record);
  for (let round = 1; round <= ROUNDS; round++) {
    await withTask(name, home, { width: 1920, height: 1080 }, async (task, env) => {
      // A task's site gets a new port each time.
      writeFileSync(join(folder, 'replay.js'), script.replace(argv.at(-1), task.argv.at(-1)));
      const { status, stderr } = await command(['run', join(folder, 'replay.js')], env);
      expect(status, `Round ${round}: ${stderr}\n${script}`).toBe(0);
      await untilDone(task);
    });
  }
});
