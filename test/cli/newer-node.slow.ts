// The binary brings its own Node, but the npm package runs on the user's.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { platformPackage } from '../../scripts/build/platform-packages.ts';
import { scratchFolder } from '../desktops/fixtures.ts';
import { pack } from '../desktops/package.ts';
import { expectWorkingPackage } from './installed-package.ts';

const NEWER_NODE = '24.24.0';

test(`on Node ${NEWER_NODE}, the package serves, reads, captures and works as a library`, {
  timeout: 400_000,
}, async () => {
  const node = resolve(platformPackage(`node-linux-${process.arch}`, NEWER_NODE), 'bin/node');
  const { project, desktop, agent } = await expectWorkingPackage(await pack(scratchFolder()), [node]);
  expect(agent.log).not.toMatch(/Warning/);

  const program = `const server = await (await import('da-mcp')).createServer();
    await server.call('da_move_mouse', { x: 7, y: 9 });
    await server.close();
    console.log(process.versions.node);`;
  const options = { cwd: project, env: desktop.env, encoding: 'utf8' as const };
  expect(execFileSync(node, ['--input-type=module', '--eval', program], options).trim()).toBe(NEWER_NODE);
  expect(desktop.pointer()).toEqual([7, 9]);
});
