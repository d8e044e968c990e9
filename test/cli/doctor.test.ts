import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, startDesktop } from '../desktops/fixtures.ts';
import { openTerminal } from '../desktops/terminal.ts';
import { runProgram } from '../desktops/windows.ts';

test('doctor tries everything without disturbing anything, and lists the clients', async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const [terminal, pointer] = [await openTerminal(desktop), desktop.pointer()];
  desktop.run(BINARY, 'install', 'cursor');
  const { ok, checks, clients } = JSON.parse(desktop.run(BINARY, 'doctor', '--json'));
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    ...['display', 'permissions', 'capture', 'input', 'windows', 'accessibility', 'ocr'].map((name) => `${name} ok`),
    expect.stringMatching(/^stop hotkey/),
    'own-window guard warning',
  ]);
  expect([ok, clients, terminal.received(), desktop.pointer()]).toMatchObject([
    true,
    [{ id: 'cursor', isSetUp: true }],
    '',
    pointer,
  ]);
});

test('doctor gives the fix for each failure', async () => {
  const env = {
    HOME: scratchFolder(),
    DISPLAY: ':999',
    DA_MCP_OCR_BACKEND: 'cli',
    DA_MCP_TESSERACT_BIN: '/no/tesseract',
  };
  expect(await runProgram([BINARY, 'doctor'], env)).toEqual({
    status: 1,
    output: expect.stringMatching(
      /failed +display.*Fix: Set DISPLAY.*failed +ocr.*Fix: Run `da-mcp install-tesseract`/s,
    ),
  });
});

test('started at a terminal with no client, it says what it is and how to connect it', async () => {
  const outcome = await runProgram(['script', '-qec', '"$SELF"', '/dev/null'], {
    SELF: BINARY,
    PATH: process.env.PATH,
  });
  expect(outcome).toEqual({
    status: 0,
    output: expect.stringMatching(/started by an MCP client.* install.*mcpServers/s),
  });
});
