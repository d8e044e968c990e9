import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateColour, scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { refIn } from '../../desktops/outline.ts';
import { PACKAGE_SERVER } from '../../desktops/package.ts';

async function start(more = {}) {
  const HOME = scratchFolder();
  const env = { HOME, DA_MCP_ENGINE: 'pi-helper', DA_MCP_PI_LOADER: join(import.meta.dirname, 'fake-backend.mjs') };
  const agent = await startAgent({ argv: PACKAGE_SERVER, env: { ...env, ...more } });
  const acts = () =>
    readFileSync(join(HOME, 'acts'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { agent, acts, refusal: async (tool, args) => (await agent.try(tool, args)).text };
}

test('apps, roots and the frontmost window are the window list, and their pictures the screen', async () => {
  const { agent, acts } = await start();
  const rect = { x: 200, y: 100, width: 600, height: 400 };
  expect((await agent.call('da_window_list')).data.windows).toMatchObject([
    { app: 'Mail', pid: 501, title: 'Letter', rect, isFocused: true },
    { app: 'Time', pid: 502, title: 'Clock', isFocused: false },
  ]);
  const { bytes } = (await agent.call('da_screenshot', { format: 'png' })).image;
  expect(await locateColour(bytes, [200, 30, 90])).toEqual({ size: [1000, 500], box: rect });
  expect((await agent.call('da_window_focus', { title: 'Clock' })).data.isFocused).toBe(true);
  await agent.stop();
  await expect.poll(acts).toEqual([{ action: 'shutdown' }]);
});

test('the outline is the snapshot, and its refs outlast the looks', async () => {
  const { agent, acts, refusal } = await start();
  const { text } = await agent.call('da_snapshot');
  expect(text).toMatch(/input "Subject".*Hello/);
  expect(text).toContain('password "Code"');
  expect(text).not.toMatch(/hunter2|Far below/);
  expect((await agent.call('da_element', { action: 'toggle', ref: refIn(text, '"Urgent"') })).data.states).toEqual([
    'checked',
  ]);
  const [first, second] = text.match(/\w+(?= button "Remove")/g);
  await agent.call('da_element', { action: 'press', ref: first });
  // The one that is left has taken the first one's place among its twins.
  for (const ref of [first, second]) expect(await refusal('da_element', { action: 'press', ref })).toMatch(/^STALE/);
  await agent.call('da_element', { action: 'set', ref: refIn(text, '"Subject"'), value: 'Grüße' });
  await agent.call('da_click', { ref: refIn(text, '"Send"') });
  expect(acts()).toMatchObject([
    { action: 'press', on: 'Urgent' },
    { action: 'press', on: 'Remove' },
    { action: 'setText', on: 'Subject', text: 'Grüße' },
    { action: 'click', at: [140, 160] },
  ]);
});

test('input goes to the window under the point, or to the one in front', async () => {
  const { agent, acts } = await start();
  await agent.call('da_double_click', { x: 780, y: 120 });
  await agent.call('da_click', { x: 900, y: 120, button: 'right' });
  await agent.call('da_scroll', { x: 300, y: 200, dy: 2 });
  await agent.call('da_drag', { x1: 220, y1: 120, x2: 400, y2: 300 });
  await agent.call('da_key', { key: 'Cmd+Delete' });
  await agent.call('da_type', { text: 'Hé\n' });
  expect(acts()).toMatchObject([
    { action: 'click', window: 'Letter', at: [390, 60], clickCount: 2 },
    { action: 'click', window: 'Clock', at: [450, 60], button: 'right' },
    { action: 'scroll', at: [150, 100], scrollY: 80 },
    {
      action: 'drag',
      at: [110, 60],
      path: expect.arrayContaining([
        { x: 20, y: 20 },
        { x: 200, y: 200 },
      ]),
    },
    { action: 'keypress', window: 'Letter', keys: ['meta', 'forwarddelete'] },
    { action: 'typeText', text: 'Hé' },
    { action: 'keypress', keys: ['enter'] },
  ]);
});

test("punctuation that pi's Linux backend cannot type is pressed as keys", async () => {
  const { agent, acts } = await start({ PI_BACKEND: 'linux' });
  await agent.call('da_type', { text: 'a.b/c' });
  expect(acts()).toMatchObject([{ text: 'a' }, { keys: ['.'] }, { text: 'b' }, { keys: ['/'] }, { text: 'c' }]);
});

test('what the backend cannot do, or did not do, is an error', async () => {
  const { acts, refusal } = await start();
  expect(await refusal('da_click', { x: 300, y: 200, modifiers: ['shift'] })).toMatch(/^UNSUPPORTED/);
  expect(await refusal('da_click', { x: 300, y: 200, button: 'back' })).toMatch(/^UNSUPPORTED/);
  expect(await refusal('da_click', { x: 5, y: 5 })).toMatch(/^OUT_OF_BOUNDS/);
  expect(await refusal('da_type', { text: 'refused' })).toMatch(/^UNSUPPORTED.*no effect/);
  expect(acts()).toHaveLength(1);
  expect(await (await start({ NO_GRANT: '1' })).refusal('da_snapshot')).toMatch(/^PERMISSION_DENIED.*Grant/);
});
