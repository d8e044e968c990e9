import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../../desktops/client.ts';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { isRunning } from '../../desktops/processes.ts';
import { xvfbOf } from '../../desktops/watched.ts';

const PERSON = {
  WAYLAND_DISPLAY: 'wayland-0',
  DBUS_SESSION_BUS_ADDRESS: 'unix:path=/person/bus',
  SSH_AUTH_SOCK: '/person/ssh',
  PULSE_SERVER: '/person/pulse',
  TMUX: '/person/tmux',
  SOME_API_KEY: '/person/key',
  DA_MCP_SECRET_PW: 'hunter2-secret',
};

async function startHeadless(flags = [], HOME = scratchFolder()) {
  const agent = await startAgent({ argv: [BINARY, '--headless', ...flags], env: { HOME, ...PERSON } });
  const { output, note } = (await agent.call('da_launch', { argv: ['env'], timeoutMs: 10_000 })).data;
  return { agent, note, env: Object.fromEntries(output.split('\n').map((line) => line.split(/=(.*)/))) };
}

test('gives a managed 1366x768 desktop, apart from the real one and closed to others', async () => {
  const { agent, env } = await startHeadless(['--headless-env', 'TMUX,DA_MCP_SECRET_PW']);
  expect((await agent.call('da_list_displays')).data).toMatchObject({
    scale: 1,
    virtualScreen: { width: 1366, height: 768 },
  });
  expect(env.WAYLAND_DISPLAY).toBeUndefined();
  expect(Object.keys(env).filter((name) => /\/person\/|SECRET/.test(name + env[name]))).toEqual(['TMUX']);
  expect([env.XDG_CONFIG_HOME, env.XDG_RUNTIME_DIR]).toEqual([join(env.HOME, '.config'), dirname(env.XAUTHORITY)]);
  const askManager = (XAUTHORITY) =>
    spawnSync('wmctrl', ['-m'], { env: { PATH: process.env.PATH, DISPLAY: env.DISPLAY, XAUTHORITY } }).status;
  expect([askManager(env.XAUTHORITY), askManager('/dev/null')]).toEqual([0, 1]);
});

test.for(['SIGTERM', 'SIGKILL'])('a desktop of a given size ends when the server gets %s', async (signal) => {
  const { agent, env } = await startHeadless(['800x600', '--headless-home', 'Temporary']);
  expect((await agent.call('da_list_displays')).data.virtualScreen.width).toBe(800);
  const { pid } = (await agent.call('da_launch', { argv: ['xterm', '-T', 'Tenant'] })).data;
  await agent.call('da_wait_for_window', { title: 'Tenant' });
  process.kill(agent.pid, signal);
  await expect
    .poll(() => [isRunning(pid), existsSync(env.XDG_RUNTIME_DIR), existsSync(env.HOME)])
    .toEqual([false, false, false]);
});

test('says what to install when Xvfb is missing', async () => {
  const agent = await startAgent({ env: { DA_MCP_HEADLESS: '1', PATH: scratchFolder() } });
  expect((await agent.try('da_screenshot')).text).toMatch(/^NO_DISPLAY.*install xvfb/);
});

test('desktops that run at once have a lasting home each, which a killed server gives back', async () => {
  const user = scratchFolder();
  const [first, second] = await Promise.all([startHeadless([], user), startHeadless([], user)]);
  const homes = [1, 2].map((number) => join(user, `.local/share/da-mcp/desktops/${number}`));
  expect([first.env.HOME, second.env.HOME].sort()).toEqual(homes);
  expect([first.note, first.agent.log]).toEqual(Array(2).fill(expect.stringContaining(first.env.HOME)));
  const intruder = await startAgent({ argv: [BINARY, '--headless', '--headless-home', homes[0]], env: { HOME: user } });
  expect((await intruder.try('da_list_displays')).text).toMatch(/^BUSY: another private desktop/);

  const profile = join(first.env.HOME, '.config/libreoffice/4');
  mkdirSync(profile, { recursive: true });
  for (const file of [join(profile, '.lock'), join(first.env.HOME, 'letter.txt')]) writeFileSync(file, 'Dear all');
  process.kill(first.agent.pid, 'SIGKILL');
  await expect.poll(() => isRunning(first.agent.pid)).toBe(false);
  const { env } = await startHeadless([], user);
  expect([readFileSync(join(env.HOME, 'letter.txt'), 'utf8'), existsSync(join(profile, '.lock'))]).toEqual([
    'Dear all',
    false,
  ]);
});

test('says once that the desktop was replaced, which keeps even a temporary home', async () => {
  const { agent, env } = await startHeadless(['--headless-home', 'temporary']);
  writeFileSync(join(env.HOME, 'letter.txt'), 'Dear all');
  process.kill(xvfbOf(agent.pid), 'SIGKILL');
  await expect.poll(async () => (await agent.try('da_window_list')).text).toMatch(/died and was replaced/);
  const { data } = await agent.call('da_launch', { argv: ['sh', '-c', 'cat ~/letter.txt'], timeoutMs: 10_000 });
  expect([data.output, data.note]).toEqual(['Dear all', undefined]);
});
