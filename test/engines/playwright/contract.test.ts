import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent } from '../../desktops/client.ts';
import { PACKAGE_SERVER } from '../../desktops/package.ts';
import { serveWitnessPage } from '../../desktops/witness.ts';
import { engineContract } from '../contract.ts';
import { controlsContract } from '../controls-contract.ts';
import { playwrightEnv } from './browser.ts';

async function start(keep) {
  const home = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
  keep({ stop: () => rmSync(home, { recursive: true, maxRetries: 5 }) });
  const { witness, url } = await serveWitnessPage(home);
  const env = { ...playwrightEnv(home), DA_MCP_START_URL: url, DA_MCP_HEADLESS: '1000x900' };
  return { agent: await Agent.start({ argv: PACKAGE_SERVER, env }), witness };
}

engineContract('Chromium through Playwright', start, { lacks: ['pids', 'side buttons'] });
controlsContract('controls through Playwright', start, {
  lacks: ['clipboard', 'minimize', 'maximize', 'placing', 'closing'],
});
