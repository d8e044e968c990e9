import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { BINARY } from '../desktops/client.ts';
import { startAgent } from '../desktops/fixtures.ts';
import { isRunning, until } from '../desktops/processes.ts';
import { connectTo, freePort, launchRecorder, newUser, startUnattended, watchAddresses } from '../desktops/watched.ts';
import { colourAt, launchBrowser, placeOf } from './browser.ts';

const RECORDER_COLOUR = [200, 30, 90];
const MARKUP = '<img src=x onerror=alert(1)>';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
  return () => browser.close();
});

async function open(address, options = {}) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

const statusOf = (page) => page.getByRole('status').textContent();
const button = (page, name) => page.getByRole('button', { name });

function openSocket(address, secret = new URL(address).hash.slice(1), headers = {}) {
  const socket = new WebSocket(new URL(address).origin, ['da-mcp-watch', secret], { headers });
  onTestFinished(() => socket.terminate());
  return socket.on('error', () => undefined);
}

test("shows a stdio server's desktop, its calls as text, and its target", async () => {
  const user = newUser({ DA_MCP_SECRET_PW: 'correct-horse' });
  const agent = await startAgent({ argv: [BINARY, '--headless', '800x600'], env: user.env });
  const page = await open((await watchAddresses(user, '--view-only'))[0]);
  await launchRecorder(agent, user.home, MARKUP);
  await expect.poll(() => colourAt(page, 200, 200)).toEqual(RECORDER_COLOUR);
  await agent.try('da_window_focus', { title: 'correct-horse' });
  await page.getByText('da_window_focus').waitFor();
  const calls = await page.locator('#calls').textContent();
  expect([calls.includes(MARKUP), calls.includes('correct-horse'), await page.locator('img').count()]).toEqual([
    true,
    false,
    0,
  ]);
  const [x, y] = await placeOf(page, 200, 150);
  // The mark fades after a while.
  const mark = await until('the mark', async () => {
    await agent.call('da_click', { x: 200, y: 150 });
    return page.locator('#target-point').boundingBox();
  });
  expect(Math.hypot(mark.x + mark.width / 2 - x, mark.y + mark.height / 2 - y)).toBeLessThan(2);
  await expect.poll(() => page.locator('#calls li').first().textContent()).toMatch(/^da_click.* ms.*x: 200, y: 150/);
  expect([await statusOf(page), await page.getByRole('button').count()]).toEqual([
    expect.stringContaining('view only'),
    0,
  ]);
});

test('a person answers a call for help by keyboard in a narrow window, unseen by the agent', async () => {
  const user = newUser();
  const { agent, log } = await startUnattended(['--trace', join(user.home, 'trace'), '--log', 'trace'], user);
  const typed = await launchRecorder(agent, user.home);
  const page = await open((await watchAddresses(user))[0], { viewport: { width: 360, height: 640 } });
  const waiting = agent.try('da_wait_for_window', { title: 'Never', timeoutMs: 100_000 });
  expect((await agent.try('da_ask_for_help', { reason: MARKUP, timeoutMs: 0 })).text).toMatch(/^TIMEOUT: nobody/);
  const help = agent.call('da_ask_for_help', { timeoutMs: 100_000 });
  await page.getByRole('alert').getByText(MARKUP).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await button(page, 'Hand back').waitFor();
  expect((await waiting).text).toMatch(/^PAUSED/);
  for (const [tool, args] of [
    ['da_screenshot', {}],
    ['da_type', { text: 'agent' }],
  ])
    expect((await agent.try(tool, args)).text).toMatch(/^PAUSED: a person/);

  await page.keyboard.type('Zebra7é');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
  await devtools.send('Input.insertText', { text: '你' });
  // Ctrl+A under a Russian layout.
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'ф', code: 'KeyA', modifiers: 2 });
  await page.evaluate(() => navigator.clipboard.writeText('пароль\n'));
  for (const key of ['Control+v', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect.poll(typed).toBe('Zebra7é你\x01пароль\t\r');

  await page.keyboard.press('F8');
  await page.keyboard.press('Enter');
  expect((await help).data).toEqual({ outcome: 'handed back' });
  expect((await agent.call('da_type', { text: '!', window: 'Recorder' })).text).toMatch(/person has used the desktop/);
  await expect.poll(typed).toMatch(/\r!$/);
  const [trace] = readdirSync(join(user.home, 'trace'));
  expect(readFileSync(join(user.home, 'trace', trace, 'trace.jsonl'), 'utf8') + log()).not.toMatch(/Zebra|пароль/);
});

test('passes the mouse on, lists the other desktops, and finds its way back after a restart', async () => {
  const flags = ['--watch-port', String(await freePort())];
  const server = await startUnattended(flags);
  const { user, agent, pid } = server;
  await startUnattended([], user);
  const typed = await launchRecorder(agent, user.home);
  const addresses = await watchAddresses(user);
  const page = await open(addresses[0], { viewport: { width: 900, height: 500 } });
  expect(await page.getByRole('link').getAttribute('href')).toBe(addresses[1]);

  const help = agent.call('da_ask_for_help', { reason: 'Log in' });
  await button(page, 'Decline').waitFor();
  // Another client's work does not end the request.
  await (await connectTo(server)).call('da_move_mouse', { x: 1, y: 1 });
  await button(page, 'Decline').click();
  expect((await help).data).toEqual({ outcome: 'declined' });
  await button(page, 'Take over').click();
  await button(page, 'Hand back').waitFor();
  await expect.poll(() => colourAt(page, 200, 200)).toEqual(RECORDER_COLOUR);
  await page.mouse.click(...(await placeOf(page, 200, 150)), { button: 'right' });
  await page.mouse.wheel(0, 100);
  await page.mouse.down();
  // xterm reports a button's number, the cell, and M for a press or m for a release.
  const buttons = () => typed().replace(/.\[<(\d+);\d+;\d+(.)/g, '$1$2 ');
  await expect.poll(buttons).toBe('2M 2m 65M 0M ');

  // A page that goes away lets go of the button, but the agent stays paused.
  await page.reload();
  await expect.poll(buttons).toBe('2M 2m 65M 0M 0m ');
  await expect.poll(() => statusOf(page)).toMatch(/paused until/);
  await button(page, 'Hand back').click();
  await expect.poll(async () => (await agent.try('da_get_mouse_position')).data?.x / 10).toBeCloseTo(20, 0);

  process.kill(pid, 'SIGKILL');
  await expect.poll(async () => [isRunning(pid), await statusOf(page)]).toEqual([false, 'Reconnecting…']);
  await startUnattended(flags, user);
  await expect.poll(() => colourAt(page, 200, 200)).toEqual([0, 0, 0]);
});

test('lets in only its own secrets, from its own page, and lets a viewer do nothing', async () => {
  const { user, agent, token, origin } = await startUnattended();
  const [[control], [view]] = [await watchAddresses(user), await watchAddresses(user, '--view-only')];
  const closeCode = async (socket) => (await once(socket, 'close'))[0];
  expect(await closeCode(openSocket(control, token))).toBe(4401);
  expect((await fetch(`${origin}/${new URL(control).hash.slice(1)}`)).status).toBe(401);
  for (const headers of [{ origin: 'http://evil.example' }, { origin: 'http://127.0.0.1:1' }, { host: 'evil.example' }])
    expect((await once(openSocket(control, undefined, headers), 'error'))[0].message).toMatch(/403/);

  const viewer = openSocket(view);
  let heard = '';
  viewer.on('message', (data) => {
    heard += data;
  });
  await expect.poll(() => heard).toContain('"state"');
  viewer.send('{"type":"takeOver"}');
  expect([await closeCode(viewer), heard.includes(new URL(control).hash)]).toEqual([1008, false]);
  await agent.call('da_move_mouse', { x: 1, y: 1 });
});
