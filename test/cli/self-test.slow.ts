import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { openTerminal } from '../desktops/terminal.ts';
import { runProgram } from '../desktops/windows.ts';

const PRIVATE = 'Quarterly salaries';
const statuses = (findings) => findings.map(({ name, status }) => `${name} ${status}`);

async function selfTest(desktop, ...flags) {
  const file = join(desktop.home, 'report.json');
  const outcome = await runProgram([BINARY, 'doctor', '--self-test', '--report', file, ...flags], desktop.env);
  return { ...outcome, report: readFileSync(file, 'utf8') };
}

test('on two displays it proves everything, touches nothing else, and restores the clipboard', async () => {
  const desktop = await startDesktop({ width: 2560, height: 720 });
  await desktop.startBus();
  desktop.run('xrandr', '--setmonitor', 'left', '1280/300x720/200+0+0', 'screen');
  desktop.run('xrandr', '--setmonitor', 'right', '1280/300x720/200+1280+0', 'none');
  const terminal = await openTerminal(desktop);
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_clipboard', { text: PRIVATE });

  const { status, output, report } = await selfTest(desktop, '--log', 'debug');
  const names = [
    'launching',
    'window capture',
    'click on display 0',
    'click on display 1',
    'typing',
    'clipboard',
    'controls',
    'menu',
  ];
  expect(statuses(JSON.parse(report).selfTest), output).toEqual(names.map((name) => `${name} ok`));
  expect([status, terminal.received(), report.includes(PRIVATE)]).toEqual([0, '', false]);
  await expect.poll(async () => (await agent.call('da_window_list')).data.windows).toHaveLength(1);
  expect((await agent.call('da_clipboard')).data.text).toBe(PRIVATE);
});

test('it passes at twice the scale, with an empty clipboard and no accessibility', async () => {
  const desktop = await startDesktop({ width: 2560, height: 1440 });
  desktop.env.GDK_SCALE = '2';
  const { status, output } = await selfTest(desktop, '--log', 'debug');
  expect(status, output).toBe(0);
});

test("a failure is reported without the tool's words, which name the user's windows", async () => {
  const desktop = await startDesktop();
  desktop.open(['xterm', '-T', PRIVATE]);
  await desktop.untilFocused(PRIVATE);
  const { status, output, report } = await selfTest(desktop, '--read-only');
  expect([status, JSON.parse(report).selfTest]).toEqual([
    1,
    [{ name: 'launching', status: 'failed', detail: 'a tool gave DISABLED' }],
  ]);
  expect(output + report).not.toMatch(new RegExp(`${PRIVATE}|da_launch`));
});

test("on a private desktop it passes too, and doctor says where that desktop's home is", async () => {
  const { status, output } = await selfTest(await startDesktop(), '--headless', '--log', 'debug');
  expect([status, output]).toEqual([0, expect.stringMatching(/ok +private desktop: its home is \//)]);
});
