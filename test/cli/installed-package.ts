import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { paint, scratchFolder, startAgent, startDesktop, textAt } from '../desktops/fixtures.ts';
import { install } from '../desktops/package.ts';

/** Installs the package into a new project, from anything that npm takes, and has it read and capture a screen. */
export async function expectWorkingPackage(source, runtime = []) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{}');
  await install(project, source);
  const desktop = await startDesktop({ windowManager: false });
  await paint(desktop, textAt(40, 40, 'From the package'));
  const agent = await startAgent({
    argv: [...runtime, join(project, 'node_modules/.bin/da-mcp')],
    env: desktop.env,
    cwd: project,
  });
  expect((await agent.call('da_click_text', { text: 'From the package' })).data.y).toBeLessThan(45);
  expect((await agent.call('da_screenshot')).image.mimeType).toBe('image/png');
  return { project, desktop, agent };
}
