// A launched app: real WebKitGTK and its real driver, behind CrabNebula's build of tauri-driver.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { standIns, startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { refIn } from '../../desktops/outline.ts';
import { childrenOf, isRunning } from '../../desktops/processes.ts';
import { APP_URL } from '../page/app.ts';
import { MINI_BROWSER, request, WEBKIT_ENV } from './drivers.ts';

const TAURI_DRIVER = fileURLToPath(import.meta.resolve('@crabnebula/tauri-driver/cli.js'));

const descendantsOf = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);

async function start(driverProgram = TAURI_DRIVER) {
  const desktop = await startDesktop({ height: 900 });
  const application = join(desktop.home, 'my app');
  const script = `#!/bin/sh\nprintf '%s\\n' $$ "$@" $DA_MCP_SECRET_PIN > "$HOME/started"\nexec ${MINI_BROWSER} --automation\n`;
  writeFileSync(application, script, { mode: 0o755 });
  const env = {
    ...desktop.env,
    ...WEBKIT_ENV,
    DA_MCP_ENGINE: 'webdriver',
    DA_MCP_SECRET_PIN: 'x9-secret',
    DA_MCP_TAURI_DRIVER: driverProgram,
  };
  const lines = (file) => readFileSync(join(desktop.home, file), 'utf8').trim().split('\n');
  return {
    agent: await startAgent({ env }),
    application,
    args: () => lines('started').slice(1),
    appPid: () => Number(lines('started')[0]),
  };
}

test('launches an app, operates it, and ends it with its driver', async () => {
  const { agent, application, ...seen } = await start();
  const { data } = await agent.call('da_tauri_launch', { application, args: ['two words', '$(x)'] });
  expect(data).toMatchObject({ state: 'ready', origin: 'launched' });
  // The app would have noted the secret too, had it been given it.
  expect(seen.args()).toEqual(['two words', '$(x)']);
  expect((await agent.try('da_tauri_launch', { application })).text).toMatch(/^BUSY/);
  expect((await agent.try('da_launch', { argv: [APP_URL] })).text).toMatch(/^UNSUPPORTED/);
  const session = `${data.driver}/session/${data.sessionId}`;
  const inApp = (script) => request('POST', `${session}/execute/sync`, { script: `return ${script}`, args: [] });
  await request('POST', `${session}/url`, { url: APP_URL });

  await agent.call('da_tauri_type', { selector: '#body', text: ',\n"Über" <b> 😀' });
  await agent.call('da_tauri_type', { selector: '#author', text: 'Ann', clear: true });
  await agent.call('da_tauri_click', { selector: '#save' });
  await agent.call('da_tauri_wait', { selector: '#status', text: 'saved 1' });
  expect(await inApp('[body.value, author.value]')).toEqual(['Dear diary,\n"Über" <b> 😀', 'Ann']);

  const { text } = await agent.call('da_snapshot');
  await agent.call('da_click', { ref: refIn(text, '"Save note"'), button: 'right' });
  await agent.call('da_click', { ref: refIn(text, '"Framed"') });
  await agent.call('da_tauri_click', { selector: '#deep' });
  await expect.poll(() => inApp('clicks')).toEqual(['save', 'menu of save', 'framed', 'deep']);

  const started = descendantsOf(agent.pid);
  expect(started).toContain(seen.appPid());
  expect((await agent.call('da_tauri_close')).data).toMatchObject({ closed: true, origin: 'launched' });
  await expect.poll(() => started.filter(isRunning)).toEqual([]);
  expect((await agent.try('da_screenshot')).text).toMatch(/^NO_DISPLAY: .*da_tauri_launch/);
});

test('starts an app again after it has crashed, and ends it on a signal', async () => {
  const { agent, application, ...seen } = await start();
  await agent.call('da_tauri_launch', { application });
  process.kill(seen.appPid(), 'SIGKILL');
  await expect.poll(async () => (await agent.call('da_tauri_status')).data.state).toBe('none');
  await agent.call('da_tauri_launch', { application });
  const started = descendantsOf(agent.pid);
  expect(started).toContain(seen.appPid());
  process.kill(agent.pid, 'SIGTERM');
  await expect.poll(() => [agent.pid, ...started].filter(isRunning)).toEqual([]);
});

test('says how to get a tauri-driver that is missing, and starts none for an app that is', async () => {
  const { agent, application } = await start(join(standIns({}).folder, 'tauri-driver'));
  expect((await agent.try('da_tauri_launch', { application })).text).toMatch(/^NOT_FOUND.*cargo install tauri-driver/);
  expect((await agent.try('da_tauri_launch', { application: `${application}2` })).text).toMatch(/^NOT_FOUND.*Build/);
});
