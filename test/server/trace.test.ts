import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { centerOf } from '../../src/base/geometry.ts';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';
import { startControls } from '../desktops/controls.ts';
import { locateColour, paint, scratchFolder, startBoth } from '../desktops/fixtures.ts';
import { refIn } from '../desktops/outline.ts';
import { until } from '../desktops/processes.ts';
import { command } from '../scripting/helpers.ts';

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

async function openTimeline(folder) {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 500 } });
  const requests = [];
  page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  await page.goto(pathToFileURL(join(folder, 'timeline.html')).href);
  return { page, requests };
}

test('a trace holds each call for its owner alone, and its timeline leads to the first error', async () => {
  const parent = join(scratchFolder(), 'traces');
  const { desktop, agent } = await startBoth({ windowManager: false }, { DA_MCP_TRACE: parent });
  const markup = '</pre><img src=x onerror="document.title=1"><script>document.title=1</script>';
  await agent.call('da_screenshot');
  await agent.call('da_batch', { steps: [{ tool: 'da_click', args: { x: 10, y: 20 } }] });
  await paint(desktop, '<rect x="600" y="300" width="80" height="40" fill="#00f"/>');
  for (let x = 0; x < 10; x++) await agent.call('da_move_mouse', { x, y: 0 });
  await paint(desktop, '<rect x="600" y="300" width="80" height="40" fill="#0f0"/>');
  const code = `await desktop.window('Nothing').isVisible(); await desktop.call('da_click', { x: 640, y: 320 });
    await desktop.window(${JSON.stringify(markup)}).waitFor({ timeoutMs: 10 });`;
  await agent.try('da_script', { code });
  await agent.stop();

  const { folder, header, entries } = traceIn(parent);
  expect(header).toMatchObject({ format: 'da-mcp-trace', version: 2 });
  expect(entries.slice(0, 3)).toMatchObject([
    { number: 1, tool: 'da_screenshot', images: ['1-image-1.png'], result: expect.stringContaining('Capture') },
    { number: 3, parent: 2, tool: 'da_click', arguments: { x: 10, y: 20 }, targets: [{ point: { x: 10, y: 20 } }] },
    { number: 2, tool: 'da_batch', durationMs: expect.any(Number) },
  ]);
  expect(entries.at(-1).screen).toMatchObject([{ width: 1280 }, { x: 600, y: 300, width: 80, height: 40 }]);
  expect(readdirSync(folder).filter((name) => name.startsWith('screen'))).toHaveLength(3);
  for (const path of [parent, folder, ...readdirSync(folder).map((name) => join(folder, name))])
    expect(statSync(path).mode & 0o077).toBe(0);

  const { page, requests } = await openTimeline(folder);
  expect(await page.locator('header').textContent()).toContain('Calls: 13, actions: 12, errors: 1');
  await page.getByText('Go to the first error').click();
  const failed = page.locator('details.failed details.failed');
  await expect.poll(async () => (await failed.boundingBox()).y).toBeLessThan(500);
  expect(await failed.locator('pre').first().textContent()).toContain(JSON.stringify(markup));
  // The browser decodes a picture's layers some time after it has scrolled to them.
  const drawn = (picture) =>
    until('the green box', async () => {
      const bytes = await picture.screenshot();
      return (await locateColour(bytes, [0, 255, 0])).box.width > 20 && bytes;
    });
  const after = await drawn(failed.getByRole('img', { name: 'The screen after the failure' }));
  expect((await locateColour(after, [0, 255, 0])).box.width).toBeGreaterThan(50);
  const closeUp = await drawn(page.locator('details.failed details > summary', { hasText: 'da_click' }).locator('svg'));
  const [target, mark] = await Promise.all(
    [
      [0, 255, 0],
      [255, 45, 149],
    ].map((colour) => locateColour(closeUp, colour)),
  );
  expect(Math.abs(centerOf(mark.box).x - centerOf(target.box).x)).toBeLessThan(2);
  expect([await page.title(), requests.length]).toEqual(['da-mcp trace', 1]);
});

test('a trace of version 1 opens', async () => {
  const folder = scratchFolder();
  cpSync(join(import.meta.dirname, 'trace-version-1'), folder, { recursive: true });
  expect((await command(['trace', folder], {})).stdout).toBe(`${join(folder, 'timeline.html')}\n`);
  const { page } = await openTimeline(folder);
  expect(await page.locator('#first-error .outcome').textContent()).toMatch(/^TIMEOUT.*"<Nothing>"/);
  expect(await page.locator('details').count()).toBe(5);
  expect(await page.$eval('img', (image) => image.src)).toMatch(/^data:image\/png/);
  expect(await page.getByRole('img', { name: 'The screen at the end' }).boundingBox()).toMatchObject({ height: 240 });
  expect((await command(['trace', folder, '--script'], {})).stderr).toMatch(/version 1/);
});
