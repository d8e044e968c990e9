// The person, the stop and the programs that are off limits. Under Wine, input through the X server is a real device's.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { sleep, until } from '../../desktops/processes.ts';
import { EXE, IS_WINE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';
import { Quirks } from './native/quirks.ts';

const window = 'Quirk plain';
let [desktop, agent, quirks, witness] = [];
const command = (...args) => desktop.run([windowsPath(EXE), ...args]);
const type = async (text, by = agent) => (await by.try('da_type', { window, text })).text;

async function startAnother(env) {
  const other = await desktop.startAgent(env);
  onTestFinished(() => other.stop());
  return other;
}

describe.runIf(IS_WINE)('under Wine', () => {
  beforeAll(async () => {
    desktop = await WindowsDesktop.start();
    quirks = new Quirks(desktop);
    witness = await quirks.open('plain');
    agent = await desktop.startAgent();
    await agent.call('da_window_focus', { title: window });
  });
  afterAll(async () => {
    await agent?.stop();
    await desktop?.stop();
  });

  test('a tray icon shows while the agent acts, and leaves the focus alone', async () => {
    await until('the tray', () => desktop.xdotool('search', '--onlyvisible', '--name', 'Wine System Tray'));
    expect(desktop.xdotool('getactivewindow', 'getwindowname').trim()).toBe(window);
  });

  test("the agent's own keys are not a person's", async () => {
    await agent.call('da_type', { window, text: 'one', perCharDelayMs: 100 });
    await expect.poll(() => witness.text()).toBe('one');
  });

  test('while the person types, nothing is typed for the agent', async () => {
    let isTyping = true;
    const typing = (async () => {
      for (; isTyping; await sleep(50)) desktop.xdotool('key', 'p');
    })();
    await expect.poll(() => witness.text()).toContain('p');
    const refusal = await type('X').finally(() => {
      isTyping = false;
    });
    await typing;
    expect([refusal, witness.text()]).toEqual([
      expect.stringMatching(/^INTERRUPTED/),
      expect.stringMatching(/^onep+$/),
    ]);
    await expect.poll(() => type('Y')).not.toMatch(/^INTERRUPTED/);
    await expect.poll(() => witness.text()).toMatch(/pY$/);
  });

  test('the hotkey stops all servers, and pressing it again does not resume them', async () => {
    const other = await startAnother();
    await other.call('da_window_list');
    desktop.xdotool('key', 'ctrl+alt+shift+Escape');
    await expect.poll(async () => (await command('status')).output, { timeout: 60_000 }).toMatch(/stopped|paused/i);
    desktop.xdotool('key', 'ctrl+alt+shift+Escape');
    for (const each of [agent, other]) expect(await type('Z', each)).toMatch(/^PAUSED/);
    expect((await command('doctor')).output).toMatch(/^warning stop: /m);
    await command('resume');
    await expect.poll(() => type('R')).not.toMatch(/^PAUSED|^INTERRUPTED/);
    await expect.poll(() => witness.text()).toMatch(/YR$/);
  });

  test('`stop` ends a call that holds a key, and releases the key', async () => {
    const holding = agent.try('da_key', { window, key: 'shift', holdMs: 100_000 });
    await command('stop');
    expect((await holding).text).toMatch(/^PAUSED/);
    await command('resume');
    desktop.xdotool('key', 'k');
    await expect.poll(() => witness.text()).toMatch(/Rk$/);
  });

  test('a denied program is not listed, read, clicked or launched', async () => {
    const other = await startAnother({ DA_MCP_DENY_APPS: 'quirks' });
    expect((await other.call('da_window_list')).text).not.toContain(window);
    expect((await other.call('da_ocr')).text).not.toMatch(/Open|Ask/);
    await expect.poll(async () => (await other.try('da_click', { x: 170, y: 268 })).text).toMatch(/^PERMISSION_DENIED/);
    expect((await other.try('da_launch', { argv: (await quirks.command('plain')).argv })).text).toMatch(
      /^PERMISSION_DENIED/,
    );
    expect(witness.events('pressed')).toEqual([]);
    await agent.call('da_click', { x: 170, y: 268 });
    await expect.poll(() => witness.events('pressed')).toHaveLength(1);
  });

  test.for([
    ['ExcludeClipboardContentFromMonitorProcessing', '1', /^PERMISSION_DENIED/],
    ['Clipboard Viewer Ignore', '0', /^PERMISSION_DENIED/],
    ['CanIncludeInClipboardHistory', '0', /^PERMISSION_DENIED/],
    ['CanIncludeInClipboardHistory', '1', /hunter2/],
  ])('text copied with %s = %s reads as %s', async ([format, number, outcome]) => {
    await quirks.run('copy', format, number);
    expect((await agent.try('da_clipboard')).text).toMatch(outcome);
  });

  test("a launched program does not get the client's own variables", async () => {
    const other = await startAnother({ ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--no-warnings', KEPT: 'yes' });
    const { output } = (await other.call('da_launch', { argv: ['cmd', '/c', 'set'], timeoutMs: 60_000 })).data;
    expect(output).toContain('KEPT=yes');
    expect(output).not.toMatch(/ELECTRON_RUN_AS_NODE|NODE_OPTIONS/);
  });
});
