import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { TIMES } from '../../src/desktop/timing.ts';
import { field, widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

const at = (x) => ({ area: { x, y: 0, width: 380, height: 300 } });

test.for([
  ['Invoice 1', 'Invoice 1 - Writer'],
  ['invoice 12', 'Invoice 12 - Writer'],
  ['demo-note', '*/tmp/demo-note.txt - Mousepad'],
  ['Writer', 'AMBIGUOUS'],
  ['Save', 'NOT_FOUND'],
  ['Calculator', '0'],
  ['Agent', 'NOT_FOUND'],
  ['Agent: Invoice 1', 'Agent: Invoice 1'],
])('the window %j is %j for every tool', async ([window, wanted]) => {
  const { screen, call } = startInMemory();
  for (const title of ['Invoice 1 - Writer', 'Invoice 12 - Writer', 'Unsaved', '*/tmp/demo-note.txt - Mousepad'])
    screen.open(title, []);
  screen.open('0', [], { app: 'gnome-calculator' });
  screen.ancestors = [screen.open('Agent: Invoice 1', []).pid];
  const focused = await call('da_window_focus', { window });
  const typed = await call('da_key', { key: 'F5', window });
  const seen = await call('da_snapshot', { window });
  expect([
    focused.code ?? focused.data.title,
    typed.code ?? typed.data.window,
    seen.code ?? JSON.parse(/".*?"/.exec(seen.text)),
  ]).toEqual([wanted, wanted, wanted]);
});

test('keys stay with the window that was last used or seen', async () => {
  const { screen, call } = startInMemory();
  const [letter] = [screen.open('Letter', [], at(0)), screen.open('Task', [], at(400))];
  await call('da_type', { text: 'one' });
  screen.raise(letter);
  expect(await call('da_type', { text: 'two' })).toMatchObject({ code: 'INTERRUPTED', hasActed: false });
  expect((await call('da_key', { key: 'Enter' })).code).toBe('INTERRUPTED');
  await call('da_snapshot');
  await call('da_type', { text: 'three' });
  expect([screen.typedInto('Task'), screen.typedInto('Letter')]).toEqual(['one', 'three']);
});

test('a dialog takes keys if they opened it, but not if it came by itself', async () => {
  const { screen, call } = startInMemory();
  const editor = screen.open('Editor', []);
  const ask = (title) => screen.open(title, [], { pid: editor.pid });
  editor.onKey = (key) => key === 'Control+o' && ask('Open');
  await call('da_key', { key: 'Ctrl+O' });
  await call('da_type', { text: 'a.txt' });
  ask('Reload?');
  expect((await call('da_type', { text: 'y' })).code).toBe('INTERRUPTED');
  expect([screen.typedInto('Open'), screen.typedInto('Reload?')]).toEqual(['a.txt', '']);
});

test("the focus is brought back from the client's own window, which takes no click", async () => {
  const { screen, call } = startInMemory();
  const own = screen.open('Agent', [widget('button', 'Allow', 20, 20)], at(0));
  screen.ancestors = [own.pid];
  screen.open('Task', [], at(400));
  await call('da_type', { text: 'one' });
  screen.raise(own);
  await call('da_type', { text: ' two' });
  expect((await call('da_click', { x: 40, y: 30 })).code).toBe('PERMISSION_DENIED');
  expect((await call('da_click_text', { text: 'Allow' })).code).toBe('NOT_FOUND');
  expect([screen.typedInto('Task'), screen.pressed]).toEqual(['one two', []]);
  await call('da_click_text', { text: 'Allow', window: 'Agent' });
  expect(screen.pressed).toEqual(['Allow']);
});

test('a secret goes only to a target that is beyond doubt, and never presses Enter', async () => {
  vi.stubEnv('DA_MCP_SECRET_PIN', 'k9-Zq77x\n');
  vi.stubEnv('DA_MCP_SECRET_TWO', 'first-Line\nsecond');
  const { screen, call } = startInMemory();
  vi.unstubAllEnvs();
  screen.open('Bank login', [field('PIN', 100, 20)]);
  await call('da_snapshot');
  for (const target of [{}, { window: 'Bank' }])
    expect((await call('da_type', { secret: 'PIN', ...target })).code).toBe('PERMISSION_DENIED');
  expect((await call('da_type', { secret: 'TWO', name: 'PIN' })).code).toBe('INVALID_ARGUMENT');
  expect(screen.keys).toEqual([]);
  await call('da_element', { action: 'focus', name: 'PIN' });
  await call('da_type', { secret: 'PIN' });
  expect(screen.typedInto('Bank login')).toBe('k9-Zq77x');
});

test.for(['nested', 'none'])('a text is gone only where its place can be seen (tree %s)', async (tree) => {
  const { screen, call } = startInMemory();
  const backup = screen.open('Backup', [widget('label', 'Copying files', 20, 20)], { tree });
  const isGone = async (window) =>
    (await call('da_wait_for_text', { text: 'Copying files', gone: true, window })).data?.gone ?? false;
  expect([await isGone('Backup'), await isGone('Bakup')]).toEqual([false, false]);
  const cover = screen.open('Chat', []);
  expect([await isGone('Backup'), await isGone()]).toEqual([false, false]);
  screen.close(cover);
  backup.isHidden = true;
  expect([await isGone('Backup'), await isGone()]).toEqual([false, false]);
  screen.close(backup);
  expect([await isGone('Backup'), await isGone()]).toEqual([true, true]);
});

test('a click-through overlay covers nothing, and a snapshot says what a real cover hides', async () => {
  const { screen, call } = startInMemory();
  screen.open('Sync', [widget('button', 'Pause', 20, 20)]);
  const overlay = screen.open('Overlay', [], { isClickThrough: true });
  expect((await call('da_snapshot')).text).toContain('button "Pause"');
  overlay.isClickThrough = false;
  expect((await call('da_snapshot', { window: 'Sync' })).text).toContain(
    '"Overlay" covers part of it. 1 covered element is left out.',
  );
});

test('a window that opens during a slow look is not taken for part of the one below it', async () => {
  const { screen, call } = startInMemory();
  screen.open('Below', [widget('button', 'Keep', 20, 20)], { tree: 'none' });
  screen.beforeReading = async () => {
    screen.beforeReading = async () => undefined;
    screen.open('Above', [widget('button', 'Erase', 20, 20)], { tree: 'none', ...at(0) });
    await setTimeout(2 * TIMES.freshLook);
  };
  expect((await call('da_snapshot', { window: 'Below' })).text).not.toContain('Erase');
});
