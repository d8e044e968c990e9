// A new project installs the packed library, and type-checks and runs the examples in the manual.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { locateColour, paint, scratchFolder, startAgent, startDesktop, textAt } from '../desktops/fixtures.ts';
import { install, pack } from '../desktops/package.ts';
import { playwrightEnv } from '../engines/playwright/browser.ts';
import { examplesIn } from '../scripting/helpers.ts';

const project = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
const examples = ['library.md', 'testing-an-app.md']
  .flatMap((page) => examplesIn(page, 'ts'))
  .map((code) => /^\/\/ (\S+)\n(.*)/s.exec(code));

const node = async (args, env = {}) =>
  (await promisify(execFile)(process.execPath, args, { cwd: project, env: { HOME: project, ...env } })).stdout;
const pinned = (name) => `${name}@${manifest.devDependencies[name]}`;

/** The compiler's complaints, with the package's own declarations checked too. */
function typeErrors(...files) {
  const options = '--noEmit --strict --module nodenext --target es2023 --types node --skipLibCheck false'.split(' ');
  return node([resolve('node_modules/typescript/bin/tsc'), ...options, ...files]).catch(
    (error) => error.stdout || error,
  );
}

async function desktopWithLabels() {
  const desktop = await startDesktop({ windowManager: false });
  await paint(desktop, textAt(40, 40, 'Save') + textAt(400, 300, 'Close'));
  return desktop;
}

beforeAll(async () => {
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await install(project, await pack(project), pinned('@types/node'));
  copyFileSync('test/scripting/vendor-gtk.py', join(project, 'vendor.py'));
  for (const [, name, code] of examples) writeFileSync(join(project, name), code);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test('the examples are those that run here', () => {
  expect(examples.map(([, name]) => name)).toEqual([
    'script.ts',
    'own-tool.ts',
    'own-engine.ts',
    'page.ts',
    'vendor.test.ts',
    'crash.check.ts',
  ]);
});

test('the types need no optional package, and catch a wrong argument', async () => {
  const wrong = `${readFileSync(join(project, 'own-tool.ts'))}\ncreateServer().call(clickAll, { labels: [1] });`;
  writeFileSync(join(project, 'wrong.ts'), wrong);
  const typed = `import { createServer } from 'da-mcp';
    const { call, desktop } = createServer();
    const { x, kind }: { x: number; kind: string } = (await call('da_snapshot')).data.items[0];
    await call('da_click', { x, y: kind });
    await desktop.call('da_key', { key: 'a', observe: 'changes', repeat: 2 });
    const answer: 'no' = await desktop.waitForAny({ yes: desktop.get('Yes') });`;
  writeFileSync(join(project, 'typed.ts'), typed);
  const errors = await typeErrors(
    'script.ts',
    'own-tool.ts',
    'own-engine.ts',
    'crash.check.ts',
    'wrong.ts',
    'typed.ts',
  );
  expect(errors.match(/^\S+\(\d+(?=,\d+\): error)/gm)).toEqual([
    'typed.ts(4',
    'typed.ts(5',
    'typed.ts(6',
    expect.stringMatching(/^wrong.ts/),
  ]);
});

test('a script calls tools, and ends by itself', async () => {
  const desktop = await desktopWithLabels();
  expect(await node(['script.ts'], desktop.env)).toBe(`Clicked at ${desktop.pointer()}\nThere is no question\n`);
  expect(desktop.pointer()[1]).toBeLessThan(45);
  expect((await locateColour(readFileSync(join(project, 'screen.png')), [0, 0, 0])).size).toEqual([1280, 720]);
});

test("a project's own tool is served beside the others, under the same checks", async () => {
  const desktop = await desktopWithLabels();
  const agent = await startAgent({ argv: [process.execPath, 'own-tool.ts'], cwd: project, env: desktop.env });
  const { tools } = await agent.client.listTools();
  expect(tools.at(-1)).toMatchObject({ name: 'click_all', inputSchema: { required: ['labels'] } });
  expect((await agent.try('click_all', { label: 'Save' })).text).toMatch(/^INVALID_ARGUMENT.*takes labels/);
  expect((await agent.call('click_all', { labels: '["Save", "Close"]' })).data).toEqual({ clicked: 2 });
  expect(desktop.pointer()[0]).toBeGreaterThan(400);
});

test("a project's own engine serves the built-in tools", async () => {
  expect(await node(['own-engine.ts'])).toBe('76800 green pixels\n');
});

test('with playwright-core added, a page is an engine', async () => {
  await install(project, pinned('playwright-core'));
  expect(await typeErrors('page.ts')).toBe('');
  const env = playwrightEnv(scratchFolder());
  expect(await node(['page.ts'], { ...env, BROWSER: join(env.HOME, 'chromium') })).toBe('Ada\n');
});

test('the examples of desktop tests pass side by side, and leave no trace', async () => {
  symlinkSync(resolve('node_modules/vitest'), join(project, 'node_modules/vitest'));
  expect(await typeErrors('--skipLibCheck', 'true', 'vendor.test.ts')).toBe('');
  const env = { PATH: process.env.PATH, NO_COLOR: '1' };
  const [vitest, nodeTest] = await Promise.all([
    node([resolve('node_modules/vitest/vitest.mjs'), 'run'], env),
    node(['--test', 'crash.check.ts'], env),
  ]);
  expect([vitest, nodeTest]).toEqual([expect.stringMatching(/Tests +1 passed/), expect.stringMatching(/pass 1/)]);
  expect(readdirSync(join(project, 'test-results'))).toEqual([]);
});
