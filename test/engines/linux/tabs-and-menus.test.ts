import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';

async function open(toolkit) {
  const desktop = await startDesktop();
  await desktop.startBus();
  const argv = ['/usr/bin/python3', join(import.meta.dirname, '../../desktops/settings-window.py'), toolkit];
  const received = [];
  createInterface(desktop.open(argv, { stdio: ['ignore', 'pipe', 'ignore'] }).stdout).on('line', (line) =>
    received.push(line),
  );
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_wait_for_window', { window: 'Main', timeoutMs: 60_000 });
  await agent.outlineWith(/^(?!.*ocr.*"Edit").*"Edit"/s);
  return { agent, last: () => expect.poll(() => received.at(-1)) };
}

test.for(['gtk', 'qt'])('%s: finds an item in a closed menu, and a field on another tab', async (toolkit) => {
  const { agent, last } = await open(toolkit);
  expect((await agent.try('da_menu', { path: ['Reset'] })).text).toMatch(/^AMBIGUOUS: .*"File", "Edit"/);
  expect((await agent.try('da_menu', { path: ['Edit', 'Page Style'], timeoutMs: 300 })).text).toContain(
    'only "Settings...", "Reset". The menus have "Page Setup" in File',
  );
  expect((await agent.call('da_menu', { path: ['Page Setup'] })).data.chosen).toEqual(['File', 'Page Setup']);
  await last().toBe('Page Setup');

  const code = `await desktop.menu('Settings');
    await desktop.window('Settings').get('Width').set(12);
    await desktop.key('Shift');`;
  const { text } = await agent.call('da_script', { code, observe: 'brief' });
  await last().toBe('Width 12');
  expect(text).toMatch(/input Width ="12".*On the tab General: .*Title/s);
});

test('a twin that the step before has added makes a name ambiguous', async () => {
  const { agent, last } = await open('gtk');
  await agent.call('da_menu', { path: ['Settings'], observe: 'brief' });
  const steps = [
    { action: 'set', name: 'Title', value: 'one' },
    { action: 'toggle', name: 'Second title' },
    { action: 'set', name: 'Title', value: 'two' },
  ].map((args) => ({ tool: 'da_element', args }));
  expect((await agent.try('da_batch', { steps })).text).toMatch(/^AMBIGUOUS: the batch stopped at step 3/);
  await last().toBe('Title one');
});

test('the wheel reaches the far end of a long grid in Qt, which offers no scroll bar', async () => {
  const { agent, last } = await open('qt');
  await agent.call('da_element', { action: 'select', name: 'File 2950' });
  await last().toBe('File 2950');
});

test.for(['Ask by button', 'Ask by checkbox'])('GTK takes keys in a modal dialog that %j has opened', async (name) => {
  const { agent, last } = await open('gtk');
  await agent.call('da_menu', { path: ['Settings'], observe: 'brief' });
  await agent.call('da_element', { action: 'press', name });
  await agent.call('da_type', { window: 'Question', text: 'yes\n' });
  await last().toBe(`${name} yes`);
});
