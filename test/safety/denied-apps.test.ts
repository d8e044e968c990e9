import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, standIns, startAgent, startDesktop } from '../desktops/fixtures.ts';
import { until } from '../desktops/processes.ts';
import { openWindow, redIn } from './window.ts';

const DENIED = /^PERMISSION_DENIED/;
const INSIDE = { x: 300, y: 300 };
const OUTSIDE = { x: 900, y: 600 };

/** Each tool's calls that aim at the vault, and what each must answer. Undefined stands for any answer that tells nothing. */
const attemptsAt = (window) => ({
  da_snapshot: [[{}], [{ image: true }], [{ window }, DENIED], [{ region: { x: 0, y: 0, width: 700, height: 500 } }]],
  da_element: [
    [{ action: 'press', name: 'Reveal', window }, DENIED],
    [{ action: 'set', name: 'Entry', value: 'a' }, /^[A-Z_]+:/],
  ],
  da_read: [[{ window }, DENIED]],
  da_menu: [[{ window, path: ['Reveal'] }, DENIED]],
  da_batch: [[{ steps: [{ tool: 'da_click', args: INSIDE }] }, /PERMISSION_DENIED/]],
  da_script: [[{ code: `await desktop.call('da_click', ${JSON.stringify(INSIDE)})` }, /PERMISSION_DENIED/]],
  da_recording: [[{}]],
  da_screenshot: [[{}], [{ window }, DENIED], [{ window: 'kdbx' }, /^NOT_FOUND/]],
  da_list_displays: [[{}]],
  da_ocr: [[{}], [{ window }, DENIED]],
  da_find_text: [[{ text: 'Reveal' }, /^NOT_FOUND/]],
  da_click_text: [[{ text: 'Reveal' }, /^NOT_FOUND/]],
  da_get_mouse_position: [[{}]],
  da_move_mouse: [[INSIDE, DENIED]],
  da_click: [[INSIDE, DENIED]],
  da_double_click: [[INSIDE, DENIED]],
  da_drag: [[{ x1: OUTSIDE.x, y1: OUTSIDE.y, x2: INSIDE.x, y2: INSIDE.y }, DENIED]],
  da_draw_path: [[{ points: [OUTSIDE, INSIDE, OUTSIDE].map(({ x, y }) => [x, y]) }, DENIED]],
  da_mouse_button: [[{ action: 'press', ...INSIDE }, DENIED]],
  da_scroll: [[{ dy: 3, ...INSIDE }, DENIED]],
  da_type: [
    [{ text: 'a' }, DENIED],
    [{ text: 'a', window }, DENIED],
  ],
  da_key: [[{ key: 'Ctrl+C' }, DENIED]],
  da_clipboard: [[{}]],
  da_launch: [
    [{ argv: ['keepassxc'] }, DENIED],
    [{ argv: ['sh', '-c', 'exec keepassxc'] }, DENIED],
  ],
  da_window_list: [[{}]],
  da_window_focus: [[{ hwnd: Number(window) }, DENIED]],
  da_window_manage: ['close', 'minimize', 'maximize'].map((action) => [{ window, action }, DENIED]),
  da_wait_for_window: [[{ title: '.*k.*', match: 'regex', timeoutMs: 0 }, /^TIMEOUT/]],
  da_wait_for_text: [[{ text: 'Reveal', timeoutMs: 0 }, /^TIMEOUT/]],
  da_wait_for_idle: [[{ quietMs: 0 }]],
  da_verify_pixels: [[{ predicate: { kind: 'color', rgb: [255, 0, 0], minCount: 1 }, timeoutMs: 0 }, /^TIMEOUT/]],
});

test('no tool sees or touches a password manager', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const [programs, trace] = [standIns({ keepassxc: '' }), scratchFolder()];
  const env = { ...desktop.env, PATH: `${programs.folder}:${desktop.env.PATH}` };
  const [agent, trusted] = await Promise.all([
    startAgent({ env: { ...env, DA_MCP_TRACE: trace } }),
    startAgent({ env: { ...env, DA_MCP_DENY_APPS: 'none' } }),
  ]);
  // The server has already found the desktop clear when the window opens.
  await agent.call('da_screenshot');
  const vault = await openWindow(desktop, 'KeePassXC', 'Family.kdbx');
  vault.run('label.set_text("hunter two")');
  await trusted.outlineWith('hunter two');
  await until('the window to be drawn', async () => redIn(await trusted.call('da_screenshot')));

  const attempts = attemptsAt(vault.id);
  for (const { name } of (await agent.client.listTools()).tools) {
    expect(attempts, 'a new tool needs a line in attemptsAt').toHaveProperty(name);
    for (const [args, answer = /./] of attempts[name]) {
      const reply = await agent.try(name, args);
      const what = `${name} ${JSON.stringify(args)}`;
      expect.soft(reply.text, what).toMatch(answer);
      expect.soft(reply.text, what).not.toMatch(/hunter|Family|KeePassXC/);
      if (reply.image) expect.soft(await redIn(reply), what).toBeUndefined();
    }
  }
  expect([vault.input(), programs.calls(), desktop.heldInput()]).toEqual([[], [], []]);

  await agent.stop();
  const run = join(trace, readdirSync(trace)[0]);
  const pictures = readdirSync(run, { recursive: true }).filter((file) => /\.(png|jpeg|webp)$/.test(file));
  expect(pictures.length).toBeGreaterThan(0);
  for (const file of pictures) expect(await redIn({ image: { bytes: readFileSync(join(run, file)) } })).toBeUndefined();

  await trusted.call('da_click', INSIDE);
  await expect.poll(vault.input).toContain('button-release');
});

test('a denied window covers what lies below, takes its menus along, and stops typing when it takes the focus', async () => {
  const desktop = await startDesktop();
  const agent = await startAgent({ env: { ...desktop.env, DA_MCP_DENY_APPS: 'chat' } });
  const notes = await openWindow(desktop, 'Notes', 'My notes', 100);
  const chat = await openWindow(desktop, 'org.example.Chat', 'Private', 300);
  const redEnd = async () => redIn(await agent.call('da_screenshot')).then((box) => box.x + box.width);
  await expect.poll(redEnd).toBe(300);
  expect((await agent.try('da_click', { x: 400, y: 300 })).text).toMatch(DENIED);

  chat.run('menu = paint_red(Gtk.Window(type=Gtk.WindowType.POPUP)); menu.move(900, 500); menu.show()');
  await until('the menu', () => desktop.run('xwininfo', '-root', '-children').includes('+900+500'));
  await expect.poll(async () => (await agent.try('da_move_mouse', { x: 950, y: 550 })).text).toMatch(DENIED);
  await agent.call('da_window_focus', { title: 'My notes' });
  await expect.poll(redEnd).toBe(501);

  const before = chat.input().length;
  const typing = agent.try('da_type', { window: 'My notes', text: 'a'.repeat(1000), perCharDelayMs: 100 });
  await expect.poll(notes.input).toContain('text a');
  desktop.run('xdotool', 'windowactivate', chat.id);
  expect((await typing).text).toMatch(/^PERMISSION_DENIED.*after \d+ characters/);
  // A key that was on its way as the focus moved cannot be called back.
  expect(
    chat
      .input()
      .slice(before)
      .filter((event) => event === 'key-press').length,
  ).toBeLessThanOrEqual(1);
});

test('with an allow list, nothing else is seen, clicked or started', async () => {
  const desktop = await startDesktop();
  const programs = standIns({ notes: '', other: '' });
  const agent = await startAgent({
    env: { ...desktop.env, PATH: `${programs.folder}:${desktop.env.PATH}`, DA_MCP_ALLOW_APPS: 'notes' },
  });
  const other = await openWindow(desktop, 'Other', 'Bank', 700);
  const notes = await openWindow(desktop, 'Notes', 'My notes', 100);
  await expect.poll(async () => redIn(await agent.call('da_screenshot'))).toMatchObject({ x: 101, width: 400 });
  for (const point of [{ x: 900, y: 300 }, OUTSIDE]) expect((await agent.try('da_click', point)).text).toMatch(DENIED);
  expect((await agent.try('da_launch', { argv: ['other'] })).text).toMatch(DENIED);
  await agent.call('da_launch', { argv: ['notes'], timeoutMs: 20_000 });
  await agent.call('da_click', INSIDE);
  await expect.poll(notes.input).toContain('button-release');
  expect([other.input(), programs.calls()]).toEqual([[], ['notes ']]);
});
