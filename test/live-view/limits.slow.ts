import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { launchRecorder, newUser, startUnattended, watchAddresses, xvfbOf } from '../desktops/watched.ts';
import { colourAt, launchBrowser, placeOf } from './browser.ts';

const RED = [200, 30, 90];

async function open(user, ...flags) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto((await watchAddresses(user, ...flags))[0]);
  return page;
}

const press = (page, name) => page.getByRole('button', { name }).click();

/** A red window of this program at 0,0, with one field. */
function windowOf(app, folder) {
  const script = `import tkinter as tk
root = tk.Tk(className='${app}'); root.title('Login'); root.geometry('300x200+0+0'); root['bg'] = '#c81e5a'
field = tk.Entry(bg='#ffffff'); field.pack(fill='x'); field.focus(); root.mainloop()`;
  writeFileSync(join(folder, 'window.py'), script);
  return { argv: ['/usr/bin/python3', join(folder, 'window.py')], detached: false };
}

test('a denied window is blank and takes no input, even from the person', async () => {
  const { user, agent } = await startUnattended(['--deny-apps', 'vault']);
  const page = await open(user);
  await launchRecorder(agent, user.home);
  await expect.poll(() => colourAt(page, 100, 150)).toEqual(RED);
  await agent.call('da_launch', windowOf('vault', user.home));
  await expect.poll(() => colourAt(page, 100, 150)).not.toEqual(RED);
  expect(await colourAt(page, 400, 250)).toEqual(RED);
  await press(page, 'Take over');
  await page.getByRole('button', { name: 'Hand back' }).waitFor();
  await page.mouse.click(...(await placeOf(page, 100, 150)));
  await page.getByText('did not reach the desktop').waitFor();
});

test('a viewer does not see the field that a secret was typed into', async () => {
  const { user, agent } = await startUnattended([], newUser({ DA_MCP_SECRET_PW: 'correct-horse-battery' }));
  const page = await open(user, '--view-only');
  await agent.call('da_launch', windowOf('bank', user.home));
  await agent.call('da_wait_for_window', { title: 'Login' });
  const row = () => Promise.all([20, 40, 60, 80, 100].map((x) => colourAt(page, x, 32)));
  await expect.poll(row).toEqual(Array(5).fill([255, 255, 255]));
  await agent.call('da_type', { secret: 'PW', window: 'Login' });
  await expect.poll(row).toEqual(Array(5).fill([0, 0, 0]));
});

test('a takeover stops a batch and frees its button, and handing back does not end a stop', async () => {
  const { user, agent } = await startUnattended();
  const typed = await launchRecorder(agent, user.home);
  const page = await open(user);
  const drag = { tool: 'da_drag', args: { x1: 100, y1: 100, x2: 300, y2: 200, durationMs: 60_000 } };
  const batch = agent.try('da_batch', {
    steps: [drag, { tool: 'da_type', args: { text: 'late', window: 'Recorder' } }],
  });
  await expect.poll(typed).toMatch(/M$/);
  await press(page, 'Take over');
  await page.getByRole('button', { name: 'Hand back' }).waitFor();
  await page.keyboard.type('mine');
  expect((await batch).text).toMatch(/^PAUSED/);
  await expect.poll(typed).toMatch(/\dmmine$/);
  user.run(BINARY, 'stop');
  await press(page, 'Hand back');
  await page.getByText('stopped until').waitFor();
  expect((await agent.try('da_move_mouse', { x: 1, y: 1 })).text).toMatch(/^PAUSED: the user has stopped/);
});

test('the page follows a desktop that has died to the one that replaces it', async () => {
  const { user, agent, pid } = await startUnattended();
  const page = await open(user);
  await launchRecorder(agent, user.home);
  await expect.poll(() => colourAt(page, 100, 150)).toEqual(RED);
  process.kill(xvfbOf(pid), 'SIGKILL');
  await expect.poll(() => colourAt(page, 100, 150)).toEqual([0, 0, 0]);
  await launchRecorder(agent, user.home);
  await expect.poll(() => colourAt(page, 100, 150)).toEqual(RED);
});
