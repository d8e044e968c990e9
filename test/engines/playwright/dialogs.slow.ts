import { expect, test } from 'vitest';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { PACKAGE_SERVER } from '../../desktops/package.ts';
import { playwrightEnv } from './browser.ts';

const PAGE = `<button onclick="confirm('Really?')">Delete</button><button onclick="alert('Saved')">Save</button>`;

test('an action whose question was cancelled says so, and one that only met an alert succeeds', async () => {
  const env = { ...playwrightEnv(scratchFolder()), DA_MCP_START_URL: `data:text/html,${PAGE}`, DA_MCP_HEADLESS: 'on' };
  const agent = await startAgent({ argv: PACKAGE_SERVER, env });
  const cancelled = /^UNSUPPORTED.*"Really\?".*Cancel/;
  expect((await agent.try('da_click_text', { text: 'Delete' })).text).toMatch(cancelled);
  expect((await agent.try('da_element', { action: 'press', name: 'Delete' })).text).toMatch(cancelled);
  await agent.call('da_click_text', { text: 'Save' });
});
