import { expect, test } from 'vitest';
import { pageWith } from '../../desktops/browsers.ts';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { PACKAGE_SERVER } from '../../desktops/package.ts';
import { playwrightEnv } from './browser.ts';

function agentOn(body) {
  const home = scratchFolder();
  const env = { ...playwrightEnv(home), DA_MCP_START_URL: pageWith({ home }, body), DA_MCP_HEADLESS: 'on' };
  return startAgent({ argv: PACKAGE_SERVER, env });
}

test('a long text arrives key by key, each released before the next', async () => {
  const agent = await agentOn(`<textarea aria-label="Notes"></textarea><input aria-label="Keys"><script>
    const keys = document.querySelector('input');
    onkeydown = ({ key, repeat }) => (keys.value += repeat || key.length > 1 ? '' : key);
    onkeyup = ({ key }) => (keys.value += key.length > 1 ? '' : key);</script>`);
  const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));
  const text = `${ascii} Bookkeeeeper größer 日本\n`.repeat(8);
  await agent.call('da_type', { name: 'Notes', text });
  const read = async (name) => (await agent.call('da_element', { action: 'read', name })).data.value;
  expect(await read('Notes')).toBe(text);
  expect(await read('Keys')).toBe(text.replace(/[^ -~]/g, '').replace(/./g, '$&$&'));
});

test('keeps to the tree among 5,000 links', async () => {
  const link = (_, at) => `<a href="#${at}" onclick="document.title = 'Opened ${at}.'">Report ${at}</a><br>`;
  const agent = await agentOn(Array.from({ length: 5000 }, link).join(''));
  expect(await agent.outlineWith('link "Report 3"')).not.toMatch(/ocr.*Report|OCR alone/);
  await agent.call('da_element', { action: 'press', name: 'Report 4321' });
  await agent.call('da_wait_for_window', { title: 'Opened 4321.' });
});
