import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, startAgent } from '../desktops/fixtures.ts';

async function refusal(argv, engine) {
  const agent = await startAgent({ argv, env: { HOME: scratchFolder(), DA_MCP_ENGINE: engine } });
  return (await agent.try('da_screenshot')).text;
}

test.for([
  ['playwright', '`npm install playwright-core`'],
  ['robotjs', '`npm install robotjs`'],
  ['pi-helper', 'DA_MCP_PI_LOADER'],
])('%s says how to get what it lacks', async ([engine, advice]) => {
  expect(await refusal([BINARY], engine)).toMatch(/^UNSUPPORTED.*single binary. Install the da-mcp package with npm/);
  const alone = scratchFolder();
  cpSync('dist/package', alone, { recursive: true });
  cpSync('package.json', join(alone, 'package.json'));
  const text = await refusal([process.execPath, join(alone, 'da-mcp.js')], engine);
  expect(text).toMatch(/^UNSUPPORTED/);
  expect(text).toContain(advice);
});
