import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../desktops/fixtures.ts';
import { PACKAGE_SERVER, pack } from '../desktops/package.ts';
import { expectWorkingPackage } from './installed-package.ts';

test('installed from npm pack, the package reads and captures', { timeout: 400_000 }, async () => {
  await expectWorkingPackage(await pack(scratchFolder()));
});

test("the package writes a client's configuration", async () => {
  const HOME = scratchFolder();
  const [node, server] = PACKAGE_SERVER;
  await promisify(execFile)(node, [server, 'install', 'cursor'], { env: { HOME } });
  expect(JSON.parse(readFileSync(join(HOME, '.cursor/mcp.json'), 'utf8')).mcpServers['da-mcp'].args).toContain(server);
});
