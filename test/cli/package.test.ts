import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { paint, scratchFolder, startAgent, startDesktop, textAt } from '../desktops/fixtures.ts';
import { install, PACKAGE_SERVER, pack } from '../desktops/package.ts';

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout;

/** A repository with the work tree as it is now, committed or not. */
async function repositoryCopy() {
  const folder = scratchFolder();
  const files = (await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(folder, file));
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'All');
  return folder;
}

const sources = {
  'npm pack': pack,
  'a git URL': async () => `git+file://${await repositoryCopy()}`,
};

test.for(Object.keys(sources))(
  'installed from %s, the package reads and captures',
  { timeout: 400_000 },
  async (source) => {
    const project = scratchFolder();
    writeFileSync(join(project, 'package.json'), '{}');
    await install(project, await sources[source](project));
    const desktop = await startDesktop({ windowManager: false });
    await paint(desktop, textAt(40, 40, 'From the package'));
    const agent = await startAgent({
      argv: [join(project, 'node_modules/.bin/da-mcp')],
      env: desktop.env,
      cwd: project,
    });
    expect((await agent.call('da_click_text', { text: 'From the package' })).data.y).toBeLessThan(45);
    expect((await agent.call('da_screenshot')).image.mimeType).toBe('image/png');
  },
);

test("the package writes a client's configuration", async () => {
  const HOME = scratchFolder();
  const [node, server] = PACKAGE_SERVER;
  await promisify(execFile)(node, [server, 'install', 'cursor'], { env: { HOME } });
  expect(JSON.parse(readFileSync(join(HOME, '.cursor/mcp.json'), 'utf8')).mcpServers['da-mcp'].args).toContain(server);
});
