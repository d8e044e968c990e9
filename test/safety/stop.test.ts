import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { startAgent, startBoth, startDesktop } from '../desktops/fixtures.ts';
import { until } from '../desktops/processes.ts';
import { openProgram } from '../engines/x11/stage.ts';

/** A terminal has variables that clients do not pass on to their servers. */
const command = ({ home }, ...words: string[]) =>
  spawnSync(BINARY, words, { env: { HOME: home, XDG_STATE_HOME: join(home, 'elsewhere') }, encoding: 'utf8' });

const POINT = { x: 100, y: 100 };
const actions = (folder: string) => ({
  da_screenshot: { savePath: join(folder, 'new.png') },
  da_click: POINT,
  da_double_click: POINT,
  da_move_mouse: POINT,
  da_mouse_button: { action: 'down' },
  da_drag: { x1: 1, y1: 1, x2: 50, y2: 50 },
  da_draw_path: {
    points: [
      [1, 1],
      [50, 50],
    ],
  },
  da_scroll: { ...POINT, dy: 1 },
  da_type: { text: 'a' },
  da_key: { key: 'a' },
  da_click_text: { text: 'Go' },
  da_element: { action: 'press', name: 'Go' },
  da_menu: { path: ['File'] },
  da_batch: { steps: [{ tool: 'da_key', args: { key: 'a' } }] },
  da_script: { code: "await desktop.key('a')" },
  da_window_focus: { title: 'Notes' },
  da_window_manage: { action: 'close', window: 'Notes' },
  da_clipboard: { text: 'a' },
  da_launch: { argv: [BINARY, 'resume'] },
  da_write_file: { path: join(folder, 'new'), content: 'a' },
});

test('every tool that can change anything is refused by a stopped server, running or new', async () => {
  const desktop = await startDesktop();
  const env = { ...desktop.env, DA_MCP_FILE_ROOTS: desktop.home };
  const [running, notes] = await Promise.all([startAgent({ env }), openProgram(desktop, "show('Notes')")]);
  await desktop.untilFocused('Notes');
  const pointer = desktop.pointer();
  expect(command(desktop, 'stop').status).toBe(0);
  for (const agent of [running, await startAgent({ env })]) {
    for (const { name, annotations } of (await agent.client.listTools()).tools) {
      if (annotations.readOnlyHint) continue;
      expect((await agent.try(name, actions(desktop.home)[name])).text, name).toMatch(/^PAUSED/);
    }
    await agent.call('da_screenshot');
  }
  expect([desktop.pointer(), existsSync(join(desktop.home, 'new'))]).toEqual([pointer, false]);
  expect(command(desktop, 'resume').status).toBe(0);
  await running.call('da_type', { text: 'z', window: 'Notes' });
  await expect.poll(notes.log).toEqual(['z']);
});

test('a stop ends an action under way, and releases buttons that are held between calls', async () => {
  const { desktop, agent } = await startBoth();
  const drawing = agent.try('da_draw_path', {
    points: [
      [10, 10],
      [600, 600],
    ],
    modifiers: ['shift'],
    durationMs: 30_000,
  });
  await expect.poll(() => desktop.heldInput()).toHaveLength(2);
  command(desktop, 'stop');
  expect((await drawing).text).toMatch(/^PAUSED/);
  expect(desktop.heldInput()).toEqual([]);

  command(desktop, 'resume');
  await agent.call('da_mouse_button', { action: 'down' });
  expect(desktop.heldInput()).toHaveLength(1);
  command(desktop, 'stop');
  await expect.poll(() => desktop.heldInput(), { timeout: 5000 }).toEqual([]);
});

test.for([
  ['as its child', 'env -i HOME="$HOME" sh -c "$0" "$@"'],
  ['after it has been let go', 'sh -c "$0" "$@" >/dev/null 2>&1 &'],
])('a resume that an agent arranged before the stop is refused %s', async ([, wrapper]) => {
  const { desktop, agent } = await startBoth();
  const go = join(desktop.home, 'go');
  const said = join(desktop.home, 'said');
  const later = 'until [ -e "$1" ]; do sleep 0.02; done; "$0" resume 2>"$2.new"; mv "$2.new" "$2"';
  await agent.call('da_launch', { argv: ['sh', '-c', wrapper, later, BINARY, go, said], timeoutMs: 200 });
  command(desktop, 'stop');
  writeFileSync(go, '');
  await until('the attempt', () => existsSync(said));
  expect(readFileSync(said, 'utf8')).toContain('an agent started this command');
  expect((await agent.try('da_click', POINT)).text).toMatch(/^PAUSED/);
});

test('status names each server, its client and its last call, without what was typed', async () => {
  const { desktop, agent } = await startBoth();
  await openProgram(desktop, "show('Notes')");
  await desktop.untilFocused('Notes');
  await agent.call('da_type', { text: 'hunter2', window: 'Notes' });
  await expect
    .poll(() => command(desktop, 'status').stdout)
    .toMatch(new RegExp(`Server ${agent.pid} .*\\n  da-mcp-tests: da_type \\(ok\\)`));
  expect(command(desktop, 'status', '--json').stdout).not.toContain('hunter2');
  process.kill(agent.pid, 'SIGKILL');
  await expect.poll(() => command(desktop, 'status').stdout).toContain('No server is running');
});
