import type { Agent } from '../desktops/client.ts';
import { type Step, type Task, untilDone } from './tasks.ts';

/** Launches the task's program, does the task, and waits for its effect. */
export async function runTask(task: Task, agent: Agent): Promise<void> {
  const batch = async (...steps: Step[]): Promise<string> =>
    (await agent.call('da_batch', { steps: steps.map(([tool, args]) => ({ tool, args })), observe: 'changes' })).text;
  await task.perform(await batch(['da_launch', { argv: task.argv, detached: false }], task.ready), batch);
  await untilDone(task);
}
