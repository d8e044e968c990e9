import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { contains } from '../../src/base/geometry.ts';
import { AppPolicy } from '../../src/safety/privacy/app-policy.ts';
import { guardEngine } from '../../src/safety/privacy/guarded-engine.ts';

const policy = (allowApps = [], denyApps = []) => new AppPolicy({ allowApps, denyApps });

test.for([
  'KeePassXC',
  'org.keepassxc.KeePassXC',
  '/opt/KeePassXC-2.7.6-x86_64.AppImage',
  'C:\\Program Files\\KeePass Password Safe 2\\KeePass.exe',
  '1Password 7',
  'com.bitwarden.desktop',
  'proton-pass',
  'Keychain Access',
  'Passwords.app',
  'org.gnome.World.Secrets',
  'org.gnome.seahorse.Application',
])('%s is denied by default, and stays so beside a list of the user', (name) => {
  expect([policy(), policy([], ['slack'])].map((one) => one.judge([name]))).toEqual(['denied', 'denied']);
  expect([policy([], ['None']).judge([name]), policy([name]).judge([name])]).toEqual(['unlisted', 'allowed']);
});

test.for(['', 'firefox', 'Keep', 'Proton Mail', 'secrets-scanner', '/home/keepass/bin/gimp', 'org.gnome.TextEditor'])(
  '%j is not denied by default',
  (name) => expect(policy().judge([name])).toBe('unlisted'),
);

test('a listed name includes those that add words to it, and the deny list wins', () => {
  const office = policy(['LibreOffice', 'code'], ['libreoffice-base']);
  const verdicts = ['libreoffice-calc', 'libreoffice-base', 'codeblocks'].map((name) => office.judge([name]));
  expect(verdicts).toEqual(['allowed', 'denied', 'unlisted']);
});

test.for([
  [['flatpak', 'run', 'org.keepassxc.KeePassXC'], false],
  [['sh', '-c', 'sleep 1; /usr/bin/keepassxc-cli ls'], false],
  [['open', '-a', 'Keychain Access'], false],
  [['/Applications/Strongbox.app/Contents/MacOS/main'], false],
  [['shell:AppsFolder\\8bitSolutionsLLC.bitwardendesktop_h4e712dmw3xyy!bitwardendesktop'], false],
  [['bitwarden://open'], false],
  [['Family.kdbx'], false],
  [['https://bitwarden.com/help'], true],
  [['keepass-notes.txt'], true],
  [['grep', 'keepassxc', 'log'], true],
  [['sh', '-c', 'ls ~/secrets'], true],
])('by default, launching %j is allowed: %j', ([argv, isAllowed]) => {
  expect(policy().mayLaunch(argv, argv)).toBe(isAllowed);
});

test('a launch is judged by what it resolves to, and an allow list admits no shell or document', () => {
  expect(policy().mayLaunch(['My vault'], ['/usr/bin/keepassxc'])).toBe(false);
  expect(policy(['mousepad']).mayLaunch(['Text Editor'], ['/usr/bin/mousepad'])).toBe(true);
  expect(policy(['mousepad']).mayLaunch(['sh', '-c', 'mousepad'], ['/usr/bin/dash', '-c', 'mousepad'])).toBe(false);
  expect(policy(['mousepad']).mayLaunch(['mousepad notes'], ['/usr/bin/xdg-open', 'mousepad notes'])).toBe(false);
});

describe('a guarded engine', () => {
  const SCREEN = { x: 0, y: 0, width: 20, height: 20 };
  const LEFT = { ...SCREEN, width: 10 };
  const windowOf = (id, app, more = {}) => ({ id, pid: id, app, title: app, area: LEFT, isVisible: true, ...more });

  function start(windows, settings = {}) {
    const world = { windows, popups: [], arrivals: 0, lists: 0, input: [], isSecret: false, onCapture: () => {} };
    const note = (event) => void world.input.push(event);
    const inner = {
      screen: {
        async capture({ pixels }) {
          world.onCapture();
          pixels.fill(1);
        },
      },
      windows: {
        async list() {
          world.lists++;
          return world.windows;
        },
        popups: async () => world.popups,
        arrivals: async () => world.arrivals,
        activate: async () => {},
      },
      pointer: {
        position: async () => ({ x: 15, y: 0 }),
        move: async ({ x }) => note(`move ${x}`),
        press: async () => note('press') ?? (async () => note('release')),
      },
      keyboard: { hold: async () => note('keys') },
      clipboard: { read: async () => 'text', isSecret: async () => world.isSecret },
    };
    const engine = guardEngine(inner, { engine: 'system', allowApps: [], denyApps: [], ...settings });
    async function capture() {
      const frame = { area: SCREEN, pixels: new Uint32Array(400) };
      await engine.screen.capture(frame);
      return frame.pixels;
    }
    return { world, engine, capture };
  }

  function stoppedClock() {
    onTestFinished(() => void vi.useRealTimers());
    return vi.useFakeTimers({ toFake: ['performance'] });
  }

  test('notices a window that is listed a moment after it was announced', async () => {
    const { world, capture } = start([]);
    const clock = stoppedClock();
    await capture();
    clock.advanceTimersByTime(5);
    world.windows = [windowOf(1, 'KeePassXC')];
    expect((await capture())[0]).not.toBe(1);
  });

  test('shows a pixel, and takes a click there, exactly where the topmost window is not denied', async () => {
    const side = fc.integer({ min: -5, max: 20 });
    const area = fc.record({ x: side, y: side, width: fc.nat(20), height: fc.nat(20) });
    const stack = fc.array(fc.record({ area, app: fc.constantFrom('a', 'b'), isVisible: fc.boolean() }));
    await fc.assert(
      fc.asyncProperty(stack, fc.boolean(), fc.nat(399), async (specs, isAllowList, clicked) => {
        const windows = specs.map((spec, id) => windowOf(id, spec.app, spec));
        const { engine, capture } = start(windows, isAllowList ? { allowApps: ['a'] } : { denyApps: ['b'] });
        const pointAt = (at) => ({ x: at % 20, y: Math.floor(at / 20) });
        const isOpen = (at) => {
          const top = windows.find((window) => window.isVisible && contains(window.area, pointAt(at)));
          return top ? top.app === 'a' : !isAllowList;
        };
        expect(Array.from(await capture(), (pixel) => pixel === 1)).toEqual(
          Array.from({ length: 400 }, (_, at) => isOpen(at)),
        );
        const [, press] = await Promise.allSettled([
          engine.pointer.move(pointAt(clicked)),
          engine.pointer.press('left'),
        ]);
        expect(press.status === 'fulfilled').toBe(isOpen(clicked));
      }),
      { seed: 5 },
    );
  });

  test('stops listing the windows while none appears, and blanks one that appears during a capture', async () => {
    const { world, engine, capture } = start([windowOf(1, 'editor')]);
    const clock = stoppedClock();
    await capture();
    clock.advanceTimersByTime(1000);
    await capture();
    world.lists = 0;
    await Promise.all([engine.pointer.move({ x: 1, y: 1 }), engine.pointer.press('left')]);
    expect([world.lists, world.input]).toEqual([0, ['move 1', 'press']]);
    world.onCapture = () => Object.assign(world, { windows: [windowOf(2, 'Bitwarden')], arrivals: 1 });
    expect((await capture())[0]).not.toBe(1);
  });

  test("denies a program's other windows, its popups, and the dialogs that it owns", async () => {
    const { world, engine } = start([
      windowOf(1, 'KeePassXC'),
      windowOf(2, 'Toplevel', { pid: 1 }),
      windowOf(3, 'portal', { ownerId: 2 }),
      windowOf(4, 'editor', { ownerId: 5 }),
      windowOf(5, 'editor', { ownerId: 4 }),
    ]);
    world.popups = [1, 4].map((pid) => ({ pid, area: LEFT }));
    expect((await engine.windows.list()).map(({ app }) => app)).toEqual(['', '', '', 'editor', 'editor']);
    expect((await engine.windows.popups()).map(({ isDenied }) => isDenied)).toEqual([true, undefined]);
  });

  test("allows a program's nameless windows, but not another app that its process hosts", async () => {
    const windows = [windowOf(1, 'mail'), windowOf(2, 'Toplevel', { pid: 1 }), windowOf(3, 'browser', { pid: 1 })];
    const { engine } = start([...windows, windowOf(4, 'Toplevel')], { allowApps: ['mail'] });
    expect((await engine.windows.list()).map(({ app }) => app)).toEqual(['mail', 'Toplevel', '', '']);
  });

  test('takes a drag that ends on a denied window back to its start', async () => {
    const { world, engine } = start([windowOf(1, 'KeePassXC')]);
    const release = await engine.pointer.press('left');
    for (const x of [11, 5]) await engine.pointer.move({ x, y: 0 });
    await expect(release()).rejects.toMatchObject({ code: 'PERMISSION_DENIED', hasActed: true });
    expect(world.input).toEqual(['press', 'move 11', 'move 15', 'release']);
  });

  test('refuses to look while a denied window is in an unknown place', async () => {
    await expect(start([windowOf(1, 'KeePassXC', { isUnplaced: true })]).capture()).rejects.toThrow(
      /does not tell where/,
    );
  });

  test('neither reads nor pastes text that is marked as secret', async () => {
    const { world, engine } = start([]);
    expect(await engine.clipboard.read()).toBe('text');
    world.isSecret = true;
    await expect(engine.clipboard.read()).rejects.toThrow(/^PERMISSION_DENIED/);
    await expect(engine.keyboard.hold([{ name: 'Control' }, { character: 'v' }])).rejects.toThrow(/^PERMISSION_DENIED/);
    await engine.keyboard.hold([{ name: 'Control' }, { character: 'c' }]);
    expect(world.input).toEqual(['keys']);
  });
});
