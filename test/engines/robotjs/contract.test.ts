import { Agent } from '../../desktops/client.ts';
import { PACKAGE_SERVER } from '../../desktops/package.ts';
import { openGtkWitness } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { engineContract } from '../contract.ts';
import { installRobot } from './install.ts';

engineContract('robotjs', async (keep) => {
  const desktop = keep(await X11Desktop.start());
  const [witness, NODE_PATH] = await Promise.all([openGtkWitness(desktop), installRobot(desktop.home)]);
  const agent = await Agent.start({
    argv: PACKAGE_SERVER,
    env: { ...desktop.env, NODE_PATH, DA_MCP_ENGINE: 'robotjs' },
  });
  return { agent, witness };
});
