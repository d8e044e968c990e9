import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { startControls } from '../desktops/controls.ts';
import { locateColour, paint, startAgent, startBoth, startDesktop, textAt } from '../desktops/fixtures.ts';
import { refIn, snapshotName } from '../desktops/outline.ts';
import { serveSite } from '../tasks/site.ts';

test('names controls, never shows a password, and finds an icon button by its name', async () => {
  const { agent, outline, pressed } = await startControls();
  expect(outline).toMatch(/^\w+ input "City:" \d+,\d+$/m);
  expect(outline).toMatch(/^\w+ select "Size" ="Small"/m);
  expect(outline).toMatch(/^\w+ cell "Invoice 2" ="14 EUR"/m);
  expect(outline).toMatch(/^\w+ button "Locked" disabled/m);
  expect(outline).not.toMatch(/swordfish|Invoice 30|Option 30/);
  expect((await agent.call('da_element', { action: 'read', ref: refIn(outline, ' password') })).text).not.toContain(
    'fish',
  );
  await agent.call('da_click_text', { text: 'launch rocket' });
  await expect.poll(pressed).toEqual(['icon']);
  expect((await agent.try('da_wait_for_text', { text: 'launch rocket', timeoutMs: 0 })).text).toMatch(/^TIMEOUT/);

  const { text, image } = await agent.call('da_snapshot', { image: true });
  expect((await locateColour(image.bytes, [0xd7, 0, 0x5f])).box.width).toBeGreaterThan(100);
  const [, width, height] = /(\d+)x(\d+) at/.exec(text);
  expect(await sharp(image.bytes).metadata()).toMatchObject({ width: Number(width), height: Number(height) });
});

test('a ref follows its element, and is stale once that is gone, renamed or covered', async () => {
  const { desktop, agent, outline, pressed } = await startControls();
  const ref = (name) => refIn(outline, `button "${name}"`);
  for (const name of ['Shift', 'Remove', 'Rename']) await agent.call('da_element', { action: 'press', ref: ref(name) });
  await agent.call('da_wait_for_text', { text: 'Erase' });
  const { text: changes } = await agent.call('da_snapshot', { since: snapshotName(outline) });
  expect(changes).toContain(`- ${ref('Doomed')} button "Doomed"`);
  expect(changes).toMatch(/^\+ \w+ button "Erase"/m);
  expect(changes).toContain(`~ ${ref('Target')} button "Target"`);
  expect(changes).not.toContain('Invoice');

  await agent.call('da_click', { ref: ref('Target') });
  expect((await agent.try('da_click', { ref: ref('Doomed') })).text).toMatch(/^STALE/);
  expect((await agent.try('da_click', { ref: ref('Keep') })).text).toMatch(/^STALE: .* has become the button "Erase"/);
  expect((await agent.try('da_click', { ref: 'aa1' })).text).toMatch(/^STALE/);
  desktop.open(['xterm', '-T', 'Cover', '-geometry', '200x50+0+0']);
  await desktop.untilFocused('Cover');
  expect((await agent.try('da_click', { ref: ref('Target') })).text).toMatch(/^STALE: .* under another window/);
  expect((await agent.call('da_snapshot', { window: 'Controls' })).text).not.toContain('Target');
  expect(pressed()).toEqual(['Shift', 'Remove', 'Rename', 'Target']);
});

test('sets each kind of control, and refuses what cannot be done', async () => {
  const { agent, witness, outline, pressed } = await startControls();
  const element = (wanted, action, value) => agent.try('da_element', { ref: refIn(outline, wanted), action, value });
  for (const option of ['1', 'L']) expect((await element('select', 'set', option)).data.value).toBe(option);
  expect((await element('select', 'set', 'large')).data).toMatchObject({ value: 'Large', by: 'accessibility' });
  expect((await element('slider', 'set', 42)).data.value).toBe('42');
  await element('Invoice 2', 'select');
  await element('City', 'set', 'Lima');
  await agent.call('da_type', { ref: refIn(outline, ' password'), text: '!' });
  await agent.call('da_type', { ref: refIn(outline, 'City'), text: ', Peru' });
  await expect
    .poll(() => witness.events('text').map(({ text }) => text))
    .toEqual(expect.arrayContaining(['swordfish!', 'Lima, Peru']));
  expect(witness.events('chosen', 'slid', 'selected').slice(-3)).toMatchObject([
    { option: 'Large' },
    { value: 42 },
    { row: 'Invoice 2' },
  ]);

  expect((await element('select', 'set', 'Huge')).text).toMatch(/^NOT_FOUND: .*"Small", "Medium", "Large"/);
  await agent.call('da_wait_for_idle');
  expect((await element('slider', 'set', 500)).text).toMatch(/^TIMEOUT: .* holds "100"/);
  expect((await element('Locked', 'press')).text).toMatch(/^DISABLED/);
  expect((await element('"Target"', 'set', 'x')).text).toMatch(/^UNSUPPORTED/);
  expect((await element('"Title"', 'set', 'x')).text).toMatch(/^UNSUPPORTED/);

  await agent.call('da_scroll', { ref: refIn(outline, '"Option 1"'), dy: 20, observe: 'changes' });
  expect((await agent.try('da_click', { ref: refIn(outline, '"Option 1"') })).text).toMatch(/^STALE: .* out of view/);
  expect((await element('"Option 1"', 'press')).text).toContain('"pressed"');
  await expect.poll(pressed).toEqual(['Option 1']);
});

test('a press that opens a modal dialog returns it, and nothing reaches past it', async () => {
  const { agent, witness, outline, pressed } = await startControls();
  await agent.call('da_element', { action: 'press', ref: refIn(outline, '"Ask"') });
  const dialog = await agent.outlineWith('button "Yes"');
  await agent.call('da_window_manage', { window: 'Question', action: 'move', x: 0, y: 0 });
  await agent.try('da_element', { action: 'press', ref: refIn(outline, '"Remove"') });
  await agent.call('da_element', { action: 'press', ref: refIn(dialog, '"Yes"') });
  await expect.poll(() => witness.events('answered')).toMatchObject([{ yes: true }]);
  expect(pressed()).toEqual(['Ask']);
});

test('a hung program is read by OCR, and by its tree again once it answers', async () => {
  const { agent, witness, outline } = await startControls();
  witness.process.kill('SIGSTOP');
  onTestFinished(() => witness.process.kill('SIGCONT'));
  const { text } = await agent.call('da_snapshot');
  expect(text).toContain('does not answer');
  expect(text).toContain('"Target"');
  expect((await agent.try('da_click', { ref: refIn(outline, '"Target"') })).text).toMatch(
    /^TIMEOUT: "Controls" does not answer/,
  );
  witness.process.kill('SIGCONT');
  expect(refIn(await agent.outlineWith('Launch rocket'), '"Target"')).toBe(refIn(outline, '"Target"'));
});

test('lists only what shows of 20,000 rows', async () => {
  const { agent, outline } = await startControls({ rows: 20_000 });
  await agent.call('da_click', { ref: refIn(outline, '"Invoice 1"') });
  await agent.call('da_key', { key: 'End' });
  const end = await agent.outlineWith('cell "Invoice 19999" ="139993 EUR"');
  expect(end).toContain('button "Option 2"');
  expect(end.length).toBeLessThan(2000);
});

test("gives a terminal's lines exactly, and each once", async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  const line = 'ls -l1 /dev/vda 252G O0 Привет';
  desktop.open(['xfce4-terminal', '--disable-server', '-x', 'sh', '-c', `echo '${line}'; echo; echo End; read x`]);
  const outline = await agent.outlineWith(/canvas "Terminal".*label "End"/s);
  expect(outline.split('\n').filter((told) => told.includes('vda'))).toEqual([
    expect.stringContaining(`label "${line}"`),
  ]);
  expect((await agent.call('da_click', { ref: refIn(outline, '"End"') })).data.on).toBe('label End');
});

test('the widget factory fits in 6 KB', async () => {
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  desktop.open(['gtk3-widget-factory']);
  const outline = await agent.outlineWith(/tab "page 3"/);
  expect(outline.match(/ (radio|checkbox) "(radio|check)button"/g)).toHaveLength(12);
  expect(Buffer.byteLength(outline)).toBeLessThan(6000);
});

test('a private desktop has accessibility on, and what a page covers is left out', async () => {
  const { home } = await startDesktop({ windowManager: false });
  const agent = await startAgent({ env: { HOME: home, DA_MCP_HEADLESS: 'on' } });
  const { argv, posted } = await serveSite('form.html', home);
  await agent.call('da_launch', { argv, detached: false });
  const form = await agent.outlineWith('input "Email"');
  await agent.call('da_click', { ref: refIn(form, '"Help"') });
  await agent.outlineWith(/^(?!.*"Register").*covered elements.*button "Dismiss"/s);
  expect((await agent.try('da_click', { ref: refIn(form, 'Register') })).text).toMatch(/^STALE: .*covers/);
  await agent.call('da_click_text', { text: 'Dismiss', observe: 'changes' });
  // The page reports the new place only after a while.
  await agent.call('da_click', { ref: refIn(form, '"Shift"') });
  await agent.call('da_click', { ref: refIn(form, '"Shift"') });
  await agent.call('da_click', { ref: refIn(form, 'Register') });
  await expect.poll(() => posted).toHaveLength(1);
});

test('without a tree, a ref stays with its own row', async () => {
  const { desktop, agent } = await startBoth();
  const list = (...names) =>
    paint(
      desktop,
      names.map((name, row) => textAt(100, 100 + 40 * row, name) + textAt(400, 100 + 40 * row, 'Delete')).join(''),
    );
  await list('Alice', 'Robert', 'Carol');
  const { text } = await agent.call('da_snapshot');
  const [alice, robert] = ['95', '135'].map((y) => refIn(text, new RegExp(`"Delete" \\d+,${y.slice(0, -1)}\\d$`)));
  await list('Robert', 'Carol');
  expect((await agent.call('da_click', { ref: robert })).data.y).toBeLessThan(100);
  expect((await agent.try('da_click', { ref: alice })).text).toMatch(/^STALE/);
  await list('Carol');
  expect((await agent.try('da_click', { ref: robert })).text).toMatch(/^STALE/);
});

test('without a tree, lists the titles of a tight menu bar one by one', async () => {
  const { desktop, agent } = await startBoth();
  const titles = [
    [100, 'File'],
    [138, 'Edit'],
    [180, 'Select'],
  ].map(([x, title]) => textAt(x, 100, title));
  await paint(
    desktop,
    `${titles.join('')}${textAt(100, 200, 'Save a copy')}<text x="100" y="300" font-family="DejaVu Sans Mono">make install now</text>`,
  );
  const names = Array.from((await agent.call('da_snapshot')).text.matchAll(/"(.*)"/g), ([, name]) => name);
  expect(names).toEqual(['File', 'Edit', 'Select', 'Save a copy', 'make install now']);
});

test('says when nothing changed, whatever the caret does, and where the screen will not rest', async () => {
  const { desktop, agent } = await startBoth();
  desktop.open([
    'xterm',
    '-T',
    'Blinking',
    '-bc',
    '-bcn',
    '60',
    '-bcf',
    '60',
    '-fa',
    'DejaVu Sans Mono',
    '-e',
    'sh',
    '-c',
    'echo Ready now; read x; while :; do date +%N; sleep 0.02; done',
  ]);
  await agent.call('da_wait_for_text', { text: 'Ready now' });
  await agent.call('da_window_focus', { title: 'Blinking' });
  await agent.call('da_wait_for_idle', { quietMs: 600 });
  // The first time, the client has no picture of the screen that has not changed.
  expect((await agent.call('da_key', { key: 'Shift', observe: 'screenshot' })).image).toBeDefined();
  for (const observe of ['changes', 'screenshot', 'screenshot'])
    expect(await agent.call('da_key', { key: 'Shift', observe })).toMatchObject({
      text: expect.stringMatching(/\nNothing changed\.$/),
      image: undefined,
    });
  await agent.call('da_key', { key: 'Enter' });
  await agent.call('da_wait_for_text', { text: 'Ready now', gone: true });
  expect((await agent.call('da_key', { key: 'Shift', observe: 'screenshot' })).image).toBeDefined();
  expect((await agent.try('da_wait_for_idle', { quietMs: 1500, timeoutMs: 1600 })).text).toMatch(
    /^TIMEOUT: .* is still changing/,
  );
});
