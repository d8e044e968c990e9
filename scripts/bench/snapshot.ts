// What a snapshot costs.
import { Agent } from '../../test/desktops/client.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { race } from './timing.ts';

export async function benchSnapshot(): Promise<void> {
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  await desktop.startBus();
  const agent = await Agent.start({ env: desktop.env });
  await agent.call('da_launch', { argv: ['gtk3-widget-factory'], detached: false, observe: 'changes' });
  await race({
    step: 'Snapshot of gtk3-widget-factory',
    runs: 41,
    entrants: { full: () => agent.call('da_snapshot'), brief: () => agent.call('da_snapshot', { brief: true }) },
  });
  for (const brief of [false, true]) {
    const { text } = await agent.call('da_snapshot', { brief });
    console.log(`Its ${brief ? 'brief' : 'full'} outline has ${Buffer.byteLength(text)} bytes.`);
  }
  await agent.stop();
  await desktop.stop();
}
