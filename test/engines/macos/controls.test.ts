// Accessibility, window changes and the clipboard, against a fake at the FFI boundary.
import { mkdirSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { FakeMac } from './fake/mac.ts';

const mac = new FakeMac();
const call = (tool, args) => mac.agent.call(tool, args);
const snapshot = async (window = 'Form') => (await call('da_snapshot', { window })).text;
const refOf = async (name) => new RegExp(`(\\S+) \\S+ "${name}"`).exec(await snapshot())[1];
const element = async (action, name, value) => (await call('da_element', { action, name, value })).data;
const change = (name, changes) =>
  mac.run(({ named }, title, given) => void Object.assign(named(title), given), name, changes);
const attribute = (name, key) => mac.run(({ named }, title, wanted) => named(title)[wanted], name, key);

beforeAll(() => mac.start());
afterEach(() => mac.run((world) => world.reset()));
afterAll(() => mac.stop());

describe('a snapshot', () => {
  test('has the controls that show, and never a password', async () => {
    const outline = await snapshot();
    for (const line of [
      'button "Close"',
      'input "Name" ="Ada"',
      'password "PIN" 720,280',
      'select "Size" ="Small"',
      'slider "Volume" ="5"',
      'button "Save" 300,424',
      'button "Delete" disabled',
      'button "Row 2"',
    ])
      expect(outline).toContain(line);
    expect(outline).not.toMatch(/hunter2|Row 3|Print/);
  });

  test("leaves out what another app's menu covers, but not what a clear overlay does", async () => {
    await mac.run(({ overlays, named, displays }) =>
      overlays.push(
        { id: 60, pid: 502, level: 101, frame: named('Save').frame },
        { id: 61, pid: 77, level: 102, frame: displays[0].bounds },
      ),
    );
    const outline = await snapshot();
    expect(outline).toContain('"Delete"');
    expect(outline).not.toContain('"Save"');
  });

  test('says so when the app hangs', async () => {
    await change('Notes', { isHung: true });
    expect(await snapshot()).toMatch(/not answer/);
  });

  test('has the controls of an app that answers for only one attribute at a time', async () => {
    await change('Notes', { answersSingly: true });
    expect(await snapshot()).toContain('input "Name" ="Ada"');
  });

  test('places controls on a display of another scale', async () => {
    expect(await snapshot('Canvas')).toContain('button "Fill" -1100,-10');
  });

  test('has the menu bar, and the items of a menu once it is open', async () => {
    await change('File', { AXSelected: true });
    const { text } = await call('da_snapshot');
    expect(text).toMatch(/menu "File".*menu-item "New".*menu-item "Print"/s);
    expect(text.match(/menu-item/g)).toHaveLength(2);
  });

  test('keeps no more objects after a second look, which gives the same refs', async () => {
    const look = async () => [await refOf('Save'), await mac.run((world) => world.liveObjects().length)];
    expect(await look()).toEqual(await look());
  });
});

test('da_read gives what is scrolled out of view too, and never a password', async () => {
  await change('Log', { AXValue: 'short' });
  const { text } = await call('da_read', { window: 'Form' });
  expect(text).toMatch(/Ada.*Row 0.*Row 7/s);
  expect(text).not.toContain('hunter2');
});

test('the first snapshot of an Electron app waits for its page, which comes only after it is asked for', async () => {
  mkdirSync(`${mac.home}/Chat.app/Contents/Frameworks/Electron Framework.framework`, { recursive: true });
  await mac.run((world, path) => {
    const { frame, children } = world.named('Form');
    const page = world.node('AXWebArea', frame, {}, [
      world.node('AXLink', { ...frame, height: 20 }, { AXTitle: 'Inbox' }),
    ]);
    world.processes[777] = path;
    Object.defineProperty(Object.assign(world.apps[0], { pid: 777 }), 'AXManualAccessibility', {
      set: () => setTimeout(() => children.push(page), 400),
    });
  }, `${mac.home}/Chat.app/Contents/MacOS/Chat`);
  expect(await snapshot()).toContain('link "Inbox"');
});

test('a Save panel belongs to the app that opened it, not to the service that draws it', async () => {
  await mac.run((world) => {
    world.processes[800] = '/System/Library/XPCServices/com.apple.appkit.xpc.openAndSavePanelService';
    world.responsible = { 800: 501 };
    const frame = { x: 50, y: 50, width: 300, height: 200 };
    world.overlays.push({ id: 70, pid: 800, app: 'Open and Save Panel Service', AXTitle: 'Save', level: 8, frame });
  });
  const { windows } = (await call('da_window_list')).data;
  expect(windows.find(({ title }) => title === 'Save')).toMatchObject({ pid: 501, app: 'Notes' });
});

test('nothing is done while a person types, and their hotkey pauses the server', async () => {
  const other = await new FakeMac().start();
  onTestFinished(() => other.stop());
  const move = async () => (await other.agent.try('da_move_mouse', { x: 9, y: 9 })).text;
  await other.agent.call('da_list_displays');
  await other.set({ isPersonActive: true });
  expect([await move(), await other.get('events')]).toEqual([expect.stringMatching(/^INTERRUPTED/), []]);
  await other.set({ heldByPerson: ['ctrl', 'alt', 'shift', 0x35] });
  await expect.poll(move).toMatch(/^PAUSED/);
});

test("a password manager's clipboard text is withheld", async () => {
  await mac.set({ pasteboard: [{ 'public.utf8-plain-text': 'hunter2', 'org.nspasteboard.ConcealedType': '' }] });
  expect((await mac.agent.try('da_clipboard')).text).not.toContain('hunter2');
});

describe('an element', () => {
  test('is pressed, toggled and set without any input', async () => {
    await element('toggle', 'Remember me');
    await element('set', 'Volume', '7.5');
    expect(await element('set', 'Size', 'large')).toMatchObject({ value: 'Large', by: 'accessibility' });
    expect(await mac.get('actions')).toEqual(['AXPress Remember me', 'AXPress Size', 'AXPress Large']);
    expect(await attribute('Volume', 'AXValue')).toBe(7.5);
    expect(await mac.get('events')).toEqual([]);
  });

  test("that is a field gets its text by keys, after the Mac's own chords have selected the old one", async () => {
    await element('set', 'PIN', '1234');
    const presses = (await mac.get('events')).filter(({ type, flags }) => type === 'key down' && flags.includes('cmd'));
    expect(presses.map(({ code, flags }) => [code, flags.includes('shift')])).toEqual([
      [0x7c, false],
      [0x7b, true],
    ]);
    expect([await mac.get('text'), await attribute('PIN', 'AXValue')]).toEqual(['1234', 'hunter2']);
  });

  test('is clicked where it has no action, though it would accept one', async () => {
    await change('Save', { hasNoActions: true });
    expect(await element('press', 'Save')).toMatchObject({ by: 'input' });
    expect((await mac.get('events')).at(-1)).toMatchObject({ type: 'left up', x: 150, y: 212 });
  });

  test('gives the start of a long text', async () => {
    expect((await element('read', 'Log')).value).toBe(`${'line '.repeat(20_000).slice(0, 65_536)}…`);
  });

  test('is scrolled back into view', async () => {
    const ref = await refOf('Row 0');
    await change('Row 0', { frame: { x: 300, y: 180, width: 100, height: 20 } });
    await call('da_element', { action: 'scroll_into_view', ref });
    await call('da_click', { ref });
    expect(await mac.get('actions')).toEqual(['AXScrollToVisible Row 0']);
    expect((await mac.get('events')).at(-1)).toMatchObject({ type: 'left up', x: 350, y: 250 });
  });

  test.for([
    [
      'lies under a sheet',
      /^STALE.*covers/,
      ({ named, node }) => named('Form').children.push(node('AXSheet', named('Form').frame)),
    ],
    ['is gone', /^STALE/, ({ named }) => named('Form').children.splice(5, 1).length],
    ['is in an app that hangs', /^TIMEOUT/, ({ apps }) => Object.assign(apps[0], { isHung: true }).pid],
  ])('is left alone when it %s', async ([, error, happen]) => {
    const ref = await refOf('Save');
    await mac.run(happen);
    expect((await mac.agent.try('da_element', { action: 'press', ref })).text).toMatch(error);
    expect([await mac.get('actions'), await mac.get('events')]).toEqual([[], []]);
  });
});

describe('a window', () => {
  const manage = (action, more) => call('da_window_manage', { window: 'Form', action, ...more });

  test('moves to a display of another scale', async () => {
    await manage('move', { x: -1260, y: -150, width: 500, height: 300 });
    expect(await attribute('Form', 'frame')).toEqual({ x: -620, y: -50, width: 500, height: 300 });
  });

  test('is maximised, minimised, restored to its old frame and closed', async () => {
    await manage('maximize');
    expect(await attribute('Form', 'frame')).toEqual({ x: 0, y: 24, width: 800, height: 476 });
    await manage('minimize');
    expect(await attribute('Form', 'AXMinimized')).toBe(true);
    await manage('restore');
    expect(await attribute('Form', 'frame')).toEqual({ x: 100, y: 100, width: 400, height: 250 });
    await manage('close');
    expect(await attribute('Form', 'isClosed')).toBe(true);
  });
});

test('the clipboard takes and gives text, and says when it holds none', async () => {
  await mac.set({ pasteboard: [{ 'public.png': 'picture' }] });
  expect((await call('da_clipboard')).data.note).toMatch(/no text/);
  for (const text of ['Grüße\r\n😀', '']) {
    await call('da_clipboard', { text });
    expect(await mac.get('pasteboard')).toEqual([{ 'public.utf8-plain-text': text }]);
    expect((await call('da_clipboard')).data).toEqual({ text });
  }
});
