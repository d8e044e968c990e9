import { execFile } from 'node:child_process';
import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, startDesktop } from '../desktops/fixtures.ts';
import { isRunning } from '../desktops/processes.ts';
import { command, examplesIn } from './helpers.ts';

function shellWith(env) {
  onTestFinished(() => command(['session', 'close', 'job'], env));
  return {
    call: (...words) => command(['call', '--session', 'job', ...words], env),
    record: () => JSON.parse(readFileSync(join(env.HOME, '.local/share/da-mcp/sessions/job.json'), 'utf8')),
  };
}

test("the shell guide's example", async () => {
  const home = scratchFolder();
  const env = { HOME: home, PATH: `${home}:${process.env.PATH}`, LANG: 'C.UTF-8' };
  shellWith(env);
  symlinkSync(BINARY, join(home, 'da-mcp'));
  writeFileSync(join(home, 'note.txt'), '');
  const { stdout } = await promisify(execFile)('sh', ['-ec', examplesIn('shell.md', 'sh')[0]], { env, cwd: home });
  expect(readFileSync(join(home, 'note.txt'), 'utf8').trim()).toBe('Hello from the shell');
  expect(stdout).toMatch(/^\w+ input .*Hello from the shell/m);
  expect(readFileSync(join(home, 'note.js'), 'utf8')).toMatch(/launch\(\['mousepad'.*\.key\('Ctrl\+S'\)/s);
  expect((await command(['session', 'list'], env)).stdout).toBe('');
});

test('commands that start at once share one session, which only its owner can use', async () => {
  const desktop = await startDesktop({ windowManager: false });
  const { call, record } = shellWith(desktop.env);
  const [shot] = await Promise.all([call('da_screenshot'), call('da_list_displays'), call('da_list_displays')]);
  const [image] = JSON.parse(shot.stdout).caption.match(/img\S+/);
  writeFileSync(join(desktop.home, 'move.json'), `\uFEFF${JSON.stringify({ x: 30, image })}`, 'utf16le');
  expect(await call('da_move_mouse', '@move.json', '--y', '40')).toMatchObject({ status: 0 });
  expect(desktop.pointer()).toEqual([30, 40]);

  const { socket, pid } = record();
  for (const path of [socket, dirname(socket)]) expect(statSync(path).mode & 0o077).toBe(0);
  const stranger = connect(socket);
  stranger.write('{"token": "guess"}\n');
  expect(await text(stranger)).toBe('');
  expect(await call('--headless', 'da_click')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/another --headless/),
  });

  const held = call('da_key', '--key', 'Shift', '--holdMs', '60000');
  await expect.poll(() => desktop.heldInput()).toHaveLength(1);
  held.child.kill('SIGINT');
  await expect.poll(() => desktop.heldInput()).toEqual([]);

  expect((await command(['session', 'list'], desktop.env)).stdout).toContain(`job\trunning, pid ${pid}`);
  await command(['session', 'close', 'job'], desktop.env);
  await expect.poll(() => [isRunning(pid), existsSync(dirname(socket))]).toEqual([false, false]);
});

test('an idle session ends, and comes back with its settings', async () => {
  const desktop = await startDesktop({ windowManager: false });
  const { call, record } = shellWith(desktop.env);
  await call('--idle-minutes', '0.01', '--read-only', 'da_list_displays');
  await expect.poll(() => isRunning(record().pid)).toBe(false);
  expect((await call('da_click')).stderr).toMatch(/had ended.*DISABLED/s);
});
