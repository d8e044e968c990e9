import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import dbus from 'dbus-native';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { backlogsAt } from '../../../src/engines/wayland/client/backlog.ts';
import { Agent } from '../../desktops/client.ts';
import { startAgent } from '../../desktops/fixtures.ts';
import { GnomeDesktop } from '../../desktops/gnome.ts';
import { until } from '../../desktops/processes.ts';
import { afterDialog, consent, expectExactClick, openTitledWitness } from './desktops.ts';

const PORTAL = 'org.freedesktop.portal.Desktop';

let desktop: GnomeDesktop;

beforeAll(async () => {
  const monitors = [
    { size: '1280x768', scale: 1 },
    { size: '1600x1200', scale: 2 },
  ];
  desktop = await GnomeDesktop.start({ monitors, layouts: ['de'], xwayland: true });
});
afterAll(() => desktop?.stop());

describe('before the portals run', () => {
  test('says what is missing, and shows nothing of XWayland', async () => {
    const agent = await startAgent({ env: desktop.env });
    expect((await agent.try('da_screenshot')).text).toMatch(/^UNSUPPORTED.*ScreenCast portal/);
  });

  // The portal of Debian 12 gives no token, so this one stands in for a newer version.
  test('keeps the restore token for its owner alone, and offers it the next time', async () => {
    const bus = dbus.createClient({ busAddress: desktop.env.DBUS_SESSION_BUS_ADDRESS, plainValues: true });
    onTestFinished(() => bus.close());
    const offered = [];
    const text = (value) => new dbus.Variant('s', value);
    const results = {
      CreateSession: () => ({ session_handle: text('/session') }),
      SelectDevices: (options) => void offered.push([options.persist_mode, options.restore_token]),
      SelectSources: () => ({}),
      Start: () => ({
        devices: new dbus.Variant('u', 3),
        streams: new dbus.Variant('a(ua{sv})', [[1, {}]]),
        restore_token: text(`token-${offered.length}`),
      }),
    };
    bus.connection.removeAllListeners('message');
    bus.connection.on('message', (message) => {
      if (message.member === 'Get') bus.sendReply(message, 'v', [new dbus.Variant('u', 2)]);
      if (!results[message.member]) return;
      const options = message.body.at(-1);
      const path = `${message.path}/request/${message.sender.slice(1).replace('.', '_')}/${options.handle_token}`;
      bus.sendReply(message, 'o', [path]);
      bus.sendSignal(path, 'org.freedesktop.portal.Request', 'Response', 'ua{sv}', [
        0,
        results[message.member](options) ?? {},
      ]);
    });
    bus.invokeDbus({ member: 'RequestName', signature: 'su', body: [PORTAL, 0] }, { timeout: 0 }, () => undefined);
    await until('the stand-in', () =>
      desktop.ask('org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetNameOwner', `string:${PORTAL}`),
    );

    const file = join(desktop.home, 'other/da-mcp/portal-token');
    for (const token of ['token-1', 'token-2']) {
      await afterDialog(await startAgent({ env: { ...desktop.env, XDG_CONFIG_HOME: join(desktop.home, 'other') } }));
      expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([token, 0o600]);
    }
    expect(offered).toEqual([
      [2, undefined],
      [2, 'token-1'],
    ]);
  });
});

describe('through the portals', () => {
  beforeAll(() => desktop.startPortals());

  test('says that the dialog is waiting, then that it was refused, then what was left out', async () => {
    const agent = await startAgent({ env: desktop.env });
    expect((await agent.try('da_screenshot')).text).toMatch(/^TIMEOUT.*still waiting/);
    await desktop.answerDialog('refuse');
    expect((await afterDialog(agent)).text).toMatch(/^PERMISSION_DENIED.*refused/);
    expect((await consent(desktop, agent, 'view only')).data.displays).toHaveLength(2);
    expect((await agent.call('da_screenshot')).image).toBeDefined();
    expect((await agent.try('da_click', { x: 5, y: 300 })).text).toMatch(/^PERMISSION_DENIED.*not the pointer/);
    expect((await agent.try('da_key', { key: 'a' })).text).toMatch(/^PERMISSION_DENIED.*not the keyboard/);
  });

  describe('with consent', () => {
    let [agent, first, second] = [];
    const typed = async (witness, text) => {
      await agent.call('da_key', { key: 'Ctrl+A' });
      await agent.call('da_type', { text });
      await expect.poll(() => witness.text()).toBe(text);
    };

    beforeAll(async () => {
      agent = await Agent.start({ env: desktop.env });
      await consent(desktop, agent);
      first = await openTitledWitness(desktop, 'First');
      second = await openTitledWitness(desktop, 'Second');
      await agent.call('da_wait_for_window', { title: 'Second', timeoutMs: 60_000 });
    });
    afterAll(() => agent?.stop());

    test('lists native windows without a place, and says what the list lacks', async () => {
      const { windows, note } = (await agent.call('da_window_list')).data;
      expect(windows.find(({ title }) => title === 'First')).toMatchObject({ pid: first.process.pid, rect: null });
      expect(note).toMatch(/hides its windows/);
      expect((await agent.try('da_click_text', { text: 'Press here', window: 'First' })).text).toMatch(/^UNSUPPORTED/);
    });

    test('focuses each window in turn', async () => {
      for (const [title, witness] of Object.entries({ Second: second, First: first })) {
        await agent.call('da_window_focus', { title });
        await typed(witness, `for ${title}`);
      }
      expect(second.text()).toBe('for Second');
    });

    test('types exactly under a German layout with Caps Lock on, which stays on', async () => {
      await agent.call('da_key', { key: 'CapsLock' });
      await typed(first, 'Zy @{ä} ^`~ ß|€ ABC@|D Жук');
      await agent.call('da_key', { key: 'q' });
      await agent.call('da_key', { key: 'CapsLock' });
      await agent.call('da_key', { key: 'Numpad7' });
      await expect.poll(() => first.text()).toMatch(/ЖукQ7$/);
    });

    test('an empty clipboard stays empty, and a full one gets its contents back', async () => {
      expect((await agent.call('da_clipboard')).data.text).toBeFalsy();
      await typed(first, 'copied');
      for (const key of ['Ctrl+A', 'Ctrl+C']) await agent.call('da_key', { key });
      await expect.poll(async () => (await agent.call('da_clipboard')).data.text).toBe('copied');
      await typed(first, '世界\n😀');
      await agent.call('da_key', { key: 'Ctrl+V' });
      await expect.poll(() => first.text()).toBe('世界\n😀copied');
      await agent.call('da_clipboard', { text: ' and written' });
      await agent.call('da_key', { key: 'Ctrl+V' });
      await expect.poll(() => first.text()).toBe('世界\n😀copied and written');
    });

    // This takes long enough for the video streams to rest, so the next test also shows that they wake.
    test('a program that hangs is not flooded until the compositor drops it', async ({ skip }) => {
      skip(backlogsAt(join(desktop.home, 'wayland-0')).size === 0, 'this kernel has no socket diagnostics');
      await typed(first, '-');
      first.process.kill('SIGSTOP');
      const { text } = await agent.try('da_type', { text: 'Aa'.repeat(500) });
      first.process.kill('SIGCONT');
      expect(text).toMatch(/^TIMEOUT.*stopped taking keys/);
      await agent.call('da_type', { text: '.' });
      await expect.poll(() => first.text()).toMatch(/^-(Aa)+\.$/);
    });

    test('an X11 window has its place, and is moved to and clicked on the far side of the scaled monitor', async () => {
      const old = await openTitledWitness(desktop, 'Old', { GDK_BACKEND: 'x11' });
      await agent.call('da_wait_for_window', { title: 'Old', timeoutMs: 60_000 });
      await agent.call('da_window_focus', { title: 'Old' });
      await agent.call('da_window_manage', { window: 'Old', action: 'move', x: 1840, y: 200 });
      await agent.call('da_wait_for_idle', { timeoutMs: 30_000 });
      await expectExactClick(agent, old, { window: 'Old' });
      const titles = (await agent.call('da_window_list')).data.windows.map(({ title }) => title);
      expect(titles.sort()).toEqual(['First', 'Old', 'Second']);
    });

    test('asks again once the desktop has ended the sharing', async () => {
      desktop.arrange([
        { size: '1280x768', scale: 1 },
        { size: '1600x1200', scale: 1 },
      ]);
      const calling = setInterval(() => agent.try('da_list_displays'), 500);
      await desktop.answerDialog('allow').finally(() => clearInterval(calling));
      expect((await afterDialog(agent)).data.displays).toMatchObject([{ scaleFactor: 1 }, { scaleFactor: 1 }]);
      expect((await agent.call('da_screenshot')).image).toBeDefined();
    });

    test('leaves no screenshot behind', () => {
      expect(readdirSync(desktop.home, { recursive: true }).filter((name) => /\.(png|jpe?g)$/.test(name))).toEqual([]);
    });
  });
});
