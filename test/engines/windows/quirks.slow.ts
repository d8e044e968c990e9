// The exe against small programs that behave as Windows 11 and its apps are reported to. See native/quirks.c.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { EXE, IS_WINE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';
import { Quirks } from './native/quirks.ts';

let [desktop, agent, quirks] = [];
beforeAll(async () => {
  desktop = await WindowsDesktop.start();
  quirks = new Quirks(desktop);
  agent = await desktop.startAgent();
});
afterAll(async () => {
  await agent?.stop();
  await desktop?.stop();
});

const windows = async () => (await agent.call('da_window_list')).data.windows;
const snapshot = async (window) => (await agent.call('da_snapshot', { window })).text;

/** Opens and focuses a program's window, which closes with the test. */
async function open(mode, name) {
  const witness = await quirks.open(mode, name);
  const window = `Quirk ${mode}`;
  await agent.call('da_window_focus', { title: window });
  onTestFinished(() => agent.try('da_window_manage', { window, action: 'close' }));
  return { witness, window };
}

test('text reaches an editor that garbles bursts, in order with the keys around it', async () => {
  const { witness, window } = await open('editor');
  const text = `${'Hello World! here is a lot of text '.repeat(3)}\n\tabcd❤️fgh 東京`;
  await agent.call('da_type', { window, text });
  await expect.poll(() => witness.text()).toBe(text);
  const steps = [
    { tool: 'da_key', args: { key: 'ctrl+Home' } },
    { tool: 'da_type', args: { text: 'First: ' } },
  ];
  await agent.call('da_batch', { steps });
  await expect.poll(() => witness.text()).toBe(`First: ${text}`);
});

test('typing into a sluggish program ends only when all has arrived', async () => {
  const { witness, window } = await open('sluggish');
  const text = 'slowly '.repeat(12);
  await agent.call('da_type', { window, text });
  expect(witness.text()).toBe(text);
});

test('a viewer gets real keys, with Caps Lock on too, and what has none is refused', async () => {
  const { witness, window } = await open('viewer', 'vncviewer64-1.13');
  await agent.call('da_type', { window, text: 'Pass "w0rd"!' });
  await expect.poll(() => witness.text()).toBe('Pass "w0rd"!');
  await agent.call('da_key', { window, key: 'CapsLock' });
  await agent.call('da_type', { window, text: 'aB1' }).finally(() => agent.call('da_key', { window, key: 'CapsLock' }));
  await expect.poll(() => witness.text()).toBe('Pass "w0rd"!aB1');
  expect((await agent.try('da_type', { window, text: 'x東' })).text).toMatch(/^UNSUPPORTED: .*nothing was typed/);
});

test("a popup with a title is its window's menu, and no window", async () => {
  const { witness, window } = await open('popup');
  await agent.call('da_element', { window, action: 'press', name: 'Open' });
  await expect.poll(() => snapshot(window)).toContain('button "Choose"');
  expect((await windows()).map(({ title }) => title)).not.toContain('Hôte contextuel');
  await agent.call('da_element', { window, action: 'press', name: 'Choose' });
  await expect.poll(() => witness.events('chosen')).toHaveLength(1);
});

test('a window under an overlay that clicks pass through is read and operated', async () => {
  const { witness, window } = await open('overlay');
  await expect.poll(() => snapshot(window)).toContain('button "Open"');
  await agent.call('da_element', { window, action: 'press', name: 'Open' });
  await expect.poll(() => witness.events('pressed')).toHaveLength(1);
});

test('a modifier that someone else holds is not added to a click', async () => {
  const { witness, window } = await open('plain');
  await quirks.run('hold');
  await agent.call('da_click_text', { window, text: 'Open' });
  await expect.poll(() => witness.events('pressed')).toEqual([{ type: 'pressed', text: '' }]);
  await quirks.run('hold');
  await agent.call('da_window_focus', { title: window });
  await agent.call('da_click', { x: 300, y: 180 });
  await agent.call('da_key', { window, key: 'b' });
  await expect.poll(() => witness.text()).toBe('b');
});

// Wine gives every key a device, so only Windows can tell these from a keyboard's.
test.skipIf(IS_WINE)("another program's synthetic keys are not a person's", async () => {
  const { witness, window } = await open('injected');
  const mark = join(desktop.folder, 'injecting');
  writeFileSync(mark, '');
  onTestFinished(() => rmSync(mark));
  await quirks.open('inject', undefined, windowsPath(mark));
  await agent.call('da_type', { window, text: 'one', perCharDelayMs: 100 });
  await expect.poll(() => witness.text()).toBe('one');
});

test('a modal dialog is named when its owner is aimed at', async () => {
  const { witness, window } = await open('modal');
  await agent.call('da_element', { window, action: 'press', name: 'Ask' });
  await agent.call('da_wait_for_window', { title: 'Question' });
  expect((await agent.try('da_type', { window, text: ' ' })).text).toMatch(/^[A-Z_]+: .*"Question"/);
  await agent.call('da_element', { window: 'Question', action: 'press', name: 'OK' });
  await agent.call('da_wait_for_window', { title: 'Question', gone: true });
  expect(witness.text()).toBe('');
});

test("a UWP frame is listed as its app's", async () => {
  const { window } = await open('frame', 'ApplicationFrameHost');
  await quirks.open('core', 'CalculatorApp');
  expect((await windows()).find(({ title }) => title === window).app).toBe('CalculatorApp');
});

test('of a huge list, the rows in view and the controls after it are read', async () => {
  const { window } = await open('huge');
  await expect
    .poll(() => snapshot(window), { timeout: 60_000 })
    .toMatch(/^(?!.*by OCR alone).*item "Row 10".*button "Ask"/s);
});

test('a slow tree gives what was read in time, and says that it is not all', async () => {
  const { window } = await open('slow');
  const outline = await snapshot(window);
  expect(outline).toMatch(/item "Row 2"/);
  expect(outline).not.toMatch(/item "Row 200"/);
  expect(outline).toMatch(/OCR/);
});

test('the terminal that shows a client is known as its window, though it is no ancestor', async () => {
  await open('terminal', 'WindowsTerminal');
  const { output } = await quirks.run('console', '--', windowsPath(EXE), 'doctor');
  expect(output).toMatch(/ok +own-window guard: .*WindowsTerminal/);
});

test('a launched program has the variables that the client left out', async () => {
  const print = 'JSON.stringify([process.env.ProgramData, process.env.PATHEXT, process.env.ComSpec])';
  const { output } = (await agent.call('da_launch', { argv: [desktop.node, '-p', print], timeoutMs: 60_000 })).data;
  expect(JSON.parse(output)).toEqual([/^C:/, /\.exe/i, /cmd\.exe$/].map((pattern) => expect.stringMatching(pattern)));
});

test.runIf(IS_WINE)("a shortcut in all users' Start menu is found without ProgramData from the client", async () => {
  const menu = join(desktop.folder, 'prefix/drive_c/ProgramData/Microsoft/Windows/Start Menu/Programs/Tools');
  mkdirSync(menu, { recursive: true });
  expect((await quirks.run('link', windowsPath(join(menu, 'Fine Editor.lnk')))).status).toBe(0);
  // Wine 8 cannot open a shortcut, but its failure names the one that was found.
  expect((await agent.try('da_launch', { argv: ['fine editor'] })).text).toMatch(/"pid"|Fine Editor\.lnk/);
});

test('programs and documents outlive a client that ends the job around the server', async () => {
  async function launchInJob(program) {
    const server = [windowsPath(EXE), 'call', 'da_launch', '--argv', JSON.stringify(program)];
    const argv = [...(await quirks.command('job')).argv, '--', ...server];
    return (await agent.call('da_launch', { argv, timeoutMs: 60_000 })).data.output;
  }
  const [first, second] = ['program', 'document'].map((name) => join(desktop.folder, `${name}.txt`));
  for (const file of [first, second]) writeFileSync(file, '');
  if (IS_WINE) {
    // Wine has no shell, and without one the result must own up.
    expect(JSON.parse(await launchInJob(['notepad']))).toMatchObject({ detached: false });
    await quirks.open('shell', 'shell');
    await desktop.run(['reg', 'add', 'HKCR\\.txt', '/ve', '/d', 'txtfile', '/f']);
  }
  expect(JSON.parse(await launchInJob(['notepad', windowsPath(first)]))).toEqual({ pid: expect.any(Number) });
  expect(JSON.parse(await launchInJob([windowsPath(second)]))).toHaveProperty('pid');
  for (const title of ['program.txt', 'document.txt'])
    await agent.call('da_wait_for_window', { title, timeoutMs: 60_000 });
  const { data } = await agent.call('da_launch', { argv: [desktop.node, '-p', '6*7'], timeoutMs: 60_000 });
  expect([data.exitCode, data.output.trim()]).toEqual([0, '42']);
});

test('the self-test passes, and puts back every format of the clipboard', async () => {
  await quirks.run('copy', 'Some Rich Format', '7');
  const report = join(desktop.folder, 'report.json');
  onTestFinished(() => rmSync(report, { force: true }));
  const { status, output } = await desktop.run([
    windowsPath(EXE),
    'doctor',
    '--self-test',
    '--report',
    windowsPath(report),
  ]);
  expect(output).not.toMatch(/^(failed|skipped)/m);
  expect([status, output]).toEqual([0, expect.stringMatching(/ok +typing.*ok +clipboard.*ok +controls.*ok +menu/s)]);
  expect((await quirks.run('has-format', 'Some Rich Format')).status).toBe(0);
  expect((await agent.call('da_clipboard')).data.text).toBe('hunter2');
});
