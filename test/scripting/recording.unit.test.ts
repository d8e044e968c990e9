import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Connection } from '../../src/scripting/api/connection.ts';
import { ScriptDesktop } from '../../src/scripting/api/desktop.ts';
import { Recording } from '../../src/tools/script/recording/recording.ts';
import { writeScript } from '../../src/tools/script/recording/script-writer.ts';

const window = { id: 7, title: '*Orders - Shop', app: 'shop', area: { x: 100, y: 50, width: 800, height: 600 } };
const step = (tool, args, target = {}, more = {}) => ({ tool, args, targets: [{ window, ...target }], ...more });
const named = (name, kind, near) => ({ point: { x: 1, y: 1 }, locator: { name, kind, near } });
const linesOf = (...steps) => writeScript(steps).trimEnd().split('\n').slice(4);

/** The calls that a script makes on a desktop at twice the display scale, with the window at 10,20. */
async function replay(script) {
  const calls = [];
  const answers = {
    da_wait_for_window: { rect: { x: 10, y: 20 } },
    da_list_displays: { scale: 4, displays: [{ primary: true, scaleFactor: 2 }] },
  };
  const desktop = new ScriptDesktop(
    new Connection(async (tool, args) => answers[tool] ?? calls.push({ tool, ...JSON.parse(JSON.stringify(args)) })),
  );
  await runInNewContext(`(async () => {${script}})()`, { desktop });
  return calls;
}

test('refs, ids and points become names', () => {
  expect(
    linesOf(
      step('da_click', { x: 1, y: 1 }, named('Delete', 'button', 'Invoice 1041')),
      step('da_double_click', { ref: 'a1' }, named('notes.txt', 'item')),
      step('da_element', { action: 'toggle', ref: 'a2', value: 'TRUE' }, named('Paid', 'checkbox')),
      step('da_type', { ref: 'a3', secret: 'BANK' }, named('Password', 'password')),
      step('da_key', { key: 'S', modifiers: ['ctrl'], window: '7' }),
      step('da_type', { text: 'half' }, {}, { isPartial: true }),
      { tool: 'da_wait_for_window', args: { window: '7', gone: true }, targets: [] },
    ),
  ).toEqual([
    "await ordersWindow.get('Delete', { kind: 'button', near: 'Invoice 1041' }).click();",
    "await ordersWindow.get('notes.txt', { kind: 'item' }).click({ count: 2 });",
    "await ordersWindow.get('Paid', { kind: 'checkbox' }).toggle(true);",
    "await ordersWindow.get('Password', { kind: 'password' }).type({ secret: 'BANK' });",
    "await ordersWindow.key('ctrl+S');",
    '// This step failed part way when it was recorded:',
    "// await ordersWindow.type('half');",
    'await ordersWindow.waitFor({ gone: true });',
  ]);
});

test('what has no name follows its window and the display scale', async () => {
  const [from, to] = [
    { x: 160, y: 80 },
    { x: 400, y: 350 },
  ];
  const drag = {
    ...step('da_drag', { x1: 0, y1: 0, x2: 0, y2: 0 }),
    targets: [from, to].map((point) => ({ window, point })),
  };
  const script = writeScript(
    [
      step('da_click', { x: 3, y: 4, image: 'img1' }, { point: from, locator: { name: 'Map', kind: 'canvas' } }),
      drag,
      step('da_draw_path', { points: [] }, { path: [from, to] }),
    ],
    { origin: { x: 0, y: 0 }, scale: 1, scaleFactor: 1.5 },
  );
  expect(script).toMatch(/point\(40, 20\).* \/\/ Nothing here has a name/);
  expect(await replay(script)).toEqual([
    { tool: 'da_click', x: 30, y: 30 },
    { tool: 'da_drag', x1: 30, y1: 30, x2: 110, y2: 120 },
    {
      tool: 'da_draw_path',
      points: [
        [30, 30],
        [110, 120],
      ],
    },
  ]);
});

test('the mask of a secret is never typed', async () => {
  expect(linesOf(step('da_type', { text: '[secret PIN]' }))).toEqual(["await ordersWindow.type({ secret: 'PIN' });"]);
  await expect(replay(writeScript([step('da_type', { text: 'ada\t[secret PIN]' })]))).rejects.toThrow(/by hand/);
});

test('text from the screen never becomes code', async () => {
  const pieces = ["'", '"', '\\', '`', '\n', '\u2028', '\u202e', '*/', '//', ');x(', 'é', 'desktop', '__proto__', ' '];
  const text = fc.string({ unit: fc.constantFrom(...pieces) }).map((middle) => `a${middle}b`);
  const property = fc.asyncProperty(text, text, text, async (title, name, value) => {
    const target = { window: { ...window, title }, ...named(name, 'input') };
    const set = step('da_element', { action: 'set', ref: 'a1', value }, target);
    const launch = { tool: 'da_launch', args: { argv: [value], env: { [name]: value } }, targets: [] };
    expect(await replay(writeScript([{ ...set, isPartial: true }, set, launch]))).toMatchObject([
      { tool: 'da_element', window: title, name, value },
      { tool: 'da_launch', ...launch.args },
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a row of polls becomes one wait', () => {
  const recording = new Recording();
  const poll = (name, isGone) =>
    recording.add({ tool: 'da_element', args: { action: 'read', name, timeoutMs: 0 }, targets: [], isGone });
  for (const isGone of [false, false, true]) poll('Loading', isGone);
  for (const isGone of [true, true, false]) poll('Saved', isGone);
  expect(writeScript(recording.last())).toContain(
    "\n\nawait desktop.get('Loading').waitFor({ gone: true });\nawait desktop.get('Saved').waitFor();\n",
  );
});

test('a recording that has lost its start says so', () => {
  const recording = new Recording();
  for (let count = 0; count < 10_001; count++) recording.add(step('da_key', { key: 'a' }));
  expect(() => recording.last()).toThrow(/only the last 5000 steps/);
  expect(recording.last(3)).toHaveLength(3);
});
