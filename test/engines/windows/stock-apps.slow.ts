// Windows' own apps, in English. They take over the desktop, so they run only in CI.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { IS_WINE, WindowsDesktop } from '../../desktops/windows.ts';
import { serveWitnessPage } from '../../desktops/witness.ts';

const PATIENT = { timeout: 60_000, interval: 500 };
let [desktop, agent] = [];
const snapshot = async (window) => (await agent.call('da_snapshot', { window })).text;

/** Launches something, and gives the id of its window, which closes with the test. */
async function open(argv, title) {
  await agent.call('da_launch', { argv });
  const { hwnd } = (await agent.call('da_wait_for_window', { title, timeoutMs: 60_000 })).data;
  onTestFinished(() => agent.try('da_window_manage', { window: String(hwnd), action: 'close' }));
  await agent.call('da_window_focus', { hwnd });
  return String(hwnd);
}

describe.runIf(!IS_WINE && process.env.CI)('on Windows', () => {
  beforeAll(async () => {
    desktop = await WindowsDesktop.start();
    agent = await desktop.startAgent();
  });
  afterAll(async () => {
    await agent?.stop();
    await desktop?.stop();
  });

  test('Notepad takes a long text exactly, and saves it through its menu', async () => {
    const file = join(desktop.folder, 'stock-note.txt');
    writeFileSync(file, '');
    const window = await open(['notepad', file], 'stock-note');
    const text = `${'Hello World! here is a lot of text '.repeat(8)}\nGrüße 東京 😀`;
    await agent.call('da_type', { window, text });
    await agent.call('da_menu', { window, path: ['File', 'Save'] });
    await expect.poll(() => readFileSync(file, 'utf8').replace(/^\ufeff|\r/g, '')).toBe(text);
  });

  test("Explorer's context menu is in its snapshot, and its item is chosen", async () => {
    const folder = join(desktop.folder, 'stock-folder');
    mkdirSync(folder);
    writeFileSync(join(folder, 'Specimen'), '');
    const window = await open([folder], 'stock-folder');
    await agent.call('da_click_text', { window, text: 'Specimen', button: 'right' });
    await expect.poll(() => snapshot(window), PATIENT).toMatch(/menu-item "Properties/);
    await agent.call('da_menu', { window, path: ['Properties'] });
    const { hwnd } = (await agent.call('da_wait_for_window', { title: 'Specimen Properties' })).data;
    await agent.call('da_element', { window: String(hwnd), action: 'press', name: 'Cancel' });
  });

  test('Start is the window in front, and its controls are read', async () => {
    await open(['cmd', '/c', 'start', 'Behind Start', 'cmd'], 'Behind Start');
    await agent.call('da_key', { key: 'Meta' });
    const front = async () => (await agent.call('da_window_list')).data.windows.find(({ isFocused }) => isFocused);
    await expect.poll(async () => (await front())?.app, PATIENT).toMatch(/^(SearchHost|SearchApp|StartMenu)/);
    const window = String((await front()).hwnd);
    await expect.poll(() => snapshot(window), PATIENT).toMatch(/^\w+ (input|button|item) "/m);
    await agent.call('da_key', { window, key: 'Escape' });
  });

  test('Calculator starts by its name, and multiplies', async () => {
    const window = await open(['Calculator'], 'Calculator');
    // Windows Server has the classic one, whose buttons are named by their digits.
    const isStoreApp = (await snapshot(window)).includes('"Seven"');
    const names = isStoreApp ? ['Six', 'Multiply by', 'Seven', 'Equals'] : ['6', 'Multiply', '7', 'Equals'];
    for (const name of names) await agent.call('da_element', { window, action: 'press', name });
    await expect.poll(() => snapshot(window), PATIENT).toMatch(/"[^"]*\b42\b[^"]*"/);
  });

  test("Edge's page is in the tree, and is operated through it", async () => {
    const { witness, url } = await serveWitnessPage(desktop.folder);
    const flags = ['--no-first-run', '--no-default-browser-check', `--user-data-dir=${join(desktop.folder, 'edge')}`];
    const window = await open(['msedge', ...flags, `--app=${url}`], 'Witness');
    await witness.ready();
    const pressed = await agent.call('da_element', { window, action: 'press', name: 'Press here', timeoutMs: 30_000 });
    expect(pressed.data.by).toBe('accessibility');
    await expect.poll(() => witness.events('pressed')).toHaveLength(1);
  });

  test('Settings opens by its scheme, under its own program', async () => {
    const window = await open(['ms-settings:'], 'Settings');
    const appOf = async () =>
      (await agent.call('da_window_list')).data.windows.find(({ hwnd }) => String(hwnd) === window).app;
    await expect.poll(appOf, PATIENT).toBe('SystemSettings');
  });
});
