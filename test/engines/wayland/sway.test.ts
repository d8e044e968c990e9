import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../../src/engines/wayland/client/connection.ts';
import { Seat } from '../../../src/engines/wayland/client/seat.ts';
import { dataControl } from '../../../src/engines/wayland/data-control.ts';
import { textContents } from '../../../src/engines/wayland/selection.ts';
import { BINARY } from '../../desktops/client.ts';
import { startAgent } from '../../desktops/fixtures.ts';
import { refIn } from '../../desktops/outline.ts';
import { until } from '../../desktops/processes.ts';
import { SwayDesktop } from '../../desktops/wayland.ts';
import { openGtkWitness, TITLE } from '../../desktops/witness.ts';
import { FOREIGN } from '../contract.ts';
import { expectExactClick, keptForTest, onSway, openNativeChromium, openTitledWitness } from './desktops.ts';

async function start(options = {}, openWitness = openGtkWitness) {
  const started = await onSway(options, openWitness)(keptForTest);
  await keptForTest(started.agent).call('da_wait_for_window', { title: TITLE, timeoutMs: 60_000 });
  return started;
}

const pixelsOf = async (image) => (await sharp(image).removeAlpha().raw().toBuffer()).toString('base64');

test('a second output is seen and clicked in each of its eight orientations', async () => {
  const { desktop, agent, witness } = await start({
    outputs: ['mode 640x480 position 0 0', 'mode 750x700 scale 1.25 position 640 -50'],
    config: 'workspace 1 output HEADLESS-2\nworkspace 2 output HEADLESS-1\nfor_window [title=.] move workspace 1',
  });
  for (const transform of ['normal', '90', '180', '270', 'flipped', 'flipped-90', 'flipped-180', 'flipped-270']) {
    desktop.command('output', 'HEADLESS-2', 'transform', transform);
    const { displays } = (await agent.call('da_list_displays')).data;
    const { id, pixels, scaleFactor, bounds } = displays.find(({ name }) => name === 'HEADLESS-2');
    expect([pixels.width, scaleFactor, bounds.x]).toEqual([/90|270/.test(transform) ? 700 : 750, 1.25, 640]);
    await expectExactClick(agent, witness, { displayId: id });
  }
});

test('a screenshot has the pixels that grim sees', async () => {
  const { desktop, agent } = await start();
  await agent.call('da_wait_for_text', { text: 'Nothing yet', timeoutMs: 60_000 });
  const file = `${desktop.home}/grim.png`;
  await until('both to agree', async () => {
    const { image } = await agent.call('da_screenshot', { format: 'png' });
    desktop.run('grim', file);
    return (await pixelsOf(image.bytes)) === (await pixelsOf(file));
  });
});

test('says that the pointer is hidden, and refuses the X11 capture backend', async () => {
  const { env } = keptForTest(await SwayDesktop.start());
  const agent = await startAgent({ env: { ...env, DA_MCP_SCREENSHOT_BACKEND: 'screenshot-desktop' } });
  expect((await agent.try('da_get_mouse_position')).text).toMatch(/^UNSUPPORTED.*where the pointer is/);
  await agent.call('da_move_mouse', { x: 5, y: 6, durationMs: 10 });
  expect((await agent.call('da_get_mouse_position')).data).toEqual({ x: 5, y: 6, note: expect.any(String) });
  expect((await agent.try('da_screenshot')).text).toMatch(/^UNSUPPORTED.*only the X11 programs/);
});

test("typing stays exact after sway gives every keyboard the user's layout again", async () => {
  const { desktop, agent, witness } = await start({ config: 'input * xkb_layout de' });
  await agent.call('da_type', { text: 'zy@é' });
  desktop.command('input', '*', 'xkb_layout', 'fr');
  const long = 'Lazy quartz; '.repeat(40);
  await agent.call('da_type', { text: `zy@é${long}` });
  await expect.poll(() => witness.text(), { timeout: 60_000 }).toBe(`zy@ézy@é${long}`);
});

test('text that a password manager has marked is withheld', async () => {
  const { desktop, agent } = await start();
  const wayland = await Connection.open(join(desktop.env.XDG_RUNTIME_DIR, desktop.env.WAYLAND_DISPLAY));
  onTestFinished(() => wayland.close());
  await wayland.sync();
  const manager = dataControl(wayland, new Seat(wayland));
  await manager.offer(textContents('hunter2'));
  expect((await agent.try('da_clipboard')).text).toContain('hunter2');
  await manager.offer(new Map([...textContents('hunter2'), ['x-kde-passwordManagerHint', Buffer.from('secret')]]));
  expect((await agent.try('da_clipboard')).text).not.toContain('hunter2');
});

test('Chromium on a scaled output has its page placed, and gets emoji with the clipboard put back', async () => {
  const { desktop, agent, witness } = await start({ outputs: ['mode 1536x1152 scale 1.5'] }, openNativeChromium);
  await agent.call('da_window_focus', { title: TITLE });
  const picture = randomBytes(100_000).toString('hex');
  desktop
    .open(['wl-copy', '--foreground', '--type', 'image/x-test'], { stdio: ['pipe', 'ignore', 'ignore'] })
    .stdin.end(picture);
  await until('the copy', () => desktop.run('wl-paste', '--list-types').includes('x-test'));
  const outline = await agent.outlineWith(/ input.* focused/);
  await agent.call('da_type', { text: 'a😀b' });
  await expect.poll(() => witness.text()).toBe('a😀b');
  expect(desktop.run('wl-paste', '--no-newline', '--type', 'image/x-test')).toBe(picture);
  expect((await agent.call('da_clipboard')).data.text).toBeFalsy();
  await agent.call('da_click', { ref: refIn(outline, 'checkbox "Remember me"') });
  await expect.poll(() => witness.events('toggled')).toHaveLength(1);
});

test('controls are placed in a window with a shadow, and not taken from its twin', async () => {
  const { desktop, agent, witness } = await start({ config: 'for_window [title=.] floating enable' }, (sway) =>
    openTitledWitness(sway, TITLE),
  );
  const twin = await openTitledWitness(desktop, 'Twin');
  await agent.call('da_wait_for_window', { title: 'Twin', timeoutMs: 60_000 });
  await agent.call('da_window_manage', { window: 'Twin', action: 'move', x: 5, y: 5 });
  await agent.call('da_window_focus', { title: TITLE });
  const line = /^(\w+) button "Press here".* (\d+),(\d+)$/m.exec(await agent.outlineWith(/ input.* focused/));
  const { center } = (await agent.call('da_find_text', { text: 'Press here', window: TITLE })).data;
  expect(Math.hypot(line[2] - center.x, line[3] - center.y)).toBeLessThan(4);
  await agent.call('da_click', { ref: line[1] });
  await expect.poll(() => witness.events('pressed')).toHaveLength(1);
  expect(twin.events('pressed')).toEqual([]);
});

test('without a control socket, windows are listed and focused, but have no place', async () => {
  const desktop = keptForTest(await SwayDesktop.start());
  rmSync(desktop.env.SWAYSOCK);
  const first = await openTitledWitness(desktop, 'First');
  await openTitledWitness(desktop, 'Second');
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_wait_for_window', { title: 'Second', timeoutMs: 60_000 });
  expect((await agent.call('da_window_focus', { title: 'First' })).data).toMatchObject({ rect: null, isFocused: true });
  await agent.call('da_type', { text: 'here' });
  await expect.poll(() => first.text()).toBe('here');
  expect((await agent.try('da_click_text', { text: 'Press here', window: 'First' })).text).toMatch(/^UNSUPPORTED/);
  await agent.call('da_window_manage', { window: 'Second', action: 'close' });
  await agent.call('da_wait_for_window', { title: 'Second', gone: true });
});

test("XWayland's DISPLAY leads to the whole desktop, where an X11 program gets exact input", async () => {
  const desktop = keptForTest(await SwayDesktop.start({ xwayland: true }));
  const [old] = await Promise.all([openTitledWitness(desktop, 'Old', { GDK_BACKEND: 'x11' }), openGtkWitness(desktop)]);
  const agent = await startAgent({ env: { DISPLAY: desktop.env.DISPLAY, HOME: desktop.home } });
  for (const title of [TITLE, 'Old']) await agent.call('da_wait_for_window', { title, timeoutMs: 60_000 });
  await agent.call('da_type', { text: `${FOREIGN} Ab!`, window: 'Old' });
  await expect.poll(() => old.text()).toBe(`${FOREIGN} Ab!`);
  await expectExactClick(agent, old, { window: 'Old' });
});

test('finds the compositor of the program that started it, and says when it has gone', async () => {
  const desktop = keptForTest(await SwayDesktop.start({ outputs: ['mode 900x700'] }));
  const agent = await startAgent({
    argv: ['sh', '-c', 'env -i PATH="$PATH" HOME="$HOME" "$0"; true', BINARY],
    env: desktop.env,
  });
  expect((await agent.call('da_list_displays')).data.virtualScreen.width).toBe(900);
  const { output } = (await agent.call('da_launch', { argv: ['env'], timeoutMs: 10_000 })).data;
  expect(output.split('\n')).toEqual(
    expect.arrayContaining(['WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'].map((name) => `${name}=${desktop.env[name]}`)),
  );
  desktop.open(['swaymsg', 'exit']);
  await expect.poll(async () => (await agent.try('da_screenshot')).text).toMatch(/^NO_DISPLAY/);
});
