import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';
import { until } from '../desktops/processes.ts';
import { SwayDesktop } from '../desktops/wayland.ts';
import { startManaged } from '../engines/x11/stage.ts';
import { openWindow, redIn } from './window.ts';

const DENIED = /^PERMISSION_DENIED/;

test('on sway, a password manager is neither seen nor operated', async () => {
  const desktop = await SwayDesktop.start({});
  onTestFinished(() => desktop.stop());
  const agent = await startAgent({ env: desktop.env });
  const trusted = await startAgent({ env: { ...desktop.env, DA_MCP_DENY_APPS: 'none' } });
  const untilFocused = (title) => trusted.call('da_wait_for_window', { title, timeoutMs: 60_000 });
  const vault = await openWindow(desktop, 'org.keepassxc.KeePassXC', 'Family.kdbx', 100, untilFocused);
  const red = await until('the window to be drawn', async () => redIn(await trusted.call('da_screenshot')));
  expect(await redIn(await agent.call('da_screenshot'))).toBeUndefined();
  expect((await agent.call('da_ocr')).text).not.toMatch(/Reveal|Family/);
  expect((await agent.try('da_click', { x: red.x + 50, y: red.y + 150 })).text).toMatch(DENIED);
  expect((await agent.try('da_type', { text: 'a' })).text).toMatch(DENIED);
  expect(vault.input().filter((event) => event !== 'motion-notify')).toEqual([]);
});

test('under i3, an allow list leaves its program usable beside another', async () => {
  const desktop = await startManaged('i3');
  const agent = await startAgent({ env: { ...desktop.env, DA_MCP_ALLOW_APPS: 'notes' } });
  const other = await openWindow(desktop, 'Other', 'Payroll');
  const notes = await openWindow(desktop, 'Notes', 'My notes');
  await expect.poll(async () => (await redIn(await agent.call('da_screenshot')))?.x).toBeGreaterThan(600);
  expect((await agent.call('da_ocr')).text).not.toContain('Payroll');
  expect((await agent.try('da_click', { x: 300, y: 400 })).text).toMatch(DENIED);
  await agent.call('da_click_text', { text: 'Reveal' });
  await expect.poll(notes.input).toContain('pressed');
  expect(other.input()).not.toContain('button-press');
});

test('a code that a page spreads over six boxes shows in none of them', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const agent = await startAgent({ env: { ...desktop.env, DA_MCP_SECRET_CODE: '482913' } });
  const boxes = [...'ABCDEF'].map(
    (name) => `<input aria-label="Digit ${name}" size=2 maxlength=1 style="color:red;font:bold 30px sans-serif"
      oninput="nextElementSibling?.focus()">`,
  );
  const page = join(desktop.home, 'page.html');
  writeFileSync(page, `<title>Code</title><div>${boxes.join(' ')}</div><input aria-label="Count" value="4">`);
  desktop.open([chromiumPath(), ...CHROMIUM_FLAGS, '--force-renderer-accessibility', `--app=file://${page}`]);
  const outline = await agent.outlineWith('Digit F');
  await agent.call('da_type', { ref: refIn(outline, 'Digit A'), secret: 'CODE' });

  const read = async (name) =>
    (await agent.call('da_element', { action: 'read', ref: refIn(outline, name) })).data.value;
  expect(await redIn(await agent.call('da_screenshot', { format: 'png' }))).toBeUndefined();
  await expect.poll(() => read('Digit F')).toBe('[secret CODE]');
  expect([await read('Digit C'), await read('Count')]).toEqual(['[secret CODE]', '4']);
  expect((await agent.call('da_snapshot')).text).not.toMatch(/"[82913]"/);
});
