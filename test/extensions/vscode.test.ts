// One editor serves all these tests, as it takes seconds to start. Each puts back the settings that it changes.
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { howToGet, pathWith } from '../../scripts/setup/conda.mjs';
import { VERSION } from '../../src/base/product.ts';
import { TOOLS } from '../../src/tools/list.ts';
import { Agent } from '../desktops/client.ts';
import { locateColour, paint, startAgent } from '../desktops/fixtures.ts';
import { testWith } from '../desktops/optional-program.ts';
import { isRunning } from '../desktops/processes.ts';
import { X11Desktop } from '../desktops/x11.ts';
import { Editor, type EditorWindow, writeJson } from './editor.ts';

const test = testWith('code-server', howToGet('code-server'), pathWith('code-server'));

const MARK = { x: 200, y: 100, width: 60, height: 40 };
const MCP_PREFIX = 'mcp_da-mcp_';
const SLOWLY = { timeout: 60_000, interval: 100 };

let desktop: X11Desktop;
let editor: Editor;
let window: EditorWindow;
let port: number;

const inHome = (path) => join(desktop.home, path);
const readJson = (path) => JSON.parse(readFileSync(inHome(path), 'utf8'));
const token = () => readFileSync(inHome('.config/da-mcp/token'), 'utf8');

async function listener(at = 0) {
  const server = createServer((socket) => socket.destroy()).listen(at, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

/** Below those that the system hands out, which another test could get while the server is stopped. */
async function freePort() {
  const candidate = randomInt(20_000, 30_000);
  const server = await listener(candidate).catch(() => undefined);
  if (!server) return freePort();
  await once(server.close(), 'close');
  return candidate;
}

/** This editor's servers, by their command lines. */
function servers(flag) {
  const commandOf = (pid) => (isRunning(pid) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : '');
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        return commandOf(pid).startsWith(editor.extensions) && commandOf(pid).includes(flag);
      } catch {
        return false;
      }
    });
}

const httpServers = () => servers('--transport=http');

async function toolsOverHttp() {
  const agent = await Agent.overHttp(`http://127.0.0.1:${port}/${token()}`);
  const { tools } = await agent.client.listTools().finally(() => agent.stop());
  return tools.map(({ name }) => name);
}

async function toolsOverMcp() {
  await window.command('workbench.mcp.startServer', 'da-mcp.da-mcp/da-mcp');
  return (await window.toolNames()).flatMap((name) =>
    name.startsWith(MCP_PREFIX) ? name.slice(MCP_PREFIX.length) : [],
  );
}

async function setForTest(key, value, afterwards = undefined) {
  onTestFinished(() => window.set(key, afterwards));
  await window.set(key, value);
}

async function startForTest() {
  onTestFinished(() => window.command('daMcp.stopHttpServer'));
  return window.notificationOf('daMcp.startHttpServer');
}

beforeAll(async () => {
  desktop = await X11Desktop.start({ windowManager: false });
  await paint(desktop, `<rect x="${MARK.x}" y="${MARK.y}" width="${MARK.width}" height="${MARK.height}" fill="#f00"/>`);
  port = await freePort();
  editor = new Editor(desktop);
  // Plain and nested keys, in the workspace and in the remote machine's settings, which a dev container can write.
  const loosening = { 'daMcp.tools': { da_launch: true } };
  writeJson(inHome('project/.vscode/settings.json'), {
    ...loosening,
    'daMcp.http': { autoStart: true },
    'daMcp.tools.da_key': true,
    'daMcp.environment': { DA_MCP_FILE_ROOTS: desktop.home },
  });
  writeJson(join(editor.data, 'Machine/settings.json'), loosening);
  await editor.start({ 'daMcp.http.port': port, 'daMcp.tools.da_launch': false, 'daMcp.tools.da_key': false });
  window = await editor.open(inHome('project'));
});

afterAll(async () => {
  await editor?.stop();
  await desktop?.stop();
});

test('the screenshot tool returns an image of the desktop, and the size tool its size', async () => {
  const { image, text } = await window.invoke('da_screenshot');
  expect(image.mimeType).toBe('image/png');
  expect(await locateColour(image.bytes, [255, 0, 0])).toEqual({ size: [1280, 720], box: MARK });
  expect(text).toContain('primary display');
  expect(JSON.parse((await window.invoke('da_list_displays')).text).displays).toMatchObject([
    { pixels: { width: 1280, height: 720 } },
  ]);

  await expect(window.invoke('da_screenshot', { displayId: 7 })).rejects.toThrow('DISPLAY_NOT_FOUND');
  await expect(window.invoke('da_screenshot', { savePath: inHome('screen.png') })).rejects.toThrow('DISABLED');
  expect(existsSync(inHome('screen.png'))).toBe(false);
});

test('the chat offers the two tools after #, unless they are turned off', async () => {
  onTestFinished(() => window.command('workbench.action.closeAuxiliaryBar'));
  const offered = () => window.suggestionsFor('#screen');
  await expect.poll(offered, SLOWLY).toEqual(['#screenshot', '#screenSize']);
  await setForTest('daMcp.tools.da_list_displays', false);
  await expect.poll(offered, SLOWLY).toEqual(['#screenshot']);
});

test('the manifest has a setting for each tool, and keeps the extension beside the window', async () => {
  const { extensionKind } = await window.evaluate(
    ({ extensions }) => extensions.getExtension('da-mcp.da-mcp').packageJSON,
  );
  expect(extensionKind).toEqual(['ui', 'workspace']);
  const defaults = await window.evaluate(({ workspace }) => workspace.getConfiguration('daMcp').inspect('tools'));
  expect(defaults.defaultValue).toEqual(Object.fromEntries(TOOLS.map(({ name }) => [name, true])));
});

test('the editor starts the MCP server, and takes a screenshot through it', async () => {
  await expect.poll(toolsOverMcp, SLOWLY).toEqual(expect.arrayContaining(['da_screenshot', 'da_click']));
  const { image } = await window.invoke(`${MCP_PREFIX}da_screenshot`);
  expect((await locateColour(image.bytes, [255, 0, 0])).box).toEqual(MARK);
});

test("the servers, and so the programs that they launch, get neither the workspace nor the editor's variables", async () => {
  expect(await window.evaluate(() => process.env.ELECTRON_RUN_AS_NODE)).toBe('1');
  await startForTest();
  await window.invoke('da_list_displays');
  await expect.poll(toolsOverMcp, SLOWLY).toContain('da_click');
  await expect.poll(() => servers('serve')).toHaveLength(3);
  for (const pid of servers('serve')) {
    expect(readlinkSync(`/proc/${pid}/cwd`)).toBe(desktop.home);
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/(^|\0)(ELECTRON_RUN_AS_NODE|VSCODE_)/);
  }
});

test('a workspace and a remote machine neither start the server nor turn tools on', async () => {
  const merged = await window.evaluate(({ workspace }) => workspace.getConfiguration('daMcp'));
  expect(merged).toMatchObject({ http: { autoStart: true }, tools: { da_launch: true } });

  expect(await window.notificationOf('daMcp.showHttpStatus')).toContain('is stopped');
  await startForTest();
  await expect.poll(toolsOverMcp, SLOWLY).toContain('da_click');
  for (const names of [await toolsOverHttp(), await toolsOverMcp()])
    expect(names.filter((name) => /^da_(launch|key|read_file|click)$/.test(name))).toEqual(['da_click']);
});

test("a tool's setting turns it off in every server that is running, and on again", async () => {
  await startForTest();
  await window.invoke('da_screenshot');
  await setForTest('daMcp.tools.da_screenshot', false);
  const withoutIt = (names) => names.includes('da_click') && !names.includes('da_screenshot');
  await expect.poll(toolsOverHttp).toSatisfy(withoutIt);
  await expect.poll(toolsOverMcp, SLOWLY).toSatisfy(withoutIt);
  await expect(window.invoke('da_screenshot')).rejects.toThrow('DISABLED');

  await window.set('daMcp.tools.da_screenshot', true);
  await expect.poll(toolsOverHttp).toContain('da_screenshot');
  expect((await window.invoke('da_screenshot')).image).toBeDefined();
});

test("the server's other settings apply, and a bad one stops every server with a message", async () => {
  await startForTest();
  await setForTest('daMcp.environment', {
    DA_MCP_READ_ONLY: 'on',
    DA_MCP_FILE_ROOTS: desktop.home,
    DA_MCP_LOG: 'error',
  });
  await expect.poll(toolsOverHttp).toSatisfy((names) => names.includes('da_read_file') && !names.includes('da_click'));
  await expect.poll(toolsOverMcp, SLOWLY).toContain('da_read_file');
  await window.set('daMcp.environment', { DA_MCP_READ_ONLY: 'perhaps' });
  await window.notification('DA_MCP_READ_ONLY is "perhaps"');
  await expect.poll(() => servers('serve')).toEqual([]);
});

test('commands start the HTTP server, move it to another port and stop it', async () => {
  const item = window.page.locator('.statusbar-item', { hasText: 'da-mcp' });
  expect(await startForTest()).toContain(`is running at http://127.0.0.1:${port}/mcp`);
  await item.waitFor();
  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await window.page.getByRole('button', { name: 'Copy Address with Token' }).click();
  await expect
    .poll(() => window.evaluate(({ env }) => env.clipboard.readText()))
    .toBe(`http://127.0.0.1:${port}/${token()}`);

  const asked = window.command('daMcp.setHttpPort');
  const box = window.page.locator('.quick-input-box input');
  await box.fill('70000');
  await window.page.locator('.quick-input-message', { hasText: 'from 1 to 65535' }).waitFor();
  port = await freePort();
  await box.fill(String(port));
  await box.press('Enter');
  await asked;
  await expect.poll(toolsOverHttp).toContain('da_click');
  expect(httpServers()).toHaveLength(1);
  expect(readJson('editor/User/settings.json')['daMcp.http.port']).toBe(port);

  await window.command('daMcp.stopHttpServer');
  expect(httpServers()).toEqual([]);
  await item.waitFor({ state: 'hidden' });
});

test('a port that is taken and a server that dies are reported', async () => {
  const other = await listener();
  onTestFinished(() => other.close());
  await setForTest('daMcp.http.port', other.address().port, port);
  expect(await startForTest()).toContain(`Port ${other.address().port} on 127.0.0.1 is taken`);

  await window.set('daMcp.http.port', port);
  await startForTest();
  process.kill(httpServers()[0], 'SIGKILL');
  await window.notification('The HTTP server has ended: SIGKILL');
  expect(await window.notificationOf('daMcp.showHttpStatus')).toContain('is stopped');
});

async function setUp(client, transport) {
  await window.command('notifications.clearAll');
  const finished = window.command('daMcp.setUpClients');
  await window.page.getByPlaceholder('Which clients?').fill(client);
  await window.pick(client);
  await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await window.pick(transport);
  await finished;
  await window.notification(`${client}: set up in`);
}

test('other clients are set up with a binary outside the extension, or with the HTTP server', async () => {
  writeJson(inHome('.cursor/mcp.json'), { mcpServers: { other: { command: 'other' } } });
  await setUp('Cursor', 'stdio');
  const { other, 'da-mcp': entry } = readJson('.cursor/mcp.json').mcpServers;
  expect(other).toEqual({ command: 'other' });
  expect(entry.command).toBe(inHome('.local/share/da-mcp/vscode/da-mcp'));
  const agent = await startAgent({ argv: [entry.command, ...entry.args], env: desktop.env });
  expect((await agent.call('da_screenshot')).image).toBeDefined();
  expect((await agent.try('da_key', { key: 'a' })).text).toContain('DISABLED');

  await setUp('Cursor', 'HTTP');
  await window.notification('Start HTTP Server');
  expect(readJson('.cursor/mcp.json').mcpServers['da-mcp']).toEqual({
    url: `http://127.0.0.1:${port}/mcp`,
    headers: { Authorization: `Bearer ${token()}` },
  });
});

test('a window of another profile starts the server and updates the copy; the server passes between windows, and ends with the last', async () => {
  const copy = inHome('.local/share/da-mcp/vscode/da-mcp');
  mkdirSync(dirname(copy), { recursive: true });
  rmSync(copy, { force: true });
  writeFileSync(copy, '#!/bin/sh\necho 0.0.1\n', { mode: 0o755 });
  await window.set('daMcp.http.autoStart', true);
  mkdirSync(inHome('empty'));
  await editor.addProfile(window, 'Other');
  const refused = await editor.open(inHome('empty'), 'Other');
  // There the remote settings hide the user's, so nothing starts until they are gone.
  await refused.notification('daMcp.tools.da_launch belongs in your user settings');
  expect(httpServers()).toEqual([]);
  writeJson(join(editor.data, 'Machine/settings.json'), {});
  await refused.page.close({ runBeforeUnload: true });
  const second = await editor.open(inHome('empty'), 'Other');
  await expect.poll(toolsOverHttp, SLOWLY).toContain('da_click');
  expect(await toolsOverHttp()).not.toContain('da_launch');
  await expect.poll(() => execFileSync(copy, ['--version'], { encoding: 'utf8' }).trim(), SLOWLY).toBe(VERSION);
  await expect.poll(() => readdirSync(dirname(copy))).toEqual(['da-mcp']);

  expect(await window.notificationOf('daMcp.showHttpStatus')).toContain('in another window');
  await window.command('daMcp.stopHttpServer');
  await expect.poll(httpServers).toEqual([]);

  await second.command('daMcp.startHttpServer');
  expect(await window.notificationOf('daMcp.startHttpServer')).toContain('in another window');
  const [first] = httpServers();
  await second.page.close({ runBeforeUnload: true });
  await expect.poll(httpServers, SLOWLY).toSatisfy((pids) => pids.length === 1 && pids[0] !== first);
  await expect.poll(toolsOverHttp).toContain('da_click');

  const [host, last] = [await window.evaluate(() => process.pid), httpServers()[0]];
  process.kill(host, 'SIGKILL');
  await expect.poll(() => isRunning(last)).toBe(false);
});
