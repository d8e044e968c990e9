// The page script, through a Page that a program gives to the library.
import { createServer, playwrightEngine } from 'da-mcp';
import { expect, onTestFinished, test } from 'vitest';
import { refIn } from '../../desktops/outline.ts';
import { APP_URL, clicksOn, sharedBrowser } from './app.ts';

const openApp = sharedBrowser();

async function start(options = {}) {
  const page = await openApp(options);
  const server = createServer({ engine: playwrightEngine(page) });
  onTestFinished(() => server.close());
  return { page, server, outline: async () => (await server.call('da_snapshot')).text };
}

test('lists what shows, with values but no password, and clicks it on a dense screen', async () => {
  const { page, server, outline } = await start({ deviceScaleFactor: 2 });
  const text = await outline();
  expect(text).toMatch(/input "Author".*Margaret Holloway/);
  expect(text).toMatch(/button "Publish".*disabled/);
  expect(text).not.toMatch(/opensesame|Purge|Scrolled away|Confirm/);
  for (const name of ['Framed', 'Shadowed', 'Pinned']) await server.call('da_click', { ref: refIn(text, `"${name}"`) });
  expect(await page.evaluate('[clicks, styled.checked]')).toEqual([['framed', 'shadowed'], true]);
  await server.close();
  expect(page.isClosed()).toBe(false);
});

test('sets each kind of field, so that the page hears of it', async () => {
  const { page, server } = await start();
  await page.evaluate('heard = new Set(); oninput = ({ target }) => heard.add(target.id)');
  const values = { Author: 'Ann', Colour: 'teal', Size: '80', Body: 'a\n\tb', Draft: 'New' };
  for (const [name, value] of Object.entries(values)) await server.call('da_element', { action: 'set', name, value });
  expect(
    await page.evaluate('[author.value, colour.value, size.value, body.value, rich.innerText, heard.size]'),
  ).toEqual(['Ann', 'Teal', '80', 'a\n\tb', 'New', 5]);
  await expect(server.call('da_element', { action: 'set', name: 'Colour', value: 'Mauve' })).rejects.toThrow(
    /^NOT_FOUND.*"Vermilion", "Teal"/,
  );
});

test('a ref under a dialog, or from an earlier document, clicks nothing', async () => {
  const { page, server, outline } = await start();
  const ref = refIn(await outline(), '"Save note"');
  await page.evaluate('ask.showModal()');
  await expect(server.call('da_click', { ref })).rejects.toMatchObject({ code: 'STALE' });
  expect(await outline()).not.toContain('button "Save note"');
  await server.call('da_launch', { argv: [APP_URL] });
  await outline();
  await expect(server.call('da_click', { ref })).rejects.toMatchObject({ code: 'STALE' });
  expect(await clicksOn(page)).toEqual([]);
});

test('a popup is a window, and no address runs a script', async () => {
  const { page, server } = await start();
  await expect(server.call('da_launch', { argv: ['javascript:clicks.push(1)'] })).rejects.toThrow(/^UNSUPPORTED/);
  await page.evaluate('open().document.title = "Help"');
  await server.call('da_wait_for_window', { title: 'Help' });
  expect((await server.call('da_window_focus', { title: 'Help' })).data).toMatchObject({ isFocused: true });
  expect(await clicksOn(page)).toEqual([]);
});

test('the look at a huge page is bounded, and says so', async () => {
  const { page, outline } = await start();
  await page.setContent(`<button>Top</button>${'<i></i>'.repeat(60_000)}`);
  expect(await outline()).toMatch(/button "Top".*too many controls|too many controls.*button "Top"/s);
});
