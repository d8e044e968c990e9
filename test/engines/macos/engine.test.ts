// The whole server against a fake at the FFI boundary. Its primary display has two pixels to a point, and the one to
// the left has one.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { locateColour } from '../../desktops/fixtures.ts';
import { ASCII, FOREIGN } from '../contract.ts';
import { FakeMac } from './fake/mac.ts';

const FORM = { colour: [200, 30, 90], rect: { x: 200, y: 200, width: 800, height: 500 } };
const CANVAS = { colour: [0, 192, 64], rect: { x: -1140, y: -50, width: 300, height: 200 } };

const mac = new FakeMac();
const call = (tool, args) => mac.agent.call(tool, args);
const refusal = async (tool, args) => (await mac.agent.try(tool, args)).text;
const windows = async () => (await call('da_window_list')).data.windows;
const presses = async () => (await mac.get('events')).filter(({ type }) => !/move|drag/.test(type));
const keys = async () => (await presses()).map(({ type, code, flags }) => `${type} ${code} ${flags}`.trim());

async function boxOf(colour, scope, agent = mac.agent) {
  return locateColour((await agent.call('da_screenshot', { format: 'png', ...scope })).image.bytes, colour);
}

beforeAll(() => mac.start());
afterEach(() => mac.run((world) => world.reset()));
afterAll(() => mac.stop());

describe('displays', () => {
  test('each has its own pixels, and a mirror is left out', async () => {
    expect((await call('da_list_displays')).data.displays).toMatchObject([
      { primary: true, scaleFactor: 2, bounds: { x: 0, y: 0, width: 1600, height: 1000 } },
      { primary: false, scaleFactor: 1, bounds: { x: -1280, y: -200, width: 640, height: 480 } },
    ]);
  });

  test('a capture shows windows where the list has them, down to half a point', async () => {
    expect(await boxOf(FORM.colour)).toEqual({ size: [1600, 1000], box: FORM.rect });
    expect((await boxOf(CANVAS.colour, { displayId: 1 })).box).toEqual({ ...CANVAS.rect, x: 140, y: 150 });
    const region = { x: 197, y: 195, width: 10, height: 800 };
    expect(await boxOf(FORM.colour, { region })).toMatchObject({ size: [10, 800], box: { x: 3, y: 5, width: 7 } });
  });

  test('says when they are asleep', async () => {
    await mac.set({ displays: [] });
    expect(await refusal('da_screenshot')).toMatch(/^NO_DISPLAY.*awake/);
  });

  test.for([
    ['is gone', { removed: ['CGWindowListCreateImage'] }],
    ['gives an empty picture', { givesEmptyPictures: true }],
  ])('screenshot-desktop takes over where the capture call %s, but needs the permission too', async ([, change]) => {
    const other = await new FakeMac().start();
    onTestFinished(() => other.stop());
    await other.set(change);
    expect((await boxOf(CANVAS.colour, { displayId: 1 }, other.agent)).box).toEqual({ ...CANVAS.rect, x: 140, y: 150 });
    await other.set({ granted: [] });
    expect((await other.agent.try('da_screenshot')).text).toMatch(/^PERMISSION_DENIED/);
  });
});

describe('permissions', () => {
  test('a refusal names the pane and the app, and macOS prompts once for each', async () => {
    await mac.set({ granted: [] });
    const app = /^PERMISSION_DENIED.* Claude \(\/Applications\/Claude.app\).*Privacy & Security > .*/.source;
    expect(await refusal('da_screenshot')).toMatch(new RegExp(`${app}Screen & System Audio Recording`));
    for (const tool of ['da_click', 'da_double_click'])
      expect(await refusal(tool, { x: 9, y: 9 })).toMatch(new RegExp(`${app}Accessibility`));
    expect(await refusal('da_window_list')).toMatch(/Screen Recording or Accessibility/);
    expect(await mac.get('prompts')).toEqual(['Screen Recording', 'Accessibility']);
  });

  test('the bare wallpaper is refused when the permission was taken away unannounced', async () => {
    await mac.set({ granted: ['Accessibility'], onceGranted: true });
    expect(await refusal('da_screenshot')).toMatch(/^PERMISSION_DENIED.*Screen Recording/);
  });

  test.for([
    [{ CGSSessionScreenIsLocked: true }, /^PERMISSION_DENIED: the screen is locked/],
    [{ kCGSSessionOnConsoleKey: false }, /^PERMISSION_DENIED: another user/],
    [null, /^NO_DISPLAY.*SSH/],
  ])('nothing is captured or sent in the session %j', async ([session, error]) => {
    await mac.set({ session });
    expect(await refusal('da_screenshot')).toMatch(error);
    expect(await refusal('da_type', { text: 'secret' })).toMatch(error);
    expect(await mac.get('events')).toEqual([]);
  });

  test('a dropped event is an error, and what was pressed is released', async () => {
    await mac.set({ drops: ['key down'] });
    expect(await refusal('da_key', { key: 'cmd+s' })).toMatch(/^PERMISSION_DENIED: macOS did not take the input/);
    expect(await keys()).toEqual(['flags 55 cmd', 'key up 1 cmd', 'flags 55']);
  });

  test('no click follows a move that was dropped', async () => {
    await mac.set({ drops: ['move'] });
    expect(await refusal('da_click', { x: 300, y: 300 })).toMatch(/^PERMISSION_DENIED: the pointer did not follow/);
    expect(await mac.get('events')).toEqual([]);
  });

  test('doctor names both panes and the app', () => {
    const other = new FakeMac();
    onTestFinished(() => other.stop());
    const [node, ...args] = other.argv;
    const { stdout, status } = spawnSync(node, [...args, 'doctor'], { env: { ...other.env, GRANTED: '[]' } });
    expect(String(stdout)).toMatch(
      /failed +permissions: .*\/Applications\/Claude.app.*\n +Fix: .*Recording.*Accessibility/,
    );
    expect(status).toBe(1);
  });
});

describe('the pointer', () => {
  test('lands on the pixel, on either display', async () => {
    for (const point of [
      { x: 301, y: 203 },
      { x: -1270, y: -190 },
    ]) {
      await call('da_click', point);
      expect((await call('da_get_mouse_position')).data).toEqual(point);
    }
    const [first, second] = [
      { x: 150.5, y: 101.5, clicks: 1, flags: '' },
      { x: -630, y: -90, clicks: 1, flags: '' },
    ];
    expect(await presses()).toMatchObject([first, first, second, second]);
  });

  test.for([
    ['right', 'right', 1],
    ['middle', 'other', 2],
    ['back', 'other', 3],
    ['forward', 'other', 4],
  ])('presses the %s button', async ([name, kind, button]) => {
    await call('da_click', { x: 50, y: 90, button: name });
    expect(await presses()).toMatchObject([
      { type: `${kind} down`, button },
      { type: `${kind} up`, button },
    ]);
  });

  test('gives each press a higher number, which its drag and its release share', async () => {
    await call('da_click', { x: 300, y: 300 });
    await call('da_drag', { x1: 300, y1: 300, x2: 400, y2: 320 });
    const numbers = (await mac.get('events')).filter(({ type }) => type.startsWith('left')).map(({ number }) => number);
    expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + (index < 2 ? 0 : 1)));
    expect(numbers[0]).toBeGreaterThan(0);
  });

  test('counts clicks, and starts anew elsewhere', async () => {
    await call('da_click', { x: 400, y: 400, count: 3 });
    await call('da_click', { x: 440, y: 400 });
    expect((await presses()).map(({ clicks }) => clicks)).toEqual([1, 1, 2, 2, 3, 3, 1, 1]);
  });

  test('drags from one display to the other, with its modifiers on every event', async () => {
    await call('da_drag', { x1: 100, y1: 100, x2: -1000, y2: 0, modifiers: ['alt'], durationMs: 0 });
    const [, , down, ...rest] = await mac.get('events');
    expect(down).toMatchObject({ type: 'left down', x: 50, y: 50, flags: 'alt' });
    expect(rest.splice(-2)).toMatchObject([{ type: 'left up', x: -360, y: 100, flags: 'alt' }, { flags: '' }]);
    expect(rest.length).toBeGreaterThan(4);
    expect(new Set(rest.map(({ type, flags }) => `${type} ${flags}`))).toEqual(new Set(['left drag alt']));
  });

  test('scrolls notch by notch', async () => {
    await call('da_scroll', { x: 300, y: 300, dx: -1, dy: 2 });
    expect(await presses()).toMatchObject([
      { unit: 'line', wheels: [-3, 3], x: 150, y: 150 },
      { unit: 'line', wheels: [-3, 0] },
    ]);
  });
});

describe('the keyboard', () => {
  test.for(['us', 'german', 'russian'])('types exactly under the %s layout and Caps Lock', async (layout) => {
    const text = `${ASCII}\t´\n${FOREIGN}`;
    await mac.set({ layout });
    await call('da_type', { text });
    expect(await mac.get('text')).toBe(text);
    expect(new Set((await presses()).map(({ flags }) => flags))).toEqual(new Set(['', 'shift']));
  });

  test("a typed character comes on the layout's own key", async () => {
    await mac.set({ layout: 'german' });
    await call('da_type', { text: 'Z' });
    expect(await keys()).toEqual(['key down 16 shift', 'key up 16 shift']);
  });

  test('an input method is set aside, and put back after a cancelled call too', async () => {
    await mac.set({ inputMethod: 'pinyin' });
    const cancel = new AbortController();
    const typing = mac.agent.call('da_type', { text: 'ni hao', perCharDelayMs: 60_000 }, cancel.signal);
    await expect.poll(() => mac.get('text')).toBe('n');
    cancel.abort();
    await expect(typing).rejects.toThrow();
    await expect.poll(() => mac.get('inputMethod')).toBe('pinyin');
  });

  test.for([
    ['us', 'cmd+shift+z', 'key down 6 shift+cmd'],
    ['german', 'cmd+z', 'key down 16 cmd'],
    ['german', 'cmd+/', 'key down 26 shift+cmd'],
    ['german', '@', 'key down 37 alt'],
    ['russian', 'ctrl+c', 'key down 8 ctrl'],
    ['dvorakQwerty', 'cmd+c', 'key down 8 cmd'],
    ['dvorakQwerty', 'ctrl+c', 'key down 34 ctrl'],
    ['us', 'ctrl+left', 'key down 123 ctrl+keypad+fn'],
    ['us', 'F12', 'key down 111 fn'],
    ['us', 'Backspace', 'key down 51'],
    ['us', 'Numpad8', 'key down 91 keypad'],
  ])('under the %s layout, presses %s and releases it', async ([layout, key, event]) => {
    await mac.set({ layout });
    await call('da_key', { key });
    const received = await keys();
    expect(received[received.length / 2 - 1]).toBe(event);
    expect(received.at(-1)).not.toMatch(/shift|ctrl|alt|cmd/);
  });

  test('presses a media key through AppKit', async () => {
    await call('da_key', { key: 'MediaPlayPause' });
    await expect
      .poll(presses)
      .toMatchObject([{ type: 'system', data: [8, 0x100a00, -1] }, { data: [8, 0x100b00, -1] }]);
  });

  test.for(['CapsLock', 'cmd+F24', 'cmd+ж'])('refuses %s, and presses nothing', async (key) => {
    expect(await refusal('da_key', { key })).toMatch(/^UNSUPPORTED/);
    expect(await mac.get('events')).toEqual([]);
  });

  test("refuses the client's own window", async () => {
    await mac.run((world) => void Object.assign(world.apps[0], { pid: 600 }));
    expect(await refusal('da_type', { text: 'x' })).toMatch(/^PERMISSION_DENIED.*client's own window/);
  });
});

describe('windows', () => {
  const ALL = [
    { hwnd: 41, pid: 501, app: 'Notes', title: 'Form', rect: FORM.rect, isVisible: true, isFocused: true },
    { hwnd: 51, title: 'Canvas ✎', rect: CANVAS.rect, isVisible: true, isFocused: false },
    { hwnd: 52, title: 'Sketch', isVisible: false },
  ];

  test('are listed without the Dock, closed windows and sheets', async () => {
    await mac.run(({ overlays, named }) => overlays.push({ id: 43, pid: 501, frame: named('Save').frame }));
    expect(await windows()).toMatchObject(ALL);
  });

  test('are listed with either permission alone', async () => {
    await mac.set({ granted: ['Accessibility'] });
    expect(await windows()).toMatchObject(ALL);
    await mac.set({ granted: ['Screen Recording'] });
    expect((await windows()).slice(0, 2)).toMatchObject(ALL.slice(0, 2));
  });

  test.for(['isHung', 'isChromium'])('are listed as before when every app %s', async (trait) => {
    await windows();
    await mac.run(({ apps }, name) => apps.map((app) => Object.assign(app, { [name]: true }).pid), trait);
    expect(await windows()).toMatchObject(ALL);
  });

  test('a minimised window of a hidden app takes the focus', async () => {
    await mac.run(({ named }) => void Object.assign(named('Paint'), { AXHidden: true }));
    await call('da_window_focus', { title: 'Sketch' });
    expect((await windows())[0]).toMatchObject({ title: 'Sketch', isVisible: true, isFocused: true });
  });
});

describe('launching', () => {
  const launch = async (...argv) => (await call('da_launch', { argv, timeoutMs: 30_000 })).data;

  beforeAll(() => {
    for (const folder of ['Notes', 'Reports', 'TextEdit.app']) mkdirSync(join(mac.home, folder));
    for (const file of ['-W.txt', 'a.odd']) writeFileSync(join(mac.home, file), '');
  });

  test('runs a program', async () => {
    expect(await launch('echo', '$HOME')).toMatchObject({ exitCode: 0, output: '$HOME\n' });
  });

  test('starts an app by its name or its path, with documents or arguments', async () => {
    expect(await launch('TextEdit', '-W.txt')).toEqual({ pid: 700 });
    expect(await launch('./TextEdit.app', '--safe')).toEqual({ pid: 700 });
    expect(await launch('Notes')).toEqual({ pid: 501 });
    expect(await mac.get('opened')).toEqual([
      ['-a', 'TextEdit', `${mac.home}/-W.txt`],
      ['-n', '-a', `${mac.home}/TextEdit.app`, '--args', '--safe'],
      ['-a', 'Notes'],
    ]);
  });

  test('opens files, folders and URLs', async () => {
    for (const name of ['-W.txt', 'Reports', 'notes://new?a=1&b']) expect(await launch(name)).toEqual({ pid: null });
    expect(await mac.get('opened')).toEqual([[`${mac.home}/-W.txt`], [`${mac.home}/Reports`], ['notes://new?a=1&b']]);
  });

  test.for([
    [{ argv: ['Nothing'] }, /^NOT_FOUND: "Nothing" is not a program/],
    [{ argv: ['a.odd'] }, /^NOT_FOUND.*No application knows/],
    [{ argv: ['a.odd', 'more'] }, /^INVALID_ARGUMENT/],
    [{ argv: ['Notes'], detached: false }, /^UNSUPPORTED/],
  ])('refuses %j', async ([args, error]) => {
    expect(await refusal('da_launch', args)).toMatch(error);
    expect(await mac.get('opened')).toEqual([]);
  });
});
