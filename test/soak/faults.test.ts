// Each party dies in the middle of a call. The call ends clearly, the next one works, and nothing is left behind.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openControls, startControls } from '../desktops/controls.ts';
import { scratchFolder, startAgent, startBoth, startDesktop } from '../desktops/fixtures.ts';
import { startHttpServer } from '../desktops/http-server.ts';
import { refIn } from '../desktops/outline.ts';
import { childrenOf, isRunning, processesWith } from '../desktops/processes.ts';
import { openTerminal } from '../desktops/terminal.ts';

const CLEAR_ERROR = /^(?!INTERNAL)[A-Z_]+: .+\. [A-Z]/s;
const SLOW_FOREIGN = { text: '世界и'.repeat(1000), perCharDelayMs: 20 };
const keymapOf = (desktop) => desktop.run('xmodmap', '-pke');

test('the display dies under a batch, a drag and a wait', async () => {
  const agent = await startAgent({ env: { HOME: scratchFolder(), DA_MCP_HEADLESS: 'on' } });
  const drag = { x1: 10, y1: 10, x2: 900, y2: 600, modifiers: ['shift'], durationMs: 60_000 };
  const calls = [
    agent.try('da_batch', { steps: [{ tool: 'da_drag', args: drag }], observe: 'changes' }),
    agent.try('da_wait_for_idle', { quietMs: 60_000 }),
    agent.try('da_wait_for_text', { text: 'Never', timeoutMs: 60_000 }),
  ];
  await expect.poll(async () => (await agent.call('da_get_mouse_position')).data.y).toSatisfy((y) => y > 12 && y < 300);
  const helpers = childrenOf(agent.pid).flatMap(childrenOf);
  process.kill(processesWith(helpers, 'Xvfb')[0], 'SIGKILL');
  for (const { text } of await Promise.all(calls)) expect(text).toMatch(/^NO_DISPLAY: /);
  expect((await agent.call('da_click', { x: 5, y: 5 })).data).toEqual({
    x: 5,
    y: 5,
    note: expect.stringMatching(/replaced/),
  });
  expect(helpers.filter(isRunning)).toEqual([]);
});

test('the accessibility bus dies while a control is asked about', async () => {
  const { desktop, agent, witness, outline } = await startControls();
  const [launcher] = processesWith(desktop.processIds(), 'at-spi-bus-laun');
  witness.process.kill('SIGSTOP');
  const pressing = agent.try('da_element', { action: 'press', ref: refIn(outline, '"Target"') });
  await agent.call('da_window_list');
  for (const pid of [...childrenOf(launcher), launcher]) process.kill(pid, 'SIGKILL');
  expect((await pressing).text).toMatch(CLEAR_ERROR);
  witness.process.kill('SIGCONT');
  await agent.call('da_click', { ref: refIn((await agent.call('da_snapshot')).text, '"Target"') });
  await expect.poll(() => witness.events('pressed')).toMatchObject([{ label: 'Target' }]);

  // The session starts a new bus, which programs join from then on. A killed launcher leaves the old address on the
  // root window, where GTK would take it from.
  desktop.run('xprop', '-root', '-remove', 'AT_SPI_BUS');
  witness.process.kill('SIGKILL');
  await openControls(desktop);
  await agent.outlineWith('Launch rocket');
});

test('an OCR worker dies in a read, and then every new one does', async () => {
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  desktop.show(resolve('test/screens/web-1.png'));
  const killer = join(desktop.home, 'killer.cjs');
  writeFileSync(
    killer,
    `let deaths = 1;
     process.on('SIGUSR2', () => { deaths = deaths > 1 ? 0 : Infinity; console.error('deaths', deaths); });
     process.on('worker', (worker) => deaths-- > 0 && worker.once('online', () => worker.terminate()));`,
  );
  const start = () =>
    startAgent({ argv: [process.execPath, '--require', killer, 'dist/package/da-mcp.js'], env: desktop.env });
  expect((await (await start()).call('da_ocr')).data.elements.length).toBeGreaterThan(20);

  const agent = await start();
  process.kill(agent.pid, 'SIGUSR2');
  await expect.poll(() => agent.log).toContain('deaths Infinity');
  expect((await agent.try('da_ocr')).text).toMatch(/^OCR_FAILED: /);
  process.kill(agent.pid, 'SIGUSR2');
  await expect.poll(() => agent.log).toContain('deaths 0');
  await expect.poll(async () => (await agent.try('da_ocr')).data?.elements.length).toBeGreaterThan(20);
});

test('the program dies while it is typed into', async () => {
  const { desktop, agent } = await startBoth();
  const [bystander, keymap] = [await openTerminal(desktop, 'Bystander'), keymapOf(desktop)];
  const target = await openTerminal(desktop, 'Target');
  const typing = agent.try('da_type', SLOW_FOREIGN);
  await expect.poll(target.received).toContain('世界и');
  process.kill(target.pid, 'SIGKILL');
  expect((await typing).text).toMatch(/^INTERRUPTED: .* after \d+ of 3000 characters/);
  expect([desktop.heldInput(), keymapOf(desktop)]).toEqual([[], keymap]);
  await agent.call('da_type', { text: 'next', window: 'Bystander' });
  // One key may have been on its way.
  await expect.poll(bystander.received).toMatch(/^.?next$/);
});

test('a stdio client dies while its text is typed', async () => {
  const { desktop, agent } = await startBoth();
  const [terminal, keymap] = [await openTerminal(desktop), keymapOf(desktop)];
  const { pid } = (await agent.call('da_launch', { argv: ['sleep', '600'], detached: false })).data;
  agent.try('da_type', SLOW_FOREIGN).catch(() => undefined);
  await expect.poll(terminal.received).toContain('世界и');
  await agent.stop();
  await expect.poll(() => [agent.pid, pid].filter(isRunning)).toEqual([]);
  expect([desktop.heldInput(), keymapOf(desktop)]).toEqual([[], keymap]);
});

test.for(['legacy', 'auto'])('an HTTP client (%s protocol) is killed in a batch that holds a button', async (mode) => {
  const desktop = await startDesktop();
  const { origin, token } = await startHttpServer(desktop);
  const steps = [
    { tool: 'da_mouse_button', args: { action: 'press', x: 5, y: 5, holdMs: 600_000 } },
    { tool: 'da_key', args: { key: 'Shift', holdMs: 600_000 } },
  ];
  const run = (name, args) => {
    const script = `const { Agent } = await import(process.argv[1]);
      const agent = await Agent.overHttp(process.argv[2], {}, { versionNegotiation: { mode: process.argv[3] } });
      await agent.call(process.argv[4], JSON.parse(process.argv[5]));
      process.exit();`;
    const argv = [
      '--input-type=module',
      '-e',
      script,
      resolve('test/desktops/client.ts'),
      `${origin}/${token}`,
      mode,
      name,
      JSON.stringify(args),
    ];
    const client = spawn(process.execPath, argv, { stdio: 'ignore' });
    onTestFinished(() => client.kill());
    return client;
  };
  const client = run('da_batch', { steps });
  await expect.poll(() => desktop.heldInput()).toHaveLength(2);
  client.kill('SIGKILL');
  await expect.poll(() => desktop.heldInput()).toEqual([]);
  run('da_move_mouse', { x: 70, y: 80 });
  await expect.poll(() => desktop.pointer()).toEqual([70, 80]);
});
