import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder, startAgent, startBoth } from '../desktops/fixtures.ts';
import { isRunning } from '../desktops/processes.ts';

async function start(env) {
  const { desktop, agent } = await startBoth({ windowManager: false }, env);
  return {
    desktop,
    agent,
    launch: async (argv, more) => (await agent.call('da_launch', { argv, timeoutMs: 30_000, ...more })).data,
  };
}

test('reports how a program ended, with the tail of its output', async () => {
  const { desktop, launch } = await start();
  const script = 'echo "$WHO in $PWD" >&2; exit 3';
  expect(await launch(['sh', '-c', script], { cwd: '~', env: { WHO: 'me' } })).toMatchObject({
    exitCode: 3,
    output: `me in ${desktop.home}\n`,
  });
  expect(await launch(['sh', '-c', 'kill -TERM $$'])).toMatchObject({ exitCode: 143 });
  expect(await launch(['seq', '500000'])).toMatchObject({
    exitCode: 0,
    outputCut: true,
    output: expect.stringMatching(/^.{4000,4096}$/s),
  });
});

test('no shell reads an argument', async () => {
  const { agent, launch } = await start();
  const text = '$(id) `id` ; * "q" \\ ~';
  expect((await launch(['printf', '%s', text])).output).toBe(text);
  expect((await agent.try('da_launch', { argv: ['echo hello'] })).text).toMatch(/^NOT_FOUND.*No shell splits/);
});

test('a program that keeps writing outlives the server, unless it is tied to it', async () => {
  const { desktop, agent, launch } = await start();
  const chatty = 'until [ -e go ]; do sleep 0.02; done; seq 300000 && seq 300000 >&2 && touch wrote; sleep 99';
  const [free, tied] = [
    await launch(['sh', '-c', chatty], { cwd: desktop.home, timeoutMs: 0 }),
    await launch(['sleep', '99'], { timeoutMs: 50, detached: false }),
  ];
  onTestFinished(() => void process.kill(-free.pid));
  expect([free.exitCode, isRunning(tied.pid)]).toEqual([undefined, true]);
  await agent.stop();
  writeFileSync(join(desktop.home, 'go'), '');
  await expect.poll(() => [existsSync(join(desktop.home, 'wrote')), isRunning(tied.pid)]).toEqual([true, false]);
});

test('opens an app by its name, and files and URLs with the opener', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'applications'));
  writeFileSync(
    join(folder, 'applications/org.example.Notes.desktop'),
    '[Desktop Entry]\nName=Sticky Notes\nExec=echo notes %F\n',
  );
  writeFileSync(join(folder, 'xdg-open'), '#!/bin/sh\necho "opening $1"', { mode: 0o755 });
  writeFileSync(join(folder, '-report.txt'), '');
  const { launch } = await start({ XDG_DATA_HOME: folder, PATH: `${folder}:${process.env.PATH}` });
  expect((await launch(['sticky notes', 'a b'])).output).toBe('notes a b\n');
  expect((await launch(['-report.txt'], { cwd: folder })).output).toBe(`opening ${folder}/-report.txt\n`);
  expect((await launch(['http://127.0.0.1/?a=1&b=2'])).output).toBe('opening http://127.0.0.1/?a=1&b=2\n');
});

test('on a private desktop, ~ and the default folder are its own home', async () => {
  const home = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), DA_MCP_HEADLESS: 'on', DA_MCP_HEADLESS_HOME: home };
  const agent = await startAgent({ env });
  for (const cwd of [undefined, '~'])
    expect((await agent.call('da_launch', { argv: ['pwd'], cwd, timeoutMs: 20_000 })).data.output).toBe(`${home}\n`);
});
