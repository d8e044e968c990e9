import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../../desktops/client.ts';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { isRunning } from '../../desktops/processes.ts';

async function startHeadless(...size) {
  const agent = await startAgent({
    argv: [BINARY, '--headless', ...size],
    env: { HOME: scratchFolder(), WAYLAND_DISPLAY: 'wayland-0', DBUS_SESSION_BUS_ADDRESS: 'unix:path=/real' },
  });
  const { output } = (await agent.call('da_launch', { argv: ['env'], timeoutMs: 10_000 })).data;
  return { agent, env: Object.fromEntries(output.split('\n').map((line) => line.split(/=(.*)/))) };
}

test('gives a managed 1366x768 desktop, apart from the real one and closed to others', async () => {
  const { agent, env } = await startHeadless();
  expect((await agent.call('da_list_displays')).data).toMatchObject({
    scale: 1,
    virtualScreen: { width: 1366, height: 768 },
  });
  expect(env.WAYLAND_DISPLAY).toBeUndefined();
  expect(env.DBUS_SESSION_BUS_ADDRESS).not.toContain('/real');
  const askManager = (XAUTHORITY) =>
    spawnSync('wmctrl', ['-m'], { env: { PATH: process.env.PATH, DISPLAY: env.DISPLAY, XAUTHORITY } }).status;
  expect([askManager(env.XAUTHORITY), askManager('/dev/null')]).toEqual([0, 1]);
});

test.for(['SIGTERM', 'SIGKILL'])('a desktop of a given size ends when the server gets %s', async (signal) => {
  const { agent, env } = await startHeadless('800x600');
  expect((await agent.call('da_list_displays')).data.virtualScreen.width).toBe(800);
  const { pid } = (await agent.call('da_launch', { argv: ['xterm', '-T', 'Tenant'] })).data;
  await agent.call('da_wait_for_window', { title: 'Tenant' });
  process.kill(agent.pid, signal);
  await expect.poll(() => [isRunning(pid), existsSync(dirname(env.XAUTHORITY))]).toEqual([false, false]);
});

test('says what to install when Xvfb is missing', async () => {
  const agent = await startAgent({ env: { DA_MCP_HEADLESS: '1', PATH: scratchFolder() } });
  expect((await agent.try('da_screenshot')).text).toMatch(/^NO_DISPLAY.*install xvfb/);
});
