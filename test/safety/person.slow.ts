import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import dbus from 'dbus-native';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { testWith } from '../desktops/optional-program.ts';
import { until } from '../desktops/processes.ts';
import { openProgram } from '../engines/x11/stage.ts';
import { startWithPerson } from '../engines/x11/viewer.ts';

test('a person who moves the mouse holds a click back', async () => {
  const { desktop, person } = await startWithPerson();
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_click', { x: 100, y: 100 });
  let step = 0;
  const moving = setInterval(() => person.move(500 + 20 * (++step % 10), 500), 20);
  onTestFinished(() => clearInterval(moving));
  await expect
    .poll(async () => (await agent.try('da_click', { x: 100, y: 100 })).text)
    .toMatch(/^INTERRUPTED: the user is typing or pointing/);
});

test('a tray icon names the hotkey from the first action on, and a click on it stops the agent', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const bus = dbus.createClient({ busAddress: desktop.env.DBUS_SESSION_BUS_ADDRESS, plainValues: true });
  bus.connection.on('error', () => undefined);
  onTestFinished(() => void bus.connection.stream.destroy());
  const items = [];
  const name = 'org.kde.StatusNotifierWatcher';
  const methods = { RegisterStatusNotifierItem: { in: { item: 's' }, handler: ({ item }) => void items.push(item) } };
  const properties = { IsStatusNotifierHostRegistered: { type: 'b', value: true } };
  await bus.export('/StatusNotifierWatcher', dbus.defineInterface({ name, methods, properties }));
  await bus.ownName(name);
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_screenshot');
  expect(items).toEqual([]);
  await agent.call('da_move_mouse', { x: 9, y: 9 });
  await expect.poll(() => items).toHaveLength(1);

  const ask = (...words: string[]) =>
    desktop.run('dbus-send', '--print-reply', `--dest=${items[0]}`, '/StatusNotifierItem', ...words);
  expect(ask('org.freedesktop.DBus.Properties.GetAll', 'string:org.kde.StatusNotifierItem')).toContain(
    'Ctrl+Alt+Shift+Escape stops it',
  );
  ask('org.kde.StatusNotifierItem.Activate', 'int32:0', 'int32:0');
  expect((await agent.try('da_move_mouse', { x: 9, y: 9 })).text).toMatch(/^PAUSED/);
});

testWith('dunst', 'Install dunst.')(
  'a notification takes no focus, and gives way to a click on what it covers',
  async () => {
    const desktop = await startDesktop();
    await desktop.startBus();
    let printed = '';
    desktop.open(['dunst', '-print'], { stdio: ['ignore', 'pipe', 'ignore'] }).stdout.on('data', (chunk) => {
      printed += chunk;
    });
    const page = await openProgram(
      desktop,
      "page = show('Page', 0, 0, 1270, 600); page.field.connect('button-press-event', lambda *_: log('click'))",
    );
    await desktop.untilFocused('Page');
    const agent = await startAgent({ env: desktop.env });
    await agent.call('da_move_mouse', { x: 9, y: 9 });
    await expect.poll(() => printed).toContain('Ctrl+Alt+Shift+Escape stops it');
    const banner = await until('the banner', () =>
      desktop.run('xdotool', 'search', '--onlyvisible', '--class', 'dunst', 'getwindowgeometry'),
    );
    const [x, y] = /Position: (\d+),(\d+)/.exec(banner).slice(1).map(Number);
    await desktop.untilFocused('Page');
    await agent.call('da_click', { x: x + 30, y: y + 20 });
    await expect.poll(page.log).toEqual(['click']);
  },
);

for (const multiplexer of ['tmux', 'screen']) {
  testWith(multiplexer, `Install ${multiplexer}.`)(
    `the terminal that shows the client through ${multiplexer} takes no keys`,
    async () => {
      const desktop = await startDesktop();
      const answer = join(desktop.home, 'answer');
      const script = `until [ -e "$1.go" ] && [ "$(xdotool getactivewindow)" ]; do [ -d "$HOME" ] || exit; sleep 0.05; done
"$0" call da_key --key a >"$1.new" 2>&1; mv "$1.new" "$1"`;
      const client = ['sh', '-c', script, BINARY, answer];
      // Each starts detached, so that the terminal is no ancestor of the server.
      const [start, attach] =
        multiplexer === 'tmux'
          ? [
              ['tmux', '-S', join(desktop.home, 'tmux'), 'new', '-d'],
              ['tmux', '-S', join(desktop.home, 'tmux'), 'attach'],
            ]
          : [
              ['screen', '-dmS', 'client'],
              ['screen', '-r', 'client'],
            ];
      desktop.env.SCREENDIR = desktop.home;
      desktop.run(...start, ...client);
      desktop.open(['xterm', '-T', 'Client', '-e', ...attach]);
      await until('the attachment', () =>
        desktop
          .run('sh', '-c', multiplexer === 'tmux' ? 'tmux -S "$HOME/tmux" ls' : 'screen -ls; true')
          .match(/\(attached\)/i),
      );
      desktop.run('touch', `${answer}.go`);
      await until('the answer', () => existsSync(answer));
      expect(readFileSync(answer, 'utf8')).toMatch(/PERMISSION_DENIED.*own window/);
    },
  );
}
