// The Mac's own editor, in English. It takes over the desktop, so it runs only in CI.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder, startAgent } from '../../../desktops/fixtures.ts';

const PATIENT = { timeout: 60_000, interval: 500 };

test.runIf(process.platform === 'darwin' && process.env.CI)(
  'TextEdit takes text exactly, and its Save panel is read and operated as its own',
  async () => {
    const folder = scratchFolder();
    const original = join(folder, 'stock-note.txt');
    const copy = join(folder, 'stock-copy.txt');
    writeFileSync(original, '');
    const agent = await startAgent();
    await agent.call('da_launch', { argv: ['open', '-a', 'TextEdit', original] });
    const { hwnd, pid } = (await agent.call('da_wait_for_window', { title: 'stock-note', timeoutMs: 60_000 })).data;
    onTestFinished(() => void process.kill(pid));
    const window = String(hwnd);

    // Nothing here is a word that TextEdit would correct, or a quote that it would curl.
    const text = 'Hello World 0011 東京 😀';
    await agent.call('da_type', { window, text });
    await agent.call('da_menu', { window, path: ['File', 'Save'] });
    await expect.poll(() => readFileSync(original, 'utf8'), PATIENT).toBe(text);

    // "Save As" opens the panel in the document's folder, with its name selected.
    await agent.call('da_key', { window, key: 'cmd+alt+shift+s' });
    await expect.poll(async () => (await agent.call('da_snapshot')).text, PATIENT).toMatch(/button "Save"/);
    const { windows } = (await agent.call('da_window_list')).data;
    expect(windows.find(({ isFocused }) => isFocused).pid).toBe(pid);
    await agent.call('da_key', { key: 'cmd+a' });
    await agent.call('da_type', { text: 'stock-copy.txt' });
    await agent.call('da_element', { action: 'press', name: 'Save' });
    await expect.poll(() => existsSync(copy) && readFileSync(copy, 'utf8'), PATIENT).toBe(text);
  },
);
