// Every tool of the built server gets arguments drawn from its own schema, and then each limit is passed by one.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonSchemaOf } from '../../src/server/tool-listing.ts';
import { TOOLS } from '../../src/tools/list.ts';
import { openControls } from '../desktops/controls.ts';
import { startAgent, startDesktop } from '../desktops/fixtures.ts';
import { peakMegabytes } from '../desktops/processes.ts';

const RUNS = import.meta.env.MODE === 'soak' ? 300 : 15;
const MEMORY_CAP_MB = 400;
const WORDS = [
  'Controls',
  'Target',
  'City',
  'Enter',
  'ctrl+a',
  'shift',
  'eng',
  'a.png',
  '',
  ' ',
  '(',
  '\\',
  '..',
  '世界😀',
  '\0',
  '\ud800',
  '__proto__',
  'true',
  '42',
];

async function start() {
  // Without a window manager, no stray click opens a menu of other programs.
  const desktop = await startDesktop({ windowManager: false, width: 800, height: 600 });
  await desktop.startBus();
  const files = join(desktop.home, 'files');
  mkdirSync(files);
  const [, agent] = await Promise.all([
    openControls(desktop),
    startAgent({ env: { ...desktop.env, DA_MCP_FILE_ROOTS: files }, cwd: files }),
  ]);
  const offered = (await agent.client.listTools()).tools.map(({ name }) => name);
  return { desktop, agent, tools: TOOLS.filter(({ name }) => offered.includes(name)) };
}

function arbitraryOf(schema, name, known) {
  const { type, minimum = -Infinity, maximum = Infinity } = schema;
  if (schema.enum) return fc.constantFrom(...schema.enum.filter((option) => option !== 'close'));
  if (name === 'argv') return fc.tuple(fc.constantFrom('true', 'no-such-program', ''), fc.string());
  if (name.endsWith('Ms')) return fc.constantFrom(0, 0.5, 3);
  if (name.startsWith('ref')) return fc.constantFrom(...known.refs);
  if (['image', 'baseline', 'since'].includes(name) && type === 'string') return fc.constantFrom(...known.names);
  if (type === 'boolean') return fc.boolean();
  if (type === 'string') return fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: 'binary', maxLength: 4 }));
  if (type === 'array')
    return fc.array(arbitraryOf(schema.items, '', known), {
      minLength: schema.minItems,
      maxLength: Math.min(schema.maxItems ?? 4, 4),
    });
  if (type === 'object') {
    const fields = Object.entries(schema.properties ?? {}).map(([key, inner]) => {
      const value = arbitraryOf(inner, key, known);
      return [
        key,
        schema.required?.includes(key) || /^(timeout|quiet)Ms$/.test(key)
          ? value
          : fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, value),
      ];
    });
    return fc.record(Object.fromEntries(fields), { noNullPrototype: true });
  }
  const extremes = [0, -1, 0.5, 1e-300, 1e21, -1e21, 2 ** 31, 799.9].filter(
    (value) => value >= minimum && value <= maximum,
  );
  return fc.oneof(
    { arbitrary: fc.integer({ min: Math.max(Math.ceil(minimum), 0), max: Math.min(maximum, 600) }), weight: 3 },
    fc.constantFrom(1, ...extremes),
  );
}

test('no arguments crash or hang a tool', { timeout: 1_200_000 }, async () => {
  const { desktop, agent, tools } = await start();
  const outline = await agent.outlineWith('Launch rocket');
  const known = {
    refs: ['', ...outline.match(/^[a-z]{2}\d+/gm)],
    names: ['', /s\d+-\w+/.exec(outline)[0], /img\S+/.exec((await agent.call('da_screenshot')).text)[0]],
  };
  const single = tools.filter(({ name }) => name !== 'da_batch');
  // Waiting for the screen would take most of the time.
  const argumentsOf = (tool) => arbitraryOf(jsonSchemaOf(tool), '', known).map(({ observe, ...args }) => args);
  const step = fc.oneof(...single.map((tool) => argumentsOf(tool).map((args) => ({ tool: tool.name, args }))));
  const batch = fc.record({
    steps: fc.array(step, { maxLength: 3 }),
    observe: fc.constantFrom(undefined, 'changes', 'screenshot'),
  });
  let successes = 0;
  for (const [name, arbitrary] of [...single.map((tool) => [tool.name, argumentsOf(tool)]), ['da_batch', batch]]) {
    for (const args of await fc.sample(arbitrary, { seed: 10, numRuns: RUNS })) {
      const { isError, text } = await agent.try(name, args);
      if (isError)
        expect(text, `${name} ${JSON.stringify(args)}`).toMatch(
          /^(?!INTERNAL)[A-Z_]+: (?!.*(undefined|NaN|did not finish in)).+\. [A-Zd]/s,
        );
      else successes++;
    }
  }
  console.log(`${tools.length * RUNS} calls with drawn arguments, of which ${successes} were valid`);
  expect(successes).toBeGreaterThan((tools.length * RUNS) / 5);
  expect(agent.log).not.toContain('error');
  await agent.stop();
  expect(desktop.heldInput()).toEqual([]);
});

/** Arguments that have what the schema requires, each with one value just past its limit. */
function pastLimits(schema) {
  const least = ({ type, properties, required = [], items, minItems = 0, minimum = 1, enum: options }) =>
    options?.[0] ??
    {
      string: () => 'a',
      boolean: () => true,
      array: () => Array(minItems).fill(least(items)),
      object: () => Object.fromEntries(required.map((key) => [key, least(properties[key])])),
    }[type]?.() ??
    Math.max(1, minimum);
  if (schema.maxLength) return ['a'.repeat(schema.maxLength + 1)];
  if (schema.maxItems) return [Array(schema.maxItems + 1).fill(least(schema.items))];
  if (schema.maximum < Number.MAX_SAFE_INTEGER) return [schema.maximum + 1];
  return Object.entries(schema.properties ?? {}).flatMap(([key, inner]) =>
    pastLimits(inner).map((value) => ({ ...least(schema), [key]: value })),
  );
}

test('every limit in a schema is refused just past it, in little memory', async () => {
  const { agent, tools } = await start();
  const cases = tools.flatMap((tool) => pastLimits(jsonSchemaOf(tool)).map((args) => [tool.name, args]));
  let slowest = 0;
  for (const [name, args] of cases) {
    const began = performance.now();
    expect((await agent.try(name, args)).text, name).toMatch(
      /^(INPUT_TOO_LARGE|INVALID_ARGUMENT): .{0,80}too big.{0,600}$/is,
    );
    slowest = Math.max(slowest, performance.now() - began);
  }
  console.log(
    `${cases.length} limits refused, the slowest in ${slowest.toFixed(0)} ms, in at most ${peakMegabytes(agent.pid).toFixed(0)} MB`,
  );
  expect(peakMegabytes(agent.pid)).toBeLessThan(MEMORY_CAP_MB);
});
