import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { openProgram } from './stage.ts';

async function stage() {
  const desktop = await startDesktop();
  await desktop.startBus();
  const [bank, agent] = await Promise.all([
    openProgram(desktop, "bank = show('Bank')"),
    startAgent({ env: desktop.env }),
  ]);
  await desktop.untilFocused('Bank');
  const codeOf = async (tool: string, args = {}) => {
    const { isError, text } = await agent.try(tool, args);
    return isError ? text.split(':')[0] : 'ok';
  };
  return { desktop, bank, agent, codeOf };
}

test('a locked screen can be neither seen nor operated', async () => {
  const { desktop, bank, agent, codeOf } = await stage();
  await bank.run("bank.field.get_accessible().set_name('Amount')");
  await agent.outlineWith('Amount');
  const locker = await openProgram(desktop, 'lock = popup(0, 0, 1280, 720); grab(lock)');
  for (const [tool, args] of [
    ['da_screenshot', {}],
    ['da_snapshot', {}],
    ['da_window_list', {}],
    ['da_click', { x: 50, y: 50 }],
    ['da_key', { key: 'Escape' }],
    ['da_type', { text: 'guess' }],
    ['da_element', { action: 'set', name: 'Amount', value: '5' }],
  ] as const)
    expect((await agent.try(tool, args)).text, tool).toMatch(/^PERMISSION_DENIED: the screen is locked/);
  await locker.run('lock.destroy()');
  expect(await codeOf('da_type', { text: 'x', window: 'Bank' })).toBe('ok');
  await expect.poll(bank.log).toEqual(['x']);
  expect(locker.log()).toEqual([]);
});

test("another program's launcher gets keys only once the agent has clicked in it, and never a named window's", async () => {
  const { desktop, bank, agent, codeOf } = await stage();
  await bank.run("bank.field.get_accessible().set_name('Amount')");
  await agent.outlineWith('Amount');
  const launcher = await openProgram(desktop, 'run = popup(600, 400, 300, 60); grab(run)');
  expect(await codeOf('da_type', { text: 'a', window: 'Bank' })).toBe('PERMISSION_DENIED');
  expect(await codeOf('da_click', { x: 100, y: 100 })).toBe('PERMISSION_DENIED');
  expect(await codeOf('da_element', { action: 'set', name: 'Amount', value: '5' })).toBe('PERMISSION_DENIED');
  expect(await codeOf('da_screenshot')).toBe('ok');
  await agent.call('da_click', { x: 700, y: 430 });
  expect(await codeOf('da_type', { text: 'b', window: 'Bank' })).toBe('PERMISSION_DENIED');
  await agent.call('da_type', { text: 'c' });
  await expect.poll(launcher.log).toEqual(['c']);
  expect(bank.log()).toEqual([]);
});

test("a prompt in an ordinary window takes its own keys, and keeps other windows' keys from being sent", async () => {
  const { desktop, bank, agent, codeOf } = await stage();
  const prompt = await openProgram(desktop, "ask = show('Passphrase', 600, 300)");
  await desktop.untilFocused('Passphrase');
  await prompt.run('grab(ask)');
  await agent.call('da_type', { text: 'a', window: 'Passphrase' });
  expect(await codeOf('da_type', { text: 'b', window: 'Bank' })).toBe('PERMISSION_DENIED');
  desktop.run('wmctrl', '-a', 'Bank');
  await desktop.untilFocused('Bank');
  expect(await codeOf('da_type', { text: 'c', window: 'Bank' })).toBe('PERMISSION_DENIED');
  await expect.poll(prompt.log).toEqual(['a']);
  expect(bank.log()).toEqual([]);
});

test("a program's own popup keeps working, even over the whole screen", async () => {
  const { bank, agent } = await stage();
  await bank.run('slides = popup(0, 0, 1280, 720); grab(slides)');
  await agent.call('da_screenshot');
  await agent.call('da_key', { key: 'n' });
  await expect.poll(bank.log).toEqual(['n']);
});

test('a modifier that someone holds is added to no key and no click, and the advice frees it', async () => {
  const { desktop, bank, agent, codeOf } = await stage();
  desktop.run('xdotool', 'keydown', 'shift');
  expect((await agent.try('da_key', { key: 'a' })).text).toMatch(/^INTERRUPTED: someone is holding shift/);
  expect(await codeOf('da_click', { x: 100, y: 100 })).toBe('INTERRUPTED');
  expect(await codeOf('da_scroll', { x: 100, y: 100, dy: 1 })).toBe('INTERRUPTED');
  await agent.call('da_key', { key: 'shift' });
  await agent.call('da_click', { x: 100, y: 100, modifiers: ['ctrl'] });
  await agent.call('da_key', { key: 'b' });
  await expect.poll(bank.log).toEqual(['b']);
});

test('a click waits for a program that holds the pointer during the click before it', async () => {
  const desktop = await startDesktop();
  const pad = (title, x, onPress) => `pad = Gtk.Window(title='${title}', default_width=300, default_height=200)
pad.move(${x}, 0)
pad.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK)
def press(*_):
  log('press')
  ${onPress}
  return True
pad.connect('button-press-event', press)
pad.connect('button-release-event', lambda *_: Gdk.Display.get_default().get_default_seat().ungrab())
pad.show_all()`;
  const hold = `seat = Gdk.Display.get_default().get_default_seat()
  seat.grab(pad.get_window(), Gdk.SeatCapabilities.POINTER, False, None, None, None)
  time.sleep(0.1)`;
  const other = await openProgram(desktop, pad('Other', 400, 'pass'));
  await desktop.untilFocused('Other');
  const list = await openProgram(desktop, pad('List', 0, hold));
  await desktop.untilFocused('List');
  const agent = await startAgent({ env: desktop.env });
  await agent.call('da_click', { x: 500, y: 150 });
  await desktop.untilFocused('Other');
  await Promise.all([100, 500].map((x) => agent.call('da_click', { x, y: 100 })));
  await expect.poll(() => [list.log().length, other.log().length]).toEqual([1, 2]);
  await agent.call('da_batch', { steps: [100, 500].map((x) => ({ tool: 'da_click', args: { x, y: 50 } })) });
  await expect.poll(() => [list.log().length, other.log().length]).toEqual([2, 3]);
});
