import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { testWith } from '../../desktops/optional-program.ts';
import { sleep, until } from '../../desktops/processes.ts';
import { openProgram } from './stage.ts';

const TEXT = 'report 2027.txt, "é" ';

function write(desktop, path: string, text: string) {
  mkdirSync(dirname(join(desktop.home, path)), { recursive: true });
  writeFileSync(join(desktop.home, path), text);
}

const ibus = (engine: string, module = 'ibus') => ({
  program: 'ibus-daemon',
  module,
  async start(desktop) {
    desktop.open(['ibus-daemon', '--xim', '--panel=disable']);
    await until('IBus', () => desktop.run('ibus', 'list-engine').includes(engine));
    if (module === 'xim')
      await until('its XIM server', () => desktop.run('xprop', '-root', 'XIM_SERVERS').includes('ibus'));
  },
  turnOn: (desktop) => desktop.open(['ibus', 'engine', engine]),
  isOn: (desktop) => desktop.run('ibus', 'engine').trim() === engine,
});

const fcitx = (program: string, profilePath: string, profile: string) => ({
  program,
  module: 'fcitx',
  async start(desktop) {
    write(desktop, profilePath, profile);
    desktop.open([program, '-D']);
    const names = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
    await until('Fcitx', () => desktop.run('dbus-send', ...names).includes('org.fcitx.Fcitx'));
  },
  turnOn: (desktop) =>
    until('a field', () => desktop.run('sh', '-c', `${program}-remote -o; ${program}-remote`).trim() === '2'),
  isOn: (desktop) => desktop.run(`${program}-remote`).trim() === '2',
});

const METHODS = {
  'IBus with Pinyin': ibus('libpinyin'),
  'IBus with Hangul, which starts in its Latin mode': {
    ...ibus('hangul'),
    async turnOn(desktop, notes) {
      desktop.open(['ibus', 'engine', 'hangul']);
      await until('the engine', () => desktop.run('ibus', 'engine').trim() === 'hangul');
      desktop.run('xdotool', 'key', 'shift+space', 'r', 'k', 'space');
      await expect.poll(() => notes.log().at(-1)).toBe('가 ');
      await notes.run("notes.field.set_text('')");
    },
  },
  'IBus through XIM': ibus('libpinyin', 'xim'),
  'Fcitx 5 with Hangul': fcitx(
    'fcitx5',
    '.config/fcitx5/profile',
    '[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=hangul\n[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=Default\n',
  ),
  'Fcitx 4 with Hangul': fcitx(
    'fcitx',
    '.config/fcitx/profile',
    '[Profile]\nIMName=hangul\nEnabledIMList=fcitx-keyboard-us:True,hangul:True\n',
  ),
};

for (const [name, method] of Object.entries(METHODS)) {
  // Fcitx 4 cannot be installed beside Fcitx 5, so it is tested only on a machine that has it in that one's place.
  const run =
    method.program === 'fcitx'
      ? test.runIf(which.sync('fcitx', { nothrow: true }))
      : testWith(method.program, `Install ${name}.`);
  run(`types exactly under ${name}, and leaves it on`, async () => {
    const desktop = await startDesktop();
    await desktop.startBus();
    await method.start(desktop);
    const notes = await openProgram(desktop, "notes = show('Notes')", {
      GTK_IM_MODULE: method.module,
      XMODIFIERS: '@im=ibus',
    });
    await desktop.untilFocused('Notes');
    await method.turnOn(desktop, notes);
    await until('the input method', () => method.isOn(desktop));
    const agent = await startAgent({ env: desktop.env });
    const text = () => notes.log().at(-1);

    await agent.call('da_type', { text: `${TEXT.repeat(10)}\nend`, window: 'Notes' });
    await agent.call('da_key', { key: 'q' });
    await expect.poll(text).toBe(`${TEXT.repeat(10)}endq`);
    expect(method.isOn(desktop)).toBe(true);

    const cancel = new AbortController();
    const typing = agent.try('da_type', { text: 'w'.repeat(500), perCharDelayMs: 50 }, cancel.signal);
    await expect.poll(text).toMatch(/ww$/);
    cancel.abort();
    await typing.catch(() => undefined);
    await until('the input method', () => method.isOn(desktop));
    desktop.run('xdotool', 'type', 'ni ');
    await expect.poll(text).toMatch(/w[\p{Script=Han}\p{Script=Hangul}]/u);
  });
}

testWith('ibus-daemon', 'Install IBus.')('keys that wait in a slow X server are not taken for delivered', async () => {
  const method = METHODS['IBus through XIM'];
  const desktop = await startDesktop();
  await desktop.startBus();
  await method.start(desktop);
  const notes = await openProgram(desktop, "notes = show('Notes')", { GTK_IM_MODULE: 'xim', XMODIFIERS: '@im=ibus' });
  await desktop.untilFocused('Notes');
  await method.turnOn(desktop, notes);
  await until('the input method', () => method.isOn(desktop));
  const agent = await startAgent({ env: desktop.env });
  let isTyping = true;
  const typing = agent.try('da_type', { text: TEXT.repeat(10), window: 'Notes' }).finally(() => (isTyping = false));
  // The program and the input method both sleep while the server between them gets no time.
  while (isTyping) {
    desktop.server.kill('SIGSTOP');
    await sleep(40);
    desktop.server.kill('SIGCONT');
    await sleep(8);
  }
  expect((await typing).text).not.toMatch(/^[A-Z_]+:/);
  await expect.poll(() => notes.log().at(-1)).toBe(TEXT.repeat(10));
});

testWith('fcitx5', 'Install Fcitx 5.')(
  'each field that Tab reaches is typed exactly, and keeps its own state',
  async () => {
    const method = METHODS['Fcitx 5 with Hangul'];
    const desktop = await startDesktop();
    await desktop.startBus();
    write(desktop, '.config/fcitx5/config', '[Behavior]\nActiveByDefault=True\n');
    await method.start(desktop);
    const code = `form = Gtk.Window(title='Form'); box = Gtk.Box(); form.add(box); fields = [Gtk.Entry(), Gtk.Entry()]
for field in fields: box.add(field); field.connect('changed', lambda _: log('|'.join(each.get_text() for each in fields)))
form.show_all()`;
    const form = await openProgram(desktop, code, { GTK_IM_MODULE: 'fcitx' });
    await desktop.untilFocused('Form');
    await until('the input method', () => method.isOn(desktop));
    const agent = await startAgent({ env: desktop.env });
    await agent.call('da_type', { text: 'one\ttwo', window: 'Form' });
    await expect.poll(() => form.log().at(-1)).toBe('one|two');
    desktop.run('xdotool', 'key', 'r', 'k', 'space', 'Tab', 'End', 'r', 'k', 'space');
    await expect.poll(() => form.log().at(-1)).toBe('one가 |two가 ');
  },
);
