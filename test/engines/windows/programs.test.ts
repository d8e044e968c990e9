import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXE, IS_WINE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';

let [desktop, agent] = [];
beforeAll(async () => {
  desktop = await WindowsDesktop.start();
  agent = await desktop.startAgent({ DA_MCP_SECRET_PIN: 'k7Qm2x' });
});
afterAll(async () => {
  await agent?.stop();
  await desktop?.stop();
});

const launch = async (argv, more) => (await agent.call('da_launch', { argv, timeoutMs: 60_000, ...more })).data;
const PRINT_ARGUMENTS = 'console.log(JSON.stringify(process.argv.slice(2)))';

function write(name, text) {
  writeFileSync(join(desktop.folder, name), text);
  return windowsPath(join(desktop.folder, name));
}

test('writes and saves a note in Notepad, through its menu', async () => {
  const text = 'Grüße, Привет, 東京 😀';
  await launch(['notepad', write('note.txt', '\ufeff')], { timeoutMs: 0, detached: false });
  expect((await agent.call('da_wait_for_window', { title: 'note.txt', timeoutMs: 60_000 })).data.app).toMatch(
    /^notepad$/i,
  );
  await agent.call('da_type', { text, window: 'note.txt' });
  await agent.call('da_click_text', { text: 'File', window: 'note.txt' });
  await agent.call('da_wait_for_text', { text: 'Save as' });
  expect((await sharp((await agent.call('da_screenshot', { window: 'note.txt' })).image.bytes).stats()).isOpaque).toBe(
    true,
  );
  await agent.call('da_click_text', { text: 'Save' });
  await expect.poll(() => readFileSync(join(desktop.folder, 'note.txt'), 'utf8')).toBe(`\ufeff${text}`);
});

test('restores and focuses a window', async () => {
  await launch(['cmd', '/c', 'start', '/min', 'notepad', write('first.txt', '')], { detached: false });
  if (IS_WINE) await launch(['reg', 'add', 'HKCR\\.txt', '/ve', '/d', 'txtfile', '/f']);
  await launch([write('second.txt', '')]);
  await agent.call('da_wait_for_window', { title: 'second.txt', timeoutMs: 60_000 });
  expect((await agent.call('da_wait_for_window', { title: 'first.txt' })).data.isVisible).toBe(false);
  for (const title of ['first.txt', 'second.txt']) {
    await agent.call('da_window_focus', { title });
    // Wine raises a window only once the window manager has.
    await expect
      .poll(async () => (await agent.call('da_window_list')).data.windows[0])
      .toMatchObject({
        title: expect.stringContaining(title),
        isFocused: true,
        isVisible: true,
      });
  }
});

test('restoring undoes both minimizing and maximizing', async () => {
  const manage = async (action) => (await agent.call('da_window_manage', { window: 'second.txt', action })).data;
  for (const action of ['maximize', 'minimize']) await manage(action);
  const restored = await manage('restore');
  expect([restored.isVisible, Boolean(restored.isMaximized)]).toEqual([true, false]);
});

test('arguments reach a program as they were, with its folder, environment and exit code', async () => {
  const args = ['', 'two words', 'quote"d', 'back\\', 'a b\\', '\\\\"', '%PATH%', '&calc', 'é東'];
  expect(JSON.parse((await launch([desktop.node, write('print.js', PRINT_ARGUMENTS), ...args])).output)).toEqual(args);
  const script = 'console.error(process.env.WHO, process.cwd()); process.exitCode = 3';
  const cwd = windowsPath(desktop.folder);
  expect(await launch([desktop.node, '-e', script], { cwd, env: { who: 'me' } })).toMatchObject({
    exitCode: 3,
    output: expect.stringContaining(`me ${cwd}`),
  });
});

test('a batch file is found by PATH and PATHEXT, and its arguments stay text', async () => {
  write('forward.cmd', `@"${desktop.node}" "${write('print.js', PRINT_ARGUMENTS)}" %*\r\n`);
  const args = [
    'a&b',
    'x | y',
    '> out.txt',
    '" & echo pwned > out.txt & "',
    '(1)',
    ...(IS_WINE ? [] : ['%PATH%', '^']),
  ];
  const options = { cwd: windowsPath(desktop.folder), env: { PATH: windowsPath(desktop.folder) } };
  expect(JSON.parse((await launch(['forward', ...args], options)).output)).toEqual(args);
  expect((await agent.try('da_launch', { argv: ['forward', 'two\nlines'], ...options })).text).toMatch(
    /^INVALID_ARGUMENT/,
  );
  expect(existsSync(join(desktop.folder, 'out.txt'))).toBe(false);
});

test.runIf(IS_WINE)('finds a registered app, and opens a URL with its handler', async () => {
  const register = (key, ...value) => launch(['reg', 'add', key, ...value, '/f']);
  await register(
    'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\scribe.exe',
    '/ve',
    '/d',
    desktop.node,
  );
  expect((await launch(['scribe', '-p', '6*7'])).output.trim()).toBe('42');
  await register('HKCR\\testlink', '/v', 'URL Protocol');
  await register(
    'HKCR\\testlink\\shell\\open\\command',
    '/ve',
    '/d',
    `"${desktop.node}" "${write('link.js', "require('fs').writeFileSync(__dirname + '/link', process.argv[2])")}" "%1"`,
  );
  await launch(['testlink://a?b=1&c=2']);
  await expect.poll(() => readFileSync(join(desktop.folder, 'link'), 'utf8')).toBe('testlink://a?b=1&c=2');
  expect((await agent.try('da_launch', { argv: ['no-such-program'] })).text).toMatch(/^NOT_FOUND/);
});

test.runIf(IS_WINE)("a program gets the launch's environment and no secret, also through the shell", async () => {
  const script = write(
    'env.js',
    "require('fs').writeFileSync(__dirname + '/' + process.env.WHO, Object.keys(process.env).filter((name) => /^(DA_MCP_SECRET|ONLY)/.test(name)).join())",
  );
  const opener = `"${desktop.node}" "${script}"`;
  await launch(['reg', 'add', 'HKCR\\envlink', '/v', 'URL Protocol', '/f']);
  await launch(['reg', 'add', 'HKCR\\envlink\\shell\\open\\command', '/ve', '/d', opener, '/f']);
  for (const [WHO, argv] of Object.entries({ shell: ['envlink://a'], direct: [desktop.node, script] })) {
    await launch(argv, { env: { WHO, [`ONLY_${WHO}`]: '1' } });
    await expect.poll(() => readFileSync(join(desktop.folder, WHO), 'utf8')).toBe(`ONLY_${WHO}`);
  }
});

test('another program reads what was put on the clipboard, after the server has ended', async () => {
  const text = 'Grüße 東京 😀\r\nsecond line';
  expect((await desktop.run([windowsPath(EXE), 'call', 'da_clipboard', '--text', text])).status).toBe(0);
  expect((await agent.call('da_clipboard')).data.text).toBe(text);
  expect((await agent.try('da_clipboard', { text: 'a\0b' })).text).toMatch(/^INVALID_ARGUMENT/);
});

test('a program outlives the server, unless it is tied to it', async () => {
  const other = await desktop.startAgent();
  for (const detached of [true, false])
    await other.call('da_launch', { argv: ['notepad', write(`detached-${detached}.txt`, '')], detached });
  for (const title of ['detached-true', 'detached-false'])
    await agent.call('da_wait_for_window', { title, timeoutMs: 60_000 });
  await other.stop();
  await agent.call('da_wait_for_window', { title: 'detached-false', gone: true });
  expect((await agent.try('da_wait_for_window', { title: 'detached-true', timeoutMs: 0 })).isError).toBe(false);
});

test('doctor finds all in order', async () => {
  const { status, output } = await desktop.run([windowsPath(EXE), 'doctor', '--json']);
  expect([
    status,
    JSON.parse(output).checks.filter((check) => check.status !== 'ok' && check.name !== 'own-window guard'),
  ]).toEqual([0, []]);
});
