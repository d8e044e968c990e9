// What real clients show their model. DA_MCP_COMPARE names another binary, whose costs are then printed too.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { paint, scratchFolder, startDesktop, textAt } from '../desktops/fixtures.ts';
import { CLIENTS, converse, textIn } from './real-clients.ts';

const WORDS = ['Invoice', 'Customer', 'Amount', 'Delivery', 'Payment', 'Archive', 'Settings', 'Reports'];
const LINES = Array.from({ length: 6000 }, (_, index) => `line ${index} "漢字"`);

/** A screen with 80 labels. */
async function display() {
  const desktop = await startDesktop({ windowManager: false });
  const label = (_, at) => textAt(30 + (at % 5) * 250, 40 + Math.floor(at / 5) * 42, `${WORDS[at % 8]} ${100 + at}`);
  await paint(desktop, Array.from({ length: 80 }, label).join(''));
  return desktop.env.DISPLAY;
}

const call = (name, args = {}) => ({ name, args });

describe.for(Object.keys(CLIENTS))('%s', { timeout: 300_000 }, (id) => {
  test('shows the instructions, the skill, compact results, images, and all of each result', async () => {
    const root = scratchFolder();
    const path = join(root, 'long.txt');
    writeFileSync(path, LINES.join('\n'));
    const steps = [
      call('da_ocr'),
      call('da_screenshot'),
      call('da_read_file', { path }),
      call('da_read_file', { path, length: 100_000 }),
      call('da_batch', { steps: [{ tool: 'mcp__da-mcp__da_move_mouse', args: { x: 5, y: 6 } }] }),
    ];
    const { request, outputs } = await converse(id, { display: await display(), steps, flags: ['--file-roots', root] });
    const [ocr, , page, tooLong, batch] = outputs.map((output) => textIn(output));
    expect(textIn(request)).toContain('These tools see and operate a real desktop');
    expect(textIn(request)).toContain('da-ui-orchestrator');
    expect(ocr).toMatch(/Invoice 100\W.*\d+,\d+/);
    expect(ocr).not.toContain('bbox');
    expect(JSON.stringify(outputs[1])).toMatch(/image\/png.*iVBOR/);

    const numbers = Array.from(page.matchAll(/line (\d+) /g), ([, number]) => Number(number));
    expect(numbers.length).toBeGreaterThan(500);
    expect(numbers).toEqual([...numbers.keys()]);
    expect(page).toContain('nextOffset');
    expect(tooLong).toMatch(/line 0 .*nextOffset/s);
    expect(page + tooLong).not.toMatch(/truncated|persisted-output/i);
    expect(batch).not.toContain('NOT_FOUND');
  });

  test('waits for a call that takes 75 s, and is told of no tool that is not offered', async () => {
    const steps = [call('da_wait_for_text', { text: 'Nowhere', timeoutMs: 75_000 })];
    const { request, tools, outputs } = await converse(id, { display: await display(), steps, flags: ['--read-only'] });
    expect(textIn(outputs[0])).toMatch(/TIMEOUT.*Nowhere/s);
    const isOffered = (name) => name.startsWith('da_mcp') || tools.names.some((full) => full.endsWith(name));
    const lines = `${textIn(request)}\n${tools.words}`.split('\n');
    expect(lines.filter((line) => !(line.match(/\bda_[a-z_]+/g) ?? []).every(isOffered))).toEqual([]);
  });

  test.for([BINARY, process.env.DA_MCP_COMPARE ?? []].flat())('measures the costs of %s', async (binary) => {
    const { tools, outputs } = await converse(id, { display: await display(), steps: [call('da_ocr')], binary });
    const costs = { toolList: tools.length, ocr: textIn(outputs[0]).length };
    console.log(`${id}, ${binary}: ${JSON.stringify(costs)} characters`);
    if (binary === BINARY) expect([costs.toolList < 40_000, costs.ocr < 5000]).toEqual([true, true]);
  });
});
