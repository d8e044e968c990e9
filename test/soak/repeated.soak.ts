// Scripts, shell sessions and live views, each started and ended many times on one server.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { startBoth, startDesktop } from '../desktops/fixtures.ts';
import { footprintOf, isRunning, until } from '../desktops/processes.ts';
import { openTerminal } from '../desktops/terminal.ts';
import { launchRecorder, startUnattended, watchAddresses } from '../desktops/watched.ts';
import { command } from '../scripting/helpers.ts';
import { expectFlat } from './footprints.ts';

const ROUNDS = 10;
const LONG = { timeout: 900_000 };

const linesUpTo = (count) => Array.from({ length: count }, (_, turn) => `${turn}\n`).join('');

/** Numbers the turns through all the rounds, and gives the footprint after each round. */
async function inRounds(pid, turns, takeTurn) {
  const footprints = [];
  for (let turn = 0; turn < ROUNDS * turns; turn++) {
    await takeTurn(turn);
    if ((turn + 1) % turns === 0) footprints.push(footprintOf(pid));
  }
  return footprints;
}

test('1,000 scripts, of which some throw, run out of memory or are cancelled', LONG, async () => {
  const { desktop, agent } = await startBoth();
  const terminal = await openTerminal(desktop, 'Sink');
  const footprints = await inRounds(agent.pid, 100, async (turn) => {
    const type = `await desktop.call('da_type', { text: '${turn}\\n', window: 'Sink' });`;
    const run = (rest, signal) => agent.try('da_script', { code: type + rest }, signal);
    if (turn % 50 === 10) expect((await run('throw new Error("planned")')).text).toContain('planned');
    else if (turn % 50 === 20)
      expect((await run('for (const all = []; ; ) all.push(new Uint8Array(1e6));')).text).toMatch(/memory/);
    else if (turn % 50 === 30) {
      const cancel = new AbortController();
      const endless = run('for (;;);', cancel.signal);
      await until('the line', () => terminal.received().endsWith(`\n${turn}\n`));
      cancel.abort();
      await expect(endless).rejects.toThrow();
    } else expect((await run(`return Array(1e4).fill(${turn}).at(-1)`)).text).toContain(`Returned: ${turn}`);
  });
  await expect.poll(terminal.received).toBe(linesUpTo(ROUNDS * 100));
  expect(desktop.heldInput()).toEqual([]);
  expectFlat('Scripts', footprints);
});

test('a run of 1,000 rows', LONG, async () => {
  const desktop = await startDesktop();
  const terminal = await openTerminal(desktop, 'Sink');
  writeFileSync(join(desktop.home, 'rows.csv'), `turn\n${linesUpTo(ROUNDS * 100)}`);
  writeFileSync(
    join(desktop.home, 'type.js'),
    "await desktop.call('da_type', { text: row.turn + '\\n', window: 'Sink' });",
  );
  const run = command(['run', 'type.js', '--rows', 'rows.csv'], desktop.env);
  onTestFinished(() => run.child.kill());
  // Each footprint is taken in the middle of its hundred rows, since the process ends after the last.
  const footprints = await inRounds(run.child.pid, 1, (round) =>
    until('the rows', () => terminal.received().includes(`\n${100 * round + 30}\n`), 120_000),
  );
  expect(await run).toMatchObject({ status: 0 });
  await expect.poll(terminal.received).toBe(linesUpTo(ROUNDS * 100));
  // A new process gathers garbage for some thousand rows before V8 first frees it all.
  expectFlat('Rows', footprints, 1.25);
});

test('300 commands in one shell session, of which some are killed while they hold a key', LONG, async () => {
  const desktop = await startDesktop();
  const terminal = await openTerminal(desktop, 'Sink');
  const call = (...words) => command(['call', '--session', 'soak', ...words], desktop.env);
  const close = () => command(['session', 'close', 'soak'], desktop.env);
  onTestFinished(close);
  await call('da_screenshot');
  const { pid } = JSON.parse(readFileSync(join(desktop.home, '.local/share/da-mcp/sessions/soak.json'), 'utf8'));
  const footprints = await inRounds(pid, 15, async (turn) => {
    if (turn % 15 === 5) {
      const held = call('da_key', '--key', 'Shift', '--holdMs', '60000');
      await expect.poll(() => desktop.heldInput()).toHaveLength(1);
      held.child.kill('SIGKILL');
      await expect.poll(() => desktop.heldInput()).toEqual([]);
    }
    const endings = await Promise.all([
      call('da_type', JSON.stringify({ text: `${turn}\n`, window: 'Sink' })),
      call(['da_window_list', 'da_screenshot', 'da_get_mouse_position'][turn % 3]),
    ]);
    expect(endings).toMatchObject([{ status: 0 }, { status: 0 }]);
  });
  await expect.poll(terminal.received).toBe(linesUpTo(ROUNDS * 15));
  await close();
  await expect.poll(() => isRunning(pid)).toBe(false);
  expectFlat('Session', footprints);
});

/** Speaks as the live view's page does. */
async function openViewer(address) {
  const { origin, hash } = new URL(address);
  const socket = new WebSocket(origin, ['da-mcp-watch', hash.slice(1)]);
  const viewer = { socket, send: (message) => socket.send(JSON.stringify(message)), pictures: 0, holder: undefined };
  socket.on('message', (data, isBinary) => {
    const message = isBinary ? {} : JSON.parse(data);
    viewer.holder = message.state?.holder ?? viewer.holder;
    if (message.type !== 'updated') return;
    viewer.pictures++;
    viewer.send({ type: 'shown' });
  });
  await until('the first picture', () => viewer.pictures);
  return viewer;
}

test('200 viewers, who take over, type and hand back, beside an agent that types', LONG, async () => {
  const { user, agent, pid } = await startUnattended();
  const typed = await launchRecorder(agent, user.home);
  const [address] = await watchAddresses(user);
  let expected = '';
  const footprints = await inRounds(pid, 20, async (turn) => {
    const viewer = await openViewer(address);
    await agent.call('da_type', { text: `agent ${turn};`, window: 'Recorder' });
    viewer.send({ type: 'takeOver' });
    await until('the takeover', () => viewer.holder === 'you');
    viewer.send({ type: 'text', text: `person ${turn};` });
    viewer.send({ type: 'handBack' });
    await until('the hand back', () => viewer.holder === 'agent');
    expected += `agent ${turn};person ${turn};`;
    // Every other viewer goes without a word, as one that loses its network does.
    viewer.socket[turn % 2 ? 'close' : 'terminate']();
    await once(viewer.socket, 'close');
  });
  await expect.poll(typed).toBe(expected);
  expectFlat('Live view', footprints);
});
