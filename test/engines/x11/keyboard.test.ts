import { expect, test } from 'vitest';
import { startAgent, startBoth } from '../../desktops/fixtures.ts';
import { processesWith, sleep } from '../../desktops/processes.ts';
import { openTerminal } from '../../desktops/terminal.ts';
import { openChromiumWitness, openGtkWitness } from '../../desktops/witness.ts';
import { ASCII, FOREIGN } from '../contract.ts';

async function terminalWith(...layout) {
  const { desktop, agent } = await startBoth();
  const terminal = await openTerminal(desktop);
  desktop.run('xdotool', 'key', 'shift');
  if (layout.length > 0) desktop.run('setxkbmap', ...layout);
  return { desktop, agent, terminal };
}

test.for([['us'], ['fr'], ['de'], ['ru'], ['us', 'dvorak'], ['us', 'intl'], ['ch'], ['ru,us']])(
  'types exactly under the layout %s, and leaves it as it was',
  async (layout) => {
    const { desktop, agent, terminal } = await terminalWith(...layout);
    const before = desktop.run('xmodmap', '-pke');
    await agent.call('da_type', { text: `${ASCII} ${FOREIGN} €` });
    await expect.poll(terminal.received).toBe(`${ASCII} ${FOREIGN} €`);
    expect(desktop.run('xmodmap', '-pke')).toBe(before);
    expect(desktop.heldInput()).toEqual([]);
  },
);

test('follows a change of layout between calls', async () => {
  const { desktop, agent, terminal } = await terminalWith('de');
  await agent.call('da_type', { text: 'zy-q ' });
  await expect.poll(terminal.received).toBe('zy-q ');
  desktop.run('setxkbmap', 'fr');
  await agent.call('da_type', { text: 'zy-q' });
  await expect.poll(terminal.received).toBe('zy-q zy-q');
});

test('types exactly with Caps Lock on, and leaves it on', async () => {
  const { desktop, agent, terminal } = await terminalWith();
  desktop.run('xdotool', 'key', 'Caps_Lock', 'Num_Lock');
  await agent.call('da_type', { text: 'Mixed case é1' });
  await expect.poll(terminal.received).toBe('Mixed case é1');
  expect(desktop.run('xset', 'q')).toMatch(/Caps Lock:\s+on.*Num Lock:\s+on/);
});

test('types exactly while a modifier is held down', async () => {
  const { desktop, agent, terminal } = await terminalWith();
  desktop.run('xdotool', 'keydown', 'shift');
  await agent.call('da_type', { text: 'quiet 1' });
  await expect.poll(terminal.received).toBe('quiet 1');
});

test('a shortcut works while a Cyrillic group is active', async () => {
  const { agent, terminal } = await terminalWith('ru,us');
  await agent.call('da_key', { key: 'ctrl+b' });
  await expect.poll(terminal.received).toBe('\x02');
});

test('presses keys that the layout lacks or shifts', async () => {
  const { agent, terminal } = await terminalWith('fr');
  for (const key of ['1', 'ж', '+', 'Numpad7']) await agent.call('da_key', { key });
  await expect.poll(terminal.received).toBe('1ж+7');
});

test('types the longest text that it accepts', async () => {
  const { agent, terminal } = await terminalWith();
  const text = ASCII.repeat(700).slice(0, 65_536);
  await agent.call('da_type', { text });
  await expect.poll(() => terminal.received() === text, { timeout: 60_000 }).toBe(true);
});

test.for(['xterm', 'GTK'])('waits for a stalled %s before it changes a lent key', async (program) => {
  const { desktop, agent } = await startBoth();
  const target = program === 'GTK' ? await openGtkWitness(desktop) : await openTerminal(desktop);
  const pid = target.pid ?? target.process.pid;
  await agent.call('da_window_focus', { pid });
  process.kill(pid, 'SIGSTOP');
  const typing = agent.call('da_type', { text: FOREIGN });
  await sleep(700);
  process.kill(pid, 'SIGCONT');
  await typing;
  await expect.poll(() => target.received?.() ?? target.text()).toBe(FOREIGN);
});

test('the key events of a web page name the typed characters too', async () => {
  const { desktop, agent } = await startBoth();
  const witness = await openChromiumWitness(desktop);
  for (const text of ['ÀÉ', 'жз', 'éà']) await agent.call('da_type', { text, window: 'Witness' });
  await expect
    .poll(() =>
      witness
        .events('key')
        .map(({ key }) => key)
        .join(''),
    )
    .toBe('ÀÉжзéà');
});

test('leaves the clipboard alone', async () => {
  const { desktop, agent, terminal } = await terminalWith();
  const clipboard = () => desktop.run('xclip', '-o', '-selection', 'clipboard');
  desktop.open(['sh', '-c', 'printf mine | xclip -quiet -selection clipboard']);
  await expect.poll(clipboard).toBe('mine');
  await agent.call('da_type', { text: FOREIGN });
  await expect.poll(terminal.received).toBe(FOREIGN);
  expect(clipboard()).toBe('mine');
});

test('a left click stays one for a left-handed user', async () => {
  const { desktop, agent } = await startBoth();
  const witness = await openGtkWitness(desktop);
  await agent.call('da_wait_for_text', { text: 'Press here' });
  await agent.call('da_click', { x: 1, y: 1 });
  desktop.run('xmodmap', '-e', 'pointer = 3 2 1');
  await agent.call('da_click_text', { text: 'Press here' });
  await expect.poll(() => witness.events('pressed')).toHaveLength(1);
});

test('keys go to the window that was just clicked, however slow the window manager is', async () => {
  const { desktop, agent } = await startBoth();
  const left = await openTerminal(desktop, 'Left', ['-geometry', '30x8+0+0']);
  const right = await openTerminal(desktop, 'Right', ['-geometry', '30x8+600+0']);
  // Another client types first, since this one's keys would stay with the window that it last used.
  const earlier = await startAgent({ env: desktop.env });
  await earlier.call('da_click', { x: 650, y: 60 });
  await earlier.call('da_type', { text: 'right' });
  const [manager] = processesWith(desktop.processIds(), 'openbox');
  process.kill(manager, 'SIGSTOP');
  desktop.run('xdotool', 'mousemove', '50', '60', 'click', '1');
  const typing = agent.call('da_type', { text: 'left' });
  await agent.call('da_get_mouse_position');
  process.kill(manager, 'SIGCONT');
  expect((await typing).data.window).toBe('Left');
  await expect.poll(() => [left.received(), right.received()]).toEqual(['left', 'right']);
});

test('clicks in quick succession each end where they began', async () => {
  const { desktop, agent } = await startBoth();
  const witness = await openGtkWitness(desktop);
  await desktop.untilFocused('Witness');
  const { rect } = (await agent.call('da_window_list')).data.windows[0];
  await agent.call('da_wait_for_text', { text: 'Nothing yet' });
  await Promise.all(
    Array.from({ length: 40 }, (_, index) => agent.call('da_click', { x: rect.x + 30 + 7 * index, y: rect.y + 80 })),
  );
  await expect.poll(() => witness.events('up')).toHaveLength(40);
  const places = (type) => witness.events(type).map(({ x }) => x);
  expect([new Set(places('down')).size, places('up')]).toEqual([40, places('down')]);
});
