import { expect, test } from 'vitest';
import { startControls } from '../desktops/controls.ts';
import { startAgent, startBoth } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';
import { openGtkWitness, TITLE } from '../desktops/witness.ts';

const steps = (...list) => ({ steps: list.map(([tool, args]) => ({ tool, args })) });
const type = (text, more) => ['da_type', { text, ...more }];

async function start(env) {
  const { desktop, agent } = await startBoth({}, env);
  const witness = await openGtkWitness(desktop);
  await desktop.untilFocused(TITLE);
  return { desktop, agent, witness, typed: () => expect.poll(() => witness.text()) };
}

test('checks every step before the first runs', async () => {
  const { agent, typed } = await start({ DA_MCP_DISABLED_TOOLS: 'da_launch,da_screenshot' });
  for (const [last, code] of [
    [['da_click', { x: 'left' }], 'INVALID_ARGUMENT'],
    [['da_click', { x: 1 }], 'INVALID_ARGUMENT'],
    [['da_key', { key: 'Ctrl+Nope' }], 'INVALID_ARGUMENT'],
    [['da_type', { secret: 'NONE' }], 'NOT_FOUND'],
    [['da_click', { ref: 'aa1' }], 'STALE'],
    [['da_launch', { argv: ['xterm'] }], 'DISABLED'],
    [['da_batch', steps(type('x'))], 'INVALID_ARGUMENT'],
    [['da_nothing', {}], 'NOT_FOUND'],
  ])
    expect((await agent.try('da_batch', steps(type('no'), last))).text).toMatch(
      `${code}: no step ran, because of step 2`,
    );
  expect((await agent.try('da_batch', steps(...Array(51).fill(type('no'))))).text).toMatch(
    /^INVALID_ARGUMENT: steps: .*50/,
  );
  expect((await agent.try('da_type', { text: 'no', observe: 'screenshot' })).text).toMatch(/^DISABLED/);
  expect((await agent.try('da_snapshot', { image: true })).text).toMatch(/^DISABLED/);
  expect((await agent.call('da_batch', { steps: JSON.stringify(steps(type('yes')).steps) })).data).toEqual({
    steps: [{ tool: 'da_type', result: { typed: 3, window: TITLE, confirmed: false } }],
  });
  await typed().toBe('yes');
});

test('stops at the first failure, says what ran, and lets go of what it pressed', async () => {
  const { desktop, agent, typed } = await start();
  const { text } = await agent.try(
    'da_batch',
    steps(
      type('one'),
      ['da_mouse_button', { action: 'press', x: 5, y: 5 }],
      ['da_wait_for_window', { title: 'Never', timeoutMs: 10 }],
      type('two'),
    ),
  );
  expect(text).toMatch(
    /^TIMEOUT: the batch stopped at step 3 of 4 \(da_wait_for_window\).*\n1\. da_type: {"typed":3.*\n2\. da_mouse_button/,
  );
  expect(desktop.heldInput()).toEqual([]);
  await typed().toBe('one');
  const pressed = steps(
    ['da_click_text', { text: 'Press here' }],
    ['da_wait_for_text', { text: 'Pressed 1 times' }],
    ['da_click', { x: -5, y: 5 }],
  );
  expect((await agent.try('da_batch', { ...pressed, observe: 'changes' })).text).toMatch(
    /^OUT_OF_BOUNDS.*\n\+ \w+ label "Pressed 1 times"/s,
  );
});

test('keys do not outrun a dialog that is slow to open', async () => {
  const { agent, witness, outline } = await startControls();
  const open = ['da_click', { ref: refIn(outline, '"Prompt"') }];
  await agent.call('da_batch', steps(open, type('first\n'), open, type('second\n')));
  await expect.poll(() => witness.events('entered').map(({ text }) => text)).toEqual(['first', 'second']);
});

test("keeps another server's input out, even during a wait, and returns every picture", async () => {
  const { desktop, agent, witness, typed } = await start();
  const other = await startAgent({ env: desktop.env });
  const batch = agent.client.callTool({
    name: 'da_batch',
    arguments: steps(type('a'), ['da_wait_for_idle', { quietMs: 800 }], ['da_screenshot'], type('b'), [
      'da_screenshot',
    ]),
  });
  await typed().toMatch(/^a/);
  await other.call('da_type', { text: 'X' });
  const { content, structuredContent } = await batch;
  expect([content.map((part) => part.type), structuredContent]).toEqual([['image', 'image', 'text'], undefined]);
  await expect.poll(() => witness.text()).toBe('abX');
});

test('a held button is released when the client goes', async () => {
  const { desktop, agent } = await startBoth();
  await agent.call('da_mouse_button', { action: 'down', button: 'middle', x: 5, y: 5, holdMs: 600_000 });
  await expect.poll(() => desktop.heldInput()).toHaveLength(1);
  await agent.stop();
  await expect.poll(() => desktop.heldInput()).toEqual([]);
});

test('a person who moves the mouse stops a batch, a drag, a held key and typing', async () => {
  const { desktop, agent, witness, typed } = await start();
  async function interrupted(tool, args, hasBegun) {
    const call = agent.try(tool, args);
    await expect.poll(hasBegun).toBeTruthy();
    let y = 0;
    const hand = setInterval(() => desktop.run('xdotool', 'mousemove', '1200', String(100 + (++y % 10) * 30)), 30);
    const { text } = await call.finally(() => clearInterval(hand));
    expect(desktop.heldInput()).toEqual([]);
    return text;
  }
  const isHeld = () => desktop.heldInput().length;
  expect(
    await interrupted(
      'da_batch',
      steps(type('a'), ['da_wait_for_window', { title: 'Never', timeoutMs: 60_000 }], type('b')),
      () => witness.text(),
    ),
  ).toMatch(/^INTERRUPTED: the batch stopped at step 2 of 3 .*the mouse was moved/);
  expect(await interrupted('da_drag', { x1: 10, y1: 10, x2: 200, y2: 10, durationMs: 60_000 }, isHeld)).toMatch(
    /^INTERRUPTED: the mouse was moved after \d+% of the way/,
  );
  await agent.call('da_window_focus', { title: TITLE });
  expect(await interrupted('da_key', { key: 'Shift', holdMs: 60_000 }, isHeld)).toMatch(/^INTERRUPTED/);
  const text = await interrupted(
    'da_type',
    { text: 'x'.repeat(3000), perCharDelayMs: 20 },
    () => witness.text().length > 3,
  );
  await typed().toBe(
    `a${'x'.repeat(Number(/^INTERRUPTED: the mouse was moved after (\d+) of 3000 characters/.exec(text)[1]))}`,
  );
});

test('typing stops when another program takes the focus', async () => {
  const { desktop, agent, witness, typed } = await start();
  const typing = agent.try('da_type', { text: 'x'.repeat(3000), perCharDelayMs: 20 });
  await typed().toMatch(/^xx/);
  desktop.open(['xterm', '-T', 'Thief', '-e', 'cat']);
  const [, count] = /^INTERRUPTED: "Thief" took the focus after (\d+) of 3000 characters/.exec((await typing).text);
  // One key may be on its way as the focus moves.
  await expect.poll(() => Number(count) - witness.text().length).toBeLessThanOrEqual(1);
});

test('the clipboard carries long texts both ways', async () => {
  const { desktop, agent } = await startBoth();
  expect((await agent.call('da_clipboard')).data).toMatchObject({ text: '', note: expect.any(String) });
  const long = 'Grüße 😀\r\n'.repeat(60_000);
  await agent.call('da_clipboard', { text: long });
  expect(desktop.run('sh', '-c', 'xclip -o -selection clipboard | wc -c').trim()).toBe(String(Buffer.byteLength(long)));
  desktop.open(['sh', '-c', 'seq 400000 | xclip -quiet -selection clipboard']);
  await expect
    .poll(async () => (await agent.call('da_clipboard')).data.note)
    .toMatch(/^Cut at \d+ of 2688895 characters/);
  expect((await agent.call('da_clipboard', { offset: 2_688_881 })).data).toEqual({ text: '399999\n400000\n' });
});
