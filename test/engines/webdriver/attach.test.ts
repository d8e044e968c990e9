// An app that is running already, and the rules that keep a driver safe to use.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY } from '../../desktops/client.ts';
import { scratchFolder, startAgent } from '../../desktops/fixtures.ts';
import { refIn } from '../../desktops/outline.ts';
import { firstLine, isRunning } from '../../desktops/processes.ts';
import { clicksOn, sharedBrowser } from '../page/app.ts';
import { freePort, request } from './drivers.ts';
import { FakeEmbeddedDriver } from './fake-embedded-driver.ts';

const openApp = sharedBrowser();

async function startApp() {
  const page = await openApp();
  const driver = await FakeEmbeddedDriver.start({ main: page });
  onTestFinished(() => driver.stop());
  return { page, driver, url: `http://127.0.0.1:${driver.port}` };
}

const startServer = (env = {}) => startAgent({ env: { HOME: scratchFolder(), DA_MCP_ENGINE: 'webdriver', ...env } });

async function attach(env = {}) {
  const [app, agent] = await Promise.all([startApp(), startServer(env)]);
  await agent.call('da_tauri_attach', { port: app.driver.port });
  return { ...app, agent, refusal: async (tool, args) => (await agent.try(tool, args)).text };
}

/** Holds back the replies to the requests that match, until the function that it returns is called. */
function holdReplies(driver, pattern) {
  const { promise, resolve } = Promise.withResolvers();
  driver.beforeReply = (command, body) => pattern.test(`${command} ${JSON.stringify(body)}`) && promise;
  return resolve;
}

test('only the webdriver engine lists the tools, and read-only mode only those that look', async () => {
  const listed = async (env) =>
    (await (await startServer(env)).client.listTools()).tools.flatMap(({ name }) => name.split('da_tauri_').slice(1));
  expect(await listed({ DA_MCP_ENGINE: 'system' })).toEqual([]);
  expect(await listed({})).toEqual(['launch', 'attach', 'status', 'close', 'click', 'type', 'read', 'wait']);
  expect(await listed({ DA_MCP_READ_ONLY: '1' })).toEqual(['status', 'read', 'wait']);
});

test('clicks, types, reads and waits by selector', async () => {
  const { agent, page } = await attach({ DA_MCP_SECRET_PIN: 'x9-secret' });
  expect((await agent.call('da_tauri_status')).data).toMatchObject({
    state: 'ready',
    origin: 'attached',
    title: 'Notes',
  });
  const saved = agent.call('da_tauri_wait', { selector: '#status', text: 'Saved 2' });
  await agent.call('da_tauri_click', { selector: '.row', index: 1 });
  await agent.call('da_tauri_click', { selector: '#save, #unseen' });
  await saved;
  expect(await clicksOn(page)).toEqual(['Second', 'save']);

  const hostile = "'); clicks.push(`$1`) //\\ \uE003\n</script>";
  await agent.call('da_tauri_type', { selector: '#body', text: hostile });
  await agent.call('da_tauri_type', { selector: '#rich', text: ' too' });
  await agent.call('da_tauri_type', { selector: '#pass', secret: 'PIN', clear: true });
  await agent.call('da_tauri_type', { selector: '#author', text: '', clear: true });
  expect(await page.evaluate('[body.value, rich.innerText, pass.value, author.value]')).toEqual([
    `Dear diary${hostile}`,
    'Confidential sketch too',
    'x9-secret',
    '',
  ]);

  const read = async (args) => (await agent.call('da_tauri_read', args)).data.matches;
  expect(await read({ selector: '#body' })).toMatchObject([{ value: `Dear diary${hostile}` }]);
  expect(await read({ selector: 'p#status', attribute: 'data-kind' })).toMatchObject([
    { text: 'Saved 2 times', attribute: 'plain' },
  ]);
  expect(JSON.stringify(await read({ selector: '#pass', attribute: 'VALUE' }))).not.toMatch(
    /opensesame|value|attribute/,
  );
  for (const [selector, state] of [
    ['#unseen', 'hidden'],
    ['#unseen', 'present'],
    ['#none', 'absent'],
  ])
    await agent.call('da_tauri_wait', { selector, state, timeoutMs: 0 });
});

test('does nothing to an element that is in doubt or out of reach', async () => {
  const { page, refusal } = await attach();
  expect(await refusal('da_tauri_click', { selector: '.row' })).toMatch(/^AMBIGUOUS.*0 <button> "First", 1 <button>/);
  expect(await refusal('da_tauri_click', { selector: '#none' })).toMatch(/^NOT_FOUND: nothing matches/);
  expect(await refusal('da_tauri_click', { selector: '#unseen' })).toMatch(/^NOT_FOUND.*hidden/);
  expect(await refusal('da_tauri_click', { selector: '#off' })).toMatch(/^DISABLED/);
  expect(await refusal('da_tauri_click', { selector: "a')[" })).toMatch(/^INVALID_ARGUMENT/);
  expect(await refusal('da_tauri_type', { selector: '#save', text: 'x' })).toMatch(/^INVALID_ARGUMENT/);
  expect(await refusal('da_tauri_type', { selector: '#body', text: '\0', clear: true })).toMatch(/^INVALID_ARGUMENT/);
  expect(await refusal('da_tauri_wait', { selector: '#unseen', timeoutMs: 0 })).toMatch(/^TIMEOUT.*1 match, and 0/);
  await page.evaluate('ask.showModal()');
  expect(await refusal('da_tauri_click', { selector: '#save' })).toMatch(/^NOT_FOUND.*covered by <dialog>/);
  expect(await refusal('da_tauri_type', { selector: '#body', text: 'x' })).toMatch(/^INVALID_ARGUMENT/);
  expect(await page.evaluate('[clicks, body.value]')).toEqual([[], 'Dear diary']);
});

test('a snapshot changes nothing and has no form value, while OCR and the pointer work', async () => {
  const { agent, page } = await attach();
  const before = await page.content();
  const { text } = await agent.call('da_snapshot');
  expect(text).not.toMatch(/Margaret|opensesame|Vermilion|Teal|\b37"|diary|Confidential|sketch/);
  for (const line of ['input "Author"', 'password "Passphrase"', 'select "Colour"', 'input "Body"', 'input "Draft"'])
    expect(text).toContain(line);
  expect(await page.content()).toBe(before);

  await agent.call('da_click', (await agent.call('da_find_text', { text: 'Holloway' })).data.center);
  await agent.call('da_type', { text: '!' });
  await agent.call('da_click', { ref: refIn(text, '"Shadowed"') });
  expect(await page.evaluate('[clicks, author.value]')).toEqual([['shadowed'], expect.stringContaining('!')]);
});

test('calls reach the driver one at a time', async () => {
  const { agent, driver } = await attach();
  await Promise.all([
    agent.call('da_screenshot'),
    agent.call('da_snapshot'),
    agent.call('da_tauri_click', { selector: '#save' }),
    agent.call('da_tauri_read', { selector: 'button' }),
    agent.call('da_tauri_status'),
  ]);
  expect(driver.mostAtOnce).toBe(1);
});

test('a click or a keystroke is not sent again after a time-out', async () => {
  const { agent, driver, page, refusal } = await attach({ DA_MCP_WEBDRIVER_SECONDS: '3' });
  await page.evaluate('keys = []; onkeydown = ({ key }) => keys.push(key)');
  const answer = holdReplies(driver, /\/click |keyDown/);
  expect(await refusal('da_tauri_click', { selector: '#save' })).toMatch(/^TIMEOUT.*not sent again/);
  expect(await refusal('da_key', { key: 'x' })).toMatch(/^TIMEOUT.*not sent again/);
  answer();
  await expect.poll(() => driver.count(/keyUp/)).toBe(1);
  expect((await agent.call('da_tauri_status')).data.state).toBe('ready');
  expect(await page.evaluate('[clicks, keys]')).toEqual([['save'], ['x']]);
});

test('a click that was cancelled while the driver was busy never happens', async () => {
  const { agent, driver, page } = await attach();
  const [answer, cancel] = [holdReplies(driver, /\/elements/), new AbortController()];
  const clicking = agent.call('da_tauri_click', { selector: '#save' }, cancel.signal);
  await expect.poll(() => driver.count(/\/elements/)).toBe(1);
  cancel.abort();
  await expect(clicking).rejects.toThrow();
  await agent.client.listTools();
  answer();
  await agent.call('da_tauri_click', { selector: '#deep' });
  expect(await clicksOn(page)).toEqual(['deep']);
});

test.for(['da_tauri_close', 'the end of input', 'SIGINT', 'SIGTERM', 'SIGHUP'])(
  'on %s, it deletes its own session and no other',
  async (ending) => {
    const { agent, driver, url } = await attach();
    const { sessionId } = await request('POST', `${url}/session`, { capabilities: {} });
    if (ending.startsWith('SIG')) process.kill(agent.pid, ending);
    else await (ending === 'da_tauri_close' ? agent.call(ending) : agent.stop());
    await expect.poll(() => [...driver.sessions.keys()]).toEqual([sessionId]);
  },
);

test.for([
  ['process.exit', 'process.exit()'],
  ['its last line', ''],
  ['a signal', 'process.kill(process.pid); setInterval(() => {}, 1000)'],
])('a script that ends by %s without closing the server leaves no session', async ([, ending]) => {
  const { driver } = await startApp();
  const script = `
    import { createServer } from 'da-mcp';
    const { data } = await createServer({ engine: 'webdriver' }).call('da_tauri_attach', { port: ${driver.port} });
    console.log(data.state);
    ${ending}`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', script]);
  onTestFinished(() => child.kill('SIGKILL'));
  const ended = once(child, 'exit');
  expect(await firstLine(child.stdout)).toBe('ready');
  await ended;
  expect(driver.sessions.size).toBe(0);
});

test('a session that arrives after its call was cancelled is deleted', async () => {
  const [{ driver }, agent] = await Promise.all([startApp(), startServer()]);
  const [answer, cancel] = [holdReplies(driver, /POST \/session/), new AbortController()];
  const attaching = agent.call('da_tauri_attach', { port: driver.port }, cancel.signal);
  await expect.poll(() => driver.sessions.size).toBe(1);
  cancel.abort();
  await expect(attaching).rejects.toThrow();
  await agent.client.listTools();
  answer();
  await expect.poll(() => driver.sessions.size).toBe(0);
});

test('a session that another made is used, and never deleted', async () => {
  const { driver, url } = await startApp();
  const { sessionId } = await request('POST', `${url}/session`, { capabilities: {} });
  const agent = await startServer({ DA_MCP_WEBDRIVER_URL: url, DA_MCP_WEBDRIVER_SESSION: sessionId });
  expect((await agent.call('da_window_list')).data.windows).toMatchObject([{ title: 'Notes' }]);
  expect((await agent.call('da_tauri_close')).data).toMatchObject({ origin: 'borrowed' });
  expect((await agent.call('da_tauri_status')).data).toEqual({ state: 'none' });
  await agent.call('da_tauri_attach', { port: driver.port, sessionId });
  await agent.stop();
  await expect.poll(() => isRunning(agent.pid)).toBe(false);
  expect([driver.count(/^DELETE/), driver.count(/^POST \/session/)]).toEqual([0, 1]);
});

test("follows the app's windows", async () => {
  const { agent, driver } = await attach();
  driver.windows.settings = await openApp();
  await driver.windows.settings.evaluate('document.title = "Preferences"');
  const { hwnd } = (await agent.call('da_window_list')).data.windows.find(({ title }) => title === 'settings');
  expect((await agent.call('da_window_focus', { hwnd })).data.title).toBe('Preferences');
  delete driver.windows.settings;
  expect((await agent.call('da_tauri_status')).data.title).toBe('Notes');
});

test('follows no redirect, and says when nothing listens', async () => {
  const [{ driver, url }, agent] = await Promise.all([startApp(), startServer()]);
  const other = createServer((_, response) => response.writeHead(307, { location: `${url}/session` }).end());
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => other.close());
  expect((await agent.try('da_tauri_attach', { port: other.address().port })).text).toMatch(
    /did not answer as a WebDriver/,
  );
  expect(driver.requests).toEqual([]);
  expect((await agent.try('da_tauri_attach', { port: await freePort() })).text).toMatch(/^NO_DISPLAY: no driver/);
  expect((await agent.try('da_tauri_attach', { port: driver.port, sessionId: '../x' })).text).toMatch(/^INVALID_ARG/);
});

test.for(['http://driver.invalid:1', 'http://127.0.0.1.invalid:1', 'http://localhost@driver.invalid:1', 'file:///x'])(
  'the address %s stops start-up',
  async (address) => {
    // Asking for the status makes no connection, even if the address were taken.
    const args = ['call', '--engine', 'webdriver', '--webdriver-url', address, 'da_tauri_status'];
    await expect(promisify(execFile)(BINARY, args)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('DA_MCP_WEBDRIVER_URL'),
    });
  },
);
