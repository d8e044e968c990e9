import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../desktops/fixtures.ts';
import { openProgram } from '../engines/x11/stage.ts';
import { KEYSYMS, startWithPerson } from '../engines/x11/viewer.ts';

async function stage() {
  const { desktop, person } = await startWithPerson();
  const [report, agent] = await Promise.all([openProgram(desktop, "show('Report')"), startAgent({ env: desktop.env })]);
  await desktop.untilFocused('Report');
  return { desktop, person, report, agent };
}

test("a server's very first call does not take the focus from a person who is typing", async () => {
  const { desktop, person, report, agent } = await stage();
  const login = await openProgram(desktop, "show('Login', 600, 300)");
  await desktop.untilFocused('Login');
  const typing = setInterval(() => person.press(0x61), 30);
  onTestFinished(() => clearInterval(typing));
  await expect.poll(() => login.log().length).toBeGreaterThan(2);
  expect((await agent.try('da_type', { window: 'Report', text: 'x' })).text).toMatch(
    /^INTERRUPTED: the user is typing/,
  );
  clearInterval(typing);
  person.press(KEYSYMS.enter);
  await agent.call('da_type', { window: 'Report', text: 'y' });
  await expect.poll(report.log).toEqual(['y']);
});

test('a key of the person stops a text under way, and keys that a program synthesises do not', async () => {
  const { desktop, person, report, agent } = await stage();
  const typing = agent.try('da_type', { window: 'Report', text: 'a'.repeat(2000), perCharDelayMs: 20 });
  await expect.poll(() => report.log().at(-1)).toMatch(/aa/);
  desktop.run('xdotool', 'key', 'b');
  await expect.poll(() => report.log().at(-1)).toMatch(/baaa/);
  person.press(0x63);
  expect((await typing).text).toMatch(/^INTERRUPTED: the user began to type or point after \d+ characters/);
});

test('the hotkey stops every server, even while a menu has the keyboard, and never resumes', async () => {
  const { desktop, person, report, agent } = await stage();
  const other = await startAgent({ env: desktop.env });
  await agent.call('da_click', { x: 100, y: 100 });
  await report.run('menu = popup(400, 400); grab(menu)');
  for (let presses = 0; presses < 2; presses++) {
    person.press(KEYSYMS.ctrl, KEYSYMS.alt, KEYSYMS.shift, KEYSYMS.escape);
    for (const caller of [agent, other])
      await expect.poll(async () => (await caller.try('da_move_mouse', { x: 9, y: 9 })).text).toMatch(/^PAUSED/);
  }
});

test('the hotkey also works through a remote-control program', async () => {
  const { desktop, agent } = await stage();
  await agent.call('da_click', { x: 100, y: 100 });
  await expect
    .poll(async () => {
      desktop.run('xdotool', 'key', 'ctrl+alt+shift+Escape');
      return (await agent.try('da_move_mouse', { x: 9, y: 9 })).text;
    })
    .toMatch(/^PAUSED/);
});
