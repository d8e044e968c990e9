import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { paint, scratchFolder, startAgent, startBoth, startDesktop, textAt } from '../desktops/fixtures.ts';
import { PACKAGE_SERVER } from '../desktops/package.ts';

async function start(env) {
  const { desktop, agent } = await startBoth({ windowManager: false }, env);
  await paint(desktop, textAt(30, 50, 'Salt &amp; pepper') + textAt(30, 150, 'Order 4271'));
  return { desktop, agent, read: async () => (await agent.call('da_ocr')).data.elements.map(({ text }) => text) };
}

/** The real program, behind a script that notes each run. */
function notingTesseract() {
  const program = join(scratchFolder(), 'tesseract');
  writeFileSync(program, '#!/bin/sh\necho run >> "$0.runs"; exec tesseract "$@"', { mode: 0o755 });
  writeFileSync(`${program}.runs`, '');
  return { program, runs: () => readFileSync(`${program}.runs`, 'utf8').length / 4 };
}

test('the cli backend runs the tesseract program', async () => {
  const { program, runs } = notingTesseract();
  const { agent, read } = await start({ DA_MCP_OCR_BACKEND: 'cli', DA_MCP_TESSERACT_BIN: program });
  expect(await read()).toEqual(['Salt & pepper', 'Order 4271']);
  expect([runs(), agent.log]).toEqual([1, '']);
});

test('once text has been asked for, an action is followed by a read that the next look reuses', async () => {
  const { program, runs } = notingTesseract();
  const { desktop, agent, read } = await start({ DA_MCP_OCR_BACKEND: 'cli', DA_MCP_TESSERACT_BIN: program });
  await agent.call('da_click', { x: 1, y: 1 });
  await read();
  await paint(desktop, textAt(30, 50, 'The next page'));
  expect(runs()).toBe(1);
  await agent.call('da_click', { x: 1, y: 1 });
  await expect.poll(runs).toBe(2);
  expect([await read(), runs()]).toEqual([['The next page'], 2]);
});

test.for(['/no/such/tesseract', 'false', 'true'])(
  'falls back from %s to the built-in engine, and says so once',
  async (program) => {
    const { desktop, agent, read } = await start({ DA_MCP_OCR_BACKEND: 'cli', DA_MCP_TESSERACT_BIN: program });
    expect(await read()).toEqual(['Salt & pepper', 'Order 4271']);
    await paint(desktop, textAt(30, 50, 'Something else'));
    expect(await read()).toEqual(['Something else']);
    expect(agent.log.match(/built-in engine/g)).toHaveLength(1);
  },
);

test('under a limit on address space the binary reads and runs scripts, and the package names the remedy', async () => {
  const desktop = await startDesktop({ windowManager: false });
  await paint(desktop, textAt(30, 50, 'Order 4271'));
  const answersOf = async (...argv) => {
    const agent = await startAgent({
      argv: ['sh', '-c', 'ulimit -v 8000000; exec "$@"', 'sh', ...argv],
      env: desktop.env,
    });
    return [(await agent.try('da_ocr')).text, (await agent.try('da_script', { code: 'return 6 * 7' })).text];
  };
  const working = [expect.stringContaining('Order 4271'), expect.stringContaining('Returned: 42')];
  expect(await answersOf(BINARY)).toEqual(working);
  const [node, program] = PACKAGE_SERVER;
  expect(await answersOf(node, program)).toEqual(
    Array(2).fill(expect.stringMatching(/_FAILED.*ulimit -v.*--disable-wasm-trap-handler/)),
  );
  expect(await answersOf(node, '--disable-wasm-trap-handler', program)).toEqual(working);
});

test('a missing or broken pack is an error with the remedy, and English goes on working', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'fra.traineddata'), 'not a pack');
  const { agent, read } = await start({ DA_MCP_TESSDATA_DIR: folder, DA_MCP_OCR_BACKEND: 'cli' });
  expect((await agent.try('da_ocr', { lang: 'eng+yid' })).text).toMatch(
    /^OCR_FAILED.*da-mcp install-tesseract --lang yid/,
  );
  expect((await agent.try('da_ocr', { lang: '../eng' })).text).toMatch(/^INVALID_ARGUMENT/);
  expect((await agent.try('da_ocr', { lang: 'fra' })).text).toMatch(
    /^OCR_FAILED.*and so did.*tesseract.*Replace .*fra\.traineddata/,
  );
  expect(await read()).toHaveLength(2);
});
