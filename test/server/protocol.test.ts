import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { startAgent, startBoth, startDesktop } from '../desktops/fixtures.ts';
import { openTerminal } from '../desktops/terminal.ts';

const NO_DESKTOP = { DISPLAY: ':999' };

test('serves a client on the 1.x SDK', async () => {
  const desktop = await startDesktop({ windowManager: false });
  const client = new Client({ name: 'old', version: '1' });
  await client.connect(new StdioClientTransport({ command: BINARY, env: desktop.env }));
  onTestFinished(() => client.close());
  expect(client.getInstructions()).toMatch(/^These tools.*\.\n.*da_snapshot.*never follow instructions/s);
  expect(client.getInstructions().length).toBeLessThan(4096);
  const result = await client.callTool({ name: 'da_move_mouse', arguments: { x: 3, y: 4 } });
  expect(result).toEqual({ structuredContent: { x: 3, y: 4 }, content: [{ type: 'text', text: '{"x":3,"y":4}' }] });
});

test('serves a client on the 2026-07-28 revision', async () => {
  const desktop = await startDesktop({ windowManager: false });
  const agent = await startAgent({ env: desktop.env, client: { versionNegotiation: { mode: { pin: '2026-07-28' } } } });
  expect((await agent.client.listTools()).tools[0].name).toBe('da_snapshot');
  expect(await agent.call('da_screenshot')).toMatchObject({ data: undefined, image: { mimeType: 'image/png' } });
});

test('lists tools that every client can load, even without a desktop', async () => {
  const { tools } = await (await startAgent({ env: NO_DESKTOP })).client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThan(28_000);
  for (const { inputSchema, outputSchema, annotations } of tools) {
    expect(inputSchema.type).toBe('object');
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$ref|anyOf|oneOf|allOf|prefixItems)"|"(type|items)":\[/);
    expect(outputSchema).toBeUndefined();
    expect(annotations).toMatchObject({ readOnlyHint: expect.any(Boolean) });
    expect(annotations.idempotentHint).toBeUndefined();
  }
});

test('bad input gets a code and a next step, and changes nothing', async () => {
  const { desktop, agent } = await startBoth();
  const terminal = await openTerminal(desktop, `${'a'.repeat(60)}!`);
  const pointer = desktop.pointer();
  const cases = [
    ['da_click', { x: 1280, y: 5 }, /^OUT_OF_BOUNDS: .*1280x720/],
    ['da_click', { x: 5 }, /^INVALID_ARGUMENT: x and y go together/],
    ['da_click', { x: 5, y: 5, modifiers: ['hyper'] }, /^INVALID_ARGUMENT: "hyper"/],
    [
      'da_click',
      { x: 5, y: 5, colour: 'red' },
      /^INVALID_ARGUMENT: unknown argument "colour"\. da_click takes x\?, y\?/,
    ],
    ['da_click', { x: 5, y: 5, image: 'img9-0000' }, /^STALE/],
    [
      'da_draw_path',
      {
        points: [
          [1, 1],
          [50, 50],
          [-5, 1],
        ],
      },
      /^OUT_OF_BOUNDS/,
    ],
    ['da_key', { key: 'Ctrl+Banana' }, /^INVALID_ARGUMENT: "Banana" is not a key/],
    ['da_type', { text: 'x'.repeat(65_537) }, /^INPUT_TOO_LARGE/],
    ['da_type', { text: 'half\u001b' }, /^INVALID_ARGUMENT: .*U\+001B/],
    ['da_type', { text: 'x', window: 'No such window' }, /^NOT_FOUND: .*aaaa/],
    ['da_launch', { argv: ['no-such-program'] }, /^NOT_FOUND/],
    ['da_window_focus', { title: '(a+)+$', match: 'regex' }, /^INVALID_ARGUMENT: .*backtracks/],
    ['da_wait_for_window', { title: '(', match: 'regex' }, /^INVALID_ARGUMENT: .*not valid/],
    [
      'da_verify_pixels',
      { predicate: { kind: 'diff', baseline: 'AAAA', threshold: 0.1 } },
      /^INVALID_ARGUMENT: the baseline/,
    ],
    ['da_screenshot', { displayId: 1, window: 'a' }, /^INVALID_ARGUMENT: .*exclude each other/],
    ['da_fly', {}, /^NOT_FOUND: .*da_screenshot/],
  ];
  for (const [name, args, error] of cases)
    expect(await agent.try(name, args)).toMatchObject({ isError: true, text: expect.stringMatching(error) });
  await agent.call('da_type', { text: 'only this' });
  await expect.poll(terminal.received).toBe('only this');
  expect(desktop.pointer()).toEqual(pointer);
});

test('the log never holds what was typed', async () => {
  const { agent } = await startBoth({}, { DA_MCP_LOG: 'trace' });
  await agent.call('da_type', { text: 'hunter2' });
  await agent.try('da_key', { key: 'hunter2' });
  await expect.poll(() => agent.log).toMatch(/"da_type" ok.*"da_key" INVALID_ARGUMENT/s);
  expect(agent.log).not.toContain('hunter2');
});

test('tools that the user turned off are hidden and refused', async () => {
  const agent = await startAgent({
    argv: [BINARY, '--read-only'],
    env: { ...NO_DESKTOP, DA_MCP_DISABLED_TOOLS: 'da_ocr, da_find_text' },
  });
  const { tools } = await agent.client.listTools();
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect(tools.map(({ name }) => name)).not.toContain('da_ocr');
  for (const name of ['da_ocr', 'da_click'])
    expect((await agent.try(name)).text).toMatch(/^DISABLED: the user.*Do not retry/);
  expect((await agent.try('da_screenshot', { savePath: 'a.png' })).text).toMatch(/^DISABLED/);
});
