// A control that shows a value has not yet told its program. These forms notice only what a person's input sets off.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';

async function open(toolkit) {
  const desktop = await startDesktop();
  await desktop.startBus();
  const argv = ['/usr/bin/python3', join(import.meta.dirname, '../../desktops/saving-form.py'), toolkit];
  let saved = {};
  createInterface(desktop.open(argv, { stdio: ['ignore', 'pipe', 'ignore'] }).stdout).on('line', (line) => {
    saved = JSON.parse(line);
  });
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_wait_for_window', { window: 'Job', timeoutMs: 60_000 });
  await agent.outlineWith(/^(?!.*ocr.*"Urgent").*"Urgent"/s);
  await desktop.untilFocused('Job');
  const run = (steps) => agent.call('da_script', { code: `${steps}; await desktop.get('Save').click();` });
  return { agent, run, saved: () => expect.poll(() => saved) };
}

test.for(['gtk', 'qt'])('%s: the program notices each field and each choice', async (toolkit) => {
  const { run, saved } = await open(toolkit);
  await run(`await desktop.get('Name').set('Ada');
    await desktop.get('Size').set('Large');
    await desktop.get('Weekly').select();
    await desktop.get('Urgent').toggle(true);
    await desktop.get('Work').set('5d')`);
  await saved().toEqual({ name: 'Ada', size: 'Large', Weekly: true, Urgent: true, work: '5d' });
});

test.for(['gtk', 'qt'])('%s: typing goes on at the end of what was set', async (toolkit) => {
  const { agent, run, saved } = await open(toolkit);
  await agent.call('da_element', { action: 'set', name: 'Name', value: 'Ada 🌹' });
  await agent.call('da_type', { name: 'Name', text: ' Byron' });
  await run('');
  await saved().toMatchObject({ name: 'Ada 🌹 Byron' });
});

test('the name of a select that can be typed in means its field', async () => {
  const { run, saved } = await open('qt');
  await run(`await desktop.get('Town').set('Leeds')`);
  await saved().toMatchObject({ town: 'Leeds' });
});

test("a group box's tick is changed without a click on what the box holds", async () => {
  const { run, saved } = await open('qt');
  await run(`await desktop.get('Archive').toggle(false)`);
  await saved().toEqual({ Archive: false });
});

test("a list's checkbox goes by the name of its row, and is not called selected along with it", async () => {
  const { agent, run, saved } = await open('gtk');
  await run(`await desktop.get('Bruno').toggle(true)`);
  await saved().toMatchObject({ Bruno: true });
  expect((await agent.call('da_snapshot')).text).toMatch(/checkbox "Bruno" (focused )?checked \d/);
});

test('a label that is out of view stands for its field', async () => {
  const { agent, run, saved } = await open('gtk');
  const reading = await agent.try('da_element', { action: 'read', name: 'Phone' });
  expect(reading.text).toMatch(/scroll_into_view/);
  await run(`await desktop.get('Phone').set('555 0042')`);
  await saved().toMatchObject({ phone: '555 0042' });
  const { text } = await run(`await desktop.get('Name').focus(); console.log(await desktop.get('Phone').value())`);
  expect(text).toContain('555 0042');
});

test('a double click selects a word although another click has just gone before it', async () => {
  const { agent, run, saved } = await open('gtk');
  await run(`await desktop.get('Work').set('aaaaaaaaa bbbbbbbbbbbb')`);
  const [, x, y] = (await agent.call('da_snapshot')).text.match(/input "Work".* (\d+),(\d+)/).map(Number);
  await agent.call('da_double_click', { x: x - 50, y });
  await agent.call('da_double_click', { x: x + 20, y });
  await run(`await desktop.type('c')`);
  await saved().toMatchObject({ work: 'aaaaaaaaa c' });
});
