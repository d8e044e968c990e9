// What whole tasks cost an agent, and what a snapshot costs.
import { Agent } from '../../test/desktops/client.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { runTask } from '../../test/tasks/runner.ts';
import { TASKS } from '../../test/tasks/tasks.ts';
import { race } from './timing.ts';

export async function benchTasks(): Promise<void> {
  for (const name of Object.keys(TASKS)) {
    const [own, usual] = [await runTask(name, 'withRefs'), await runTask(name, 'withScreenshots')];
    const share = (part: 'calls' | 'tokens'): string =>
      `${own[part]} of ${usual[part]} ${part} (${(own[part] / usual[part]).toFixed(2)})`;
    console.log(`${name.padEnd(50)} ${share('calls')}, ${share('tokens')}`);
  }
}

export async function benchSnapshot(): Promise<void> {
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  await desktop.startBus();
  const agent = await Agent.start({ env: desktop.env });
  await agent.call('da_launch', { argv: ['gtk3-widget-factory'], detached: false, observe: 'changes' });
  await race({
    step: 'Snapshot of gtk3-widget-factory',
    runs: 41,
    entrants: { 'da-mcp': () => agent.call('da_snapshot') },
  });
  console.log(`Its outline has ${Buffer.byteLength((await agent.call('da_snapshot')).text)} bytes.`);
  await agent.stop();
  await desktop.stop();
}
