import { Agent } from '../../desktops/client.ts';
import { serveWitnessPage } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { engineContract } from '../contract.ts';
import { controlsContract } from '../controls-contract.ts';
import { BROWSER_CAPABILITIES, startWebKitDriver } from './drivers.ts';

async function start(keep) {
  const desktop = keep(await X11Desktop.start({ height: 900 }));
  const { witness, url } = await serveWitnessPage(desktop.home);
  const env = {
    HOME: desktop.home,
    DA_MCP_ENGINE: 'webdriver',
    DA_MCP_WEBDRIVER_URL: await startWebKitDriver(desktop),
    DA_MCP_WEBDRIVER_CAPABILITIES: JSON.stringify(BROWSER_CAPABILITIES),
  };
  const agent = await Agent.start({ env });
  await agent.call('da_launch', { argv: [url] });
  return { agent, witness: await witness.ready() };
}

engineContract('WebKitWebDriver', start, { lacks: ['pids', 'side buttons'] });
controlsContract('controls in WebKitWebDriver', start, {
  lacks: ['clipboard', 'minimize', 'maximize', 'placing', 'closing'],
});
