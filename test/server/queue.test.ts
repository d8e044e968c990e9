import { expect, test } from 'vitest';
import { MAX_WAITING_CALLS } from '../../src/server/pipeline.ts';
import { startAgent, startBoth } from '../desktops/fixtures.ts';
import { isRunning } from '../desktops/processes.ts';
import { openTerminal } from '../desktops/terminal.ts';

const LONG_DRAG = { x1: 10, y1: 10, x2: 600, y2: 600, modifiers: ['shift'], durationMs: 100_000 };

async function startDragging() {
  const { desktop, agent } = await startBoth({ windowManager: false });
  const cancel = new AbortController();
  agent.try('da_drag', LONG_DRAG, cancel.signal).catch(() => undefined);
  await expect.poll(() => desktop.heldInput()).toHaveLength(2);
  return { desktop, agent, cancel };
}

test('actions sent together run in order, past a wait', async () => {
  const { desktop, agent } = await startBoth();
  const terminal = await openTerminal(desktop);
  agent.try('da_wait_for_window', { title: 'never', timeoutMs: 100_000 }).catch(() => undefined);
  const texts = Array.from({ length: 40 }, (_, index) => `${index}é `);
  await Promise.all(texts.map((text, index) => agent.call('da_type', { text, perCharDelayMs: index % 3 })));
  await expect.poll(terminal.received).toBe(texts.join(''));
});

test('a full queue answers BUSY, while looking still works', async () => {
  const { agent, cancel } = await startDragging();
  const queued = Array.from({ length: MAX_WAITING_CALLS - 1 }, (_, x) => agent.call('da_move_mouse', { x, y: 0 }));
  expect((await agent.try('da_click')).text).toMatch(/^BUSY/);
  await agent.call('da_get_mouse_position');
  cancel.abort();
  await Promise.all(queued);
  expect((await agent.call('da_get_mouse_position')).data).toEqual({ x: MAX_WAITING_CALLS - 2, y: 0 });
});

test('an action that is cancelled while it waits never runs', async () => {
  const { desktop, agent, cancel } = await startDragging();
  const second = new AbortController();
  const moving = agent.call('da_move_mouse', { x: 1000, y: 700 }, second.signal);
  await agent.call('da_list_displays');
  second.abort();
  await expect(moving).rejects.toThrow();
  cancel.abort();
  await agent.call('da_key', { key: 'shift' });
  expect(desktop.pointer()[0]).toBeLessThan(600);
});

test('servers in separate processes do not mix their input', async () => {
  const { desktop, agent } = await startBoth();
  const terminal = await openTerminal(desktop);
  const agents = [agent, await startAgent({ env: desktop.env }), await startAgent({ env: desktop.env })];
  await Promise.all(
    agents.flatMap((one, index) =>
      [1, 2, 3].map(() => one.call('da_type', { text: `${'aбc'[index].repeat(20)}\n`, perCharDelayMs: 2 })),
    ),
  );
  await expect.poll(() => terminal.received().length).toBe(9 * 21);
  expect(terminal.received()).toMatch(/^((.)\2{19}\n){9}$/);
});

test('a server that is killed in an action leaves the lock free', async () => {
  const { desktop, agent } = await startDragging();
  const moving = (await startAgent({ env: desktop.env })).call('da_move_mouse', { x: 700, y: 5 });
  process.kill(agent.pid, 'SIGKILL');
  await moving;
  expect(desktop.pointer()).toEqual([700, 5]);
});

test.for(['SIGTERM', 'SIGINT', 'SIGHUP', 'a disconnect'])('%s releases what is held', async (cause) => {
  const { desktop, agent } = await startDragging();
  if (cause.startsWith('SIG')) process.kill(agent.pid, cause);
  else await agent.stop();
  await expect.poll(() => isRunning(agent.pid)).toBe(false);
  expect(desktop.heldInput()).toEqual([]);
});
