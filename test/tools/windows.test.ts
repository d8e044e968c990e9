import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Agent, BINARY } from '../desktops/client.ts';
import { startBoth, startDesktop } from '../desktops/fixtures.ts';
import { openTerminal } from '../desktops/terminal.ts';

const LEGIBLE = ['-fa', 'DejaVu Sans Mono', '-fs', '12'];
const titlesOf = async (agent) => (await agent.call('da_window_list')).data.windows.map(({ title }) => title);

test.for([true, false])('lists, focuses and types into windows (window manager: %s)', async (windowManager) => {
  const { desktop, agent } = await startBoth({ windowManager });
  const [first, second] = [await openTerminal(desktop, 'Notes'), await openTerminal(desktop, 'Notes é 2')];
  expect(await titlesOf(agent)).toEqual(['Notes é 2', 'Notes']);
  expect((await agent.call('da_window_focus', { title: 'NOTES' })).data).toMatchObject({
    pid: first.pid,
    app: 'XTerm',
    isFocused: true,
  });
  expect(await titlesOf(agent)).toEqual(['Notes', 'Notes é 2']);
  expect((await agent.try('da_window_focus', { title: 'note' })).text).toMatch(/^AMBIGUOUS.*"Notes", \d+ "Notes é 2"/);
  const { hwnd } = (await agent.call('da_window_focus', { title: '\\d$', match: 'regex' })).data;
  await agent.call('da_type', { text: 'one', window: 'Notes' });
  await agent.call('da_type', { text: 'two', window: hwnd });
  await expect.poll(() => [first.received(), second.received()]).toEqual(['one', 'two']);
});

test.for([['windowminimize'], ['set_desktop_for_window', '2']])(
  'brings a window back after %s',
  async ([command, ...rest]) => {
    const { desktop, agent } = await startBoth();
    await openTerminal(desktop, 'Hidden');
    const { hwnd } = (await agent.call('da_wait_for_window', { title: 'Hidden' })).data;
    desktop.run('xdotool', command, String(hwnd), ...rest);
    await expect
      .poll(async () => (await agent.try('da_ocr', { window: 'Hidden' })).text)
      .toMatch(/^NOT_FOUND.*da_window_focus/);
    expect((await agent.call('da_window_focus', { hwnd })).data).toMatchObject({ isVisible: true, isFocused: true });
  },
);

test('waits for a window to be renamed and to go', async () => {
  const { desktop, agent } = await startBoth();
  const { pid } = await openTerminal(desktop, 'Working');
  const patient = { timeoutMs: 600_000, intervalMs: 600_000 };
  const renamed = agent.call('da_wait_for_window', { title: 'Finished', ...patient });
  expect((await agent.try('da_wait_for_window', { title: 'Finished', timeoutMs: 50 })).text).toMatch(
    /^TIMEOUT.*"Working"/,
  );
  desktop.run('xdotool', 'getactivewindow', 'set_window', '--name', 'Finished');
  expect((await renamed).data.pid).toBe(pid);
  const closed = agent.call('da_wait_for_window', { title: 'Finished', gone: true, ...patient });
  process.kill(pid);
  expect((await closed).data).toEqual({ gone: true });
});

test("a window's scope leaves out what covers it, and its capture goes stale when it moves", async () => {
  const { desktop, agent } = await startBoth();
  const show = (title, geometry, text) =>
    desktop.open(['xterm', '-T', title, '-geometry', geometry, ...LEGIBLE, '-e', `echo ${text}; sleep 99`]);
  show('Below', '60x15+0+0', 'apples and pears');
  await agent.call('da_wait_for_text', { text: 'apples', window: 'Below' });
  show('Above', '25x3+100+120', 'ripe bananas');
  await agent.call('da_wait_for_text', { text: 'bananas' });
  expect((await agent.try('da_find_text', { text: 'bananas', window: 'Below' })).text).toMatch(/^NOT_FOUND/);
  const { text } = await agent.call('da_screenshot', { window: 'Below' });
  expect(text).toContain('"Above" covers part of it');
  desktop.run('wmctrl', '-r', 'Below', '-e', '0,300,300,-1,-1');
  await expect
    .poll(async () => (await agent.try('da_move_mouse', { x: 5, y: 5, image: /img\S+/.exec(text)[0] })).text)
    .toMatch(/^STALE/);
});

test('the terminal that started the server is neither matched nor typed into, unless it is named', async () => {
  const desktop = await startDesktop();
  const socket = join(desktop.home, 'mcp');
  const listener = createServer().listen(socket);
  onTestFinished(() => listener.close());
  // The server runs inside the terminal, and speaks MCP over a socket.
  const relay = join(desktop.home, 'relay.cjs');
  writeFileSync(
    relay,
    `const s = require('net').connect(process.argv[2], () => require('child_process').spawn(process.argv[3], { stdio: [s, s, 'ignore'] }));`,
  );
  const script = 'echo waiting for the build to finish; stty -icanon -echo; "$0" "$1" "$2" "$3" & exec cat > typed';
  desktop.open(
    ['xterm', '-T', 'Agent', ...LEGIBLE, '-e', 'sh', '-c', script, process.execPath, relay, socket, BINARY],
    { cwd: desktop.home },
  );
  const agent = await Agent.over((await once(listener, 'connection'))[0]);
  await desktop.untilFocused('Agent');

  await agent.call('da_wait_for_text', { text: 'build to finish', window: 'Agent' });
  expect((await agent.try('da_wait_for_text', { text: 'build to finish', timeoutMs: 200 })).text).toMatch(
    /^TIMEOUT.*client's own window/,
  );
  expect((await agent.try('da_type', { text: 'no' })).text).toMatch(/^PERMISSION_DENIED.*client's own window/);
  expect((await agent.try('da_key', { key: 'n' })).text).toMatch(/^PERMISSION_DENIED/);
  await agent.call('da_type', { text: 'yes', window: 'Agent' });
  await expect.poll(() => readFileSync(join(desktop.home, 'typed'), 'utf8')).toBe('yes');

  await agent.call('da_launch', {
    argv: ['xterm', '-T', 'Other', '-geometry', '40x3+400+400', ...LEGIBLE, '-e', 'echo the build to finish; sleep 99'],
    detached: false,
  });
  expect((await agent.call('da_wait_for_text', { text: 'build to finish' })).data.matches).toHaveLength(1);
});
