import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';
import { startControls } from '../desktops/controls.ts';
import { scratchFolder, startBoth } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';

const SECRET = 'Tr0ub4dor "&3" horse';

function traceIn(parent) {
  const folder = join(parent, ...readdirSync(parent));
  const [header, ...entries] = readFileSync(join(folder, 'trace.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { folder, header, entries };
}

test('a secret is typed, and shows in no result, log, trace or launched program', async () => {
  const traces = scratchFolder();
  const { agent, witness, outline } = await startControls({
    env: { DA_MCP_SECRET_BANK: SECRET, DA_MCP_TRACE: traces, DA_MCP_LOG: 'trace' },
  });
  const ref = refIn(outline, 'City');
  const said = [await agent.call('da_type', { secret: 'bank', ref, observe: 'changes' })];
  await expect.poll(() => witness.text()).toBe(SECRET);
  await agent.call('da_batch', {
    steps: ['Ctrl+A', 'Ctrl+C', 'Home'].map((key) => ({ tool: 'da_key', args: { key } })),
  });
  await expect.poll(async () => (await agent.call('da_clipboard')).data.text).toBe('[secret BANK]');
  for (const [tool, args] of [
    ['da_element', { action: 'read', ref }],
    ['da_snapshot', {}],
    ['da_ocr', {}],
    ['da_find_text', { text: `${SECRET} not there` }],
    ['da_launch', { argv: ['env'], timeoutMs: 20_000 }],
    [SECRET, {}],
  ])
    said.push(await agent.try(tool, args));
  expect(said[1].data.value).toBe('[secret BANK]');
  expect(said[5].data.output).toMatch(/^(?!.*SECRET).*DISPLAY=/s);
  expect((await agent.try('da_type', { secret: 'other' })).text).toMatch(/^NOT_FOUND: .*the secrets are: BANK/);
  await agent.stop();
  const { folder } = traceIn(traces);
  const written = ['trace.jsonl', 'timeline.html'].map((name) =>
    readFileSync(join(folder, name), 'utf8').replace(/base64,[^"]+/g, ''),
  );
  expect(JSON.stringify([said, agent.log, written])).not.toMatch(/ub4dor|horse/);
});

test('a trace holds each call for its owner alone, and its timeline opens in a browser', async () => {
  const parent = join(scratchFolder(), 'traces');
  const { agent } = await startBoth({}, { DA_MCP_TRACE: parent });
  const markup = '</pre><img src=x onerror="document.title=1"><script>document.title=1</script>';
  await agent.call('da_screenshot');
  await agent.call('da_batch', { steps: [{ tool: 'da_click', args: { x: 10, y: 20 } }] });
  await agent.try('da_key', { key: markup });
  await agent.stop();

  const { folder, header, entries } = traceIn(parent);
  expect(header).toMatchObject({ format: 'da-mcp-trace', version: 1 });
  expect(entries).toMatchObject([
    { number: 1, tool: 'da_screenshot', images: ['1-image-1.png'], result: expect.stringContaining('Capture') },
    { number: 3, tool: 'da_click', arguments: { x: 10, y: 20 }, result: { x: 10, y: 20 }, screen: '3-screen.jpeg' },
    { number: 2, tool: 'da_batch', durationMs: expect.any(Number) },
    { tool: 'da_key', error: { code: 'INVALID_ARGUMENT' } },
    { screen: '5-screen.jpeg' },
  ]);
  for (const path of [parent, folder, ...readdirSync(folder).map((name) => join(folder, name))])
    expect(statSync(path).mode & 0o077).toBe(0);

  const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 4000 } });
  const requests = [];
  page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  const address = pathToFileURL(join(folder, 'timeline.html')).href;
  await page.goto(address);
  await expect
    .poll(() => page.$$eval('img', (images) => images.map((image) => image.naturalWidth)))
    .toEqual([1280, 1280, 1280, 1280]);
  expect(await page.locator('article.failed pre').first().textContent()).toBe(JSON.stringify({ key: markup }));
  expect([await page.title(), requests]).toEqual(['da-mcp trace', [address]]);
});
