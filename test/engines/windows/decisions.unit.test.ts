// What the engine decides from Windows' answers, for situations that Wine cannot show.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { batchCommandLine } from '../../../src/engines/windows/command-line.ts';
import { Win } from '../../../src/engines/windows/constants.ts';
import { completeEnvironment } from '../../../src/engines/windows/environment.ts';
import { chooseApp, findApp } from '../../../src/engines/windows/find-program.ts';
import { OWN_INPUT_MARK } from '../../../src/engines/windows/input.ts';
import { readRawEvent } from '../../../src/engines/windows/raw-input.ts';
import { Struct } from '../../../src/engines/windows/structs.ts';
import { openPopups } from '../../../src/engines/windows/surfaces.ts';
import { WindowList } from '../../../src/engines/windows/window-list.ts';

const faked = (functions) => new Proxy(functions, { get: (known, name) => known[name] ?? (() => 0) });
const CORE = 'Windows.UI.Core.CoreWindow';
const TOOL = Win.WS_EX_TOOLWINDOW;

/** Windows with these traits, topmost first. Their ids count from 1. All fill the screen. */
function desktopOf(...traits) {
  const all = traits.map((each, index) => ({ id: index + 1, pid: 7, title: '', className: 'App', ...each }));
  const of = (id) => all[Number(id) - 1] ?? {};
  return faked({
    collect: () => all.filter(({ isInUpperBand }) => !isInUpperBand).map(({ id }) => id),
    FindWindowExW: (parent, after, name) =>
      (parent === 0 && all.find(({ id, className }) => id > after && className === name)?.id) || 0,
    GetForegroundWindow: () => all.find(({ isInFront }) => isInFront)?.id ?? 0,
    WindowFromPoint: () => all.find(({ isClear, isCloaked }) => !isClear && !isCloaked)?.id ?? 0,
    GetAncestor: (id) => id,
    IsWindowVisible: () => 1,
    IsWindowEnabled: (id) => Number(!of(id).isDisabled),
    GetWindow: (id) => of(id).owner ?? 0,
    GetWindowLongW: (id, index) => (index === Win.GWL_STYLE ? of(id).hasCaption && Win.WS_CAPTION : of(id).extra) || 0,
    GetWindowThreadProcessId: (id, out) => out.writeInt32LE(of(id).pid ?? 0),
    GetClassNameW: (id, out) => out.write(of(id).className, 'utf16le'),
    InternalGetWindowText: (id, out) => out.write(of(id).title, 'utf16le'),
    DwmGetWindowAttribute(id, attribute, out) {
      const numbers = attribute === Win.DWMWA_CLOAKED ? [of(id).isCloaked ? 2 : 0] : [0, 0, 1920, 1080];
      out.set(Buffer.from(Int32Array.from(numbers).buffer));
      return 0;
    },
  });
}
const listOf = (...traits) => new WindowList(desktopOf(...traits)).read();
const app = (title, more) => ({ title, hasCaption: true, ...more });

describe('windows', () => {
  test('Start and Search, which EnumWindows skips, lie above the app, and an unseen keyboard host does not', () => {
    const upper = { className: CORE, isInUpperBand: true, extra: TOOL };
    const windows = listOf(
      { ...upper, title: 'Windows Input Experience', isClear: true },
      { ...upper, title: 'Notification Centre', isCloaked: true },
      { ...upper, title: 'Start' },
      { ...upper, title: 'Search', isInFront: true },
      app('Editor'),
    );
    expect(windows.map(({ title }) => title)).toEqual(['Search', 'Start', 'Editor']);
  });

  test.for([
    ['the transparent style', { extra: Win.WS_EX_LAYERED | Win.WS_EX_TRANSPARENT, isClear: true }, true],
    ['clear pixels', { extra: Win.WS_EX_LAYERED, isClear: true }, true],
    ['solid pixels', { extra: Win.WS_EX_LAYERED }, undefined],
    ['the transparent style but no layer', { extra: Win.WS_EX_TRANSPARENT }, undefined],
  ])('an overlay with %s', ([, traits, isClickThrough]) => {
    expect(listOf({ title: 'Overlay', ...traits }, app('Editor'))[0].isClickThrough).toBe(isClickThrough);
  });

  test('a layered window that is only covered is not taken for clear', () => {
    expect(listOf(app('Editor'), { title: 'Player', extra: Win.WS_EX_LAYERED })[1].isClickThrough).toBeUndefined();
  });

  test('a menu is open even below a window that is always on top', () => {
    const menu = { className: 'Microsoft.UI.Content.PopupWindowSiteBridge', title: 'PopupHost' };
    const popups = openPopups(desktopOf(app('Pinned'), menu, app('Explorer', { isInFront: true }), { extra: TOOL }));
    expect(popups.map(({ id }) => id)).toEqual([2]);
  });

  test('dialogs that block their owners are modal, and a palette is not', () => {
    const windows = listOf(
      app('Confirm', { owner: 2 }),
      app('Save as', { owner: 3, isDisabled: true }),
      app('Editor', { isDisabled: true }),
      app('Colours', { owner: 5, pid: 8, extra: TOOL }),
      app('Painter', { pid: 8, owner: 99 }),
      app('Error', { pid: 9 }),
      app('Old program', { pid: 9, isDisabled: true }),
    );
    expect(windows.map(({ ownerId, isModal }) => `${ownerId ?? '-'} ${isModal ? 'modal' : '-'}`)).toEqual([
      '2 modal',
      '3 modal',
      '- -',
      '5 -',
      '- -',
      '- modal',
      '- -',
    ]);
  });
});

describe('raw input', () => {
  function eventFrom(fields, { origin = 0, isRemote = false } = {}) {
    const { bytes } = new Struct('RAWINPUT', fields);
    const api = faked({
      GetRawInputData: (_handle, _part, out) => bytes.copy(out),
      GetCurrentInputMessageSource: (out) => out.writeInt32LE(origin, 4),
      GetSystemMetrics: () => Number(isRemote),
    });
    return readRawEvent(api, 1)?.kind;
  }
  const key = { 'header.dwType': Win.RIM_TYPEKEYBOARD, 'data.keyboard.VKey': 65 };
  const device = { 'header.hDevice': 5 };

  test.for([
    ["a keyboard's key", [{ ...key, ...device }], 'key'],
    ['an injected key, which has no device', [key], undefined],
    ['a key that the system calls injected', [{ ...key, ...device }, { origin: Win.IMO_INJECTED }], undefined],
    ['a key through Remote Desktop', [key, { isRemote: true }], 'key'],
    [
      'our own key there',
      [{ ...key, 'data.keyboard.ExtraInformation': OWN_INPUT_MARK }, { isRemote: true }],
      undefined,
    ],
    ["a touchpad's report", [{ 'header.dwType': Win.RIM_TYPEHID, ...device }], 'touch'],
  ])('%s', ([, args, kind]) => expect(eventFrom(...args)).toBe(kind));
});

describe('launching', () => {
  const apps = [
    { name: 'Rechner', id: 'Microsoft.WindowsCalculator_8wekyb3d8bbwe!App' },
    { name: 'Calculator Plus', id: 'Someone.Calculator_abc123!App' },
    { name: 'Paint', id: 'Microsoft.Paint_8wekyb3d8bbwe!App' },
  ];
  test.for([
    ['rechner', 0],
    ['Calculator', 0],
    ['calculator plus', 1],
    ['Microsoft.Paint_8wekyb3d8bbwe!App', 2],
    ['Calc', -1],
  ])('%s names app %i', ([name, index]) => expect(chooseApp(apps, name)).toBe(apps[index]));

  test("the shell's folder of apps is read to its end, and all that it gave is released", async () => {
    const [FOLDER, LIST] = [100n, 200n];
    const texts = [];
    const left = { objects: 0, texts: 0 };
    let next = 0;
    const give = (out, address, kind = 'objects') => {
      left[kind]++;
      return out.writeBigUInt64LE(BigInt(address)) && 0;
    };
    // By the object's kind and the place in its table, as in the Windows headers.
    const methods = {
      'folder 3': (...args) => give(args.at(-1), LIST),
      'list 3': (_, _count, out) => (next < apps.length ? give(out, ++next) : 1),
      'item 5': (item, form, out) => give(out, texts.push(apps[Number(item) - 1][form === 0 ? 'name' : 'id']), 'texts'),
    };
    const api = faked({
      SHCreateItemFromParsingName: (_path, _context, _iid, out) => give(out, FOLDER),
      methodOf: (object, slot) => ({
        sync: methods[`${{ [FOLDER]: 'folder', [LIST]: 'list' }[object] ?? 'item'} ${slot}`] ?? (() => left.objects--),
      }),
      textAt: (address) => texts[Number(address) - 1],
      CoTaskMemFree: () => left.texts--,
    });
    expect(await findApp(api, 'paint')).toBe('shell:AppsFolder\\Microsoft.Paint_8wekyb3d8bbwe!App');
    expect(left).toEqual({ objects: 0, texts: 0 });
  });

  test("a client's cut variables are completed, and what it set on purpose stays", () => {
    const block = 'Path=C:\\Git;c:\\windows\0PATHEXT=.COM;.EXE\0windir=C:\\Windows\0TEMP=C:\\Temp\0A=b=c\0\0';
    const api = faked({
      CreateEnvironmentBlock: (out) => out.writeInt32LE(2),
      textAt: (address) => block.slice(Number(address) / 2 - 1).split('\0')[0],
    });
    expect(
      completeEnvironment(api, { PATH: 'C:\\Own;C:\\Windows', PATHEXT: '.CPL', WINDIR: '', TEMP: 'D:\\' }),
    ).toEqual({
      PATH: 'C:\\Own;c:\\windows;C:\\Git',
      PATHEXT: '.CPL;.COM;.EXE',
      WINDIR: 'C:\\Windows',
      TEMP: 'D:\\',
      A: 'b=c',
    });
  });

  test("nothing of a batch file's arguments is outside quotes, or names a variable", () => {
    const hostile = fc.string({ unit: fc.constantFrom(...'"\\%&|<>^!() aP') });
    fc.assert(
      fc.property(fc.array(hostile), (args) => {
        const inner = batchCommandLine('cmd', ['C:\\a b.cmd', ...args]).replace(/^.*? \/c "(.*)"$/, '$1');
        expect(inner.replace(/"[^"]*"/g, '').trim()).toBe('');
        expect(inner.replaceAll('%%cd:~,%', '')).not.toContain('%');
      }),
      { seed: 1 },
    );
  });
});
