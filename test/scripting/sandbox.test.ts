import { afterAll, beforeAll, expect, test } from 'vitest';
import { Agent } from '../desktops/client.ts';
import { X11Desktop } from '../desktops/x11.ts';

let desktop: X11Desktop;
let agent: Agent;

beforeAll(async () => {
  desktop = await X11Desktop.start({ width: 400, height: 300, windowManager: false });
  const settings = { DA_MCP_DISABLED_TOOLS: 'da_launch', DA_MCP_SECRET_PIN: 'Tr0ub4dor&3' };
  agent = await Agent.start({ env: { ...desktop.env, ...settings } });
});
afterAll(async () => {
  await agent.stop();
  await desktop.stop();
});

const script = async (code, more = {}, signal = undefined) =>
  (await agent.try('da_script', { code, ...more }, signal)).text;

test('a script has the tools and nothing else, and leaves nothing to the next', async () => {
  const code = `globalThis.left = 1;
    for (const x of [10, 20]) console.log(await desktop.call('da_move_mouse', { x, y: 5 }));
    return [typeof process, typeof require, typeof fetch, typeof desktop.key.constructor('return this')().process];`;
  expect(await script(code)).toBe(
    '{"x":10,"y":5}\n{"x":20,"y":5}\nReturned: ["undefined","undefined","undefined","undefined"]',
  );
  expect(desktop.pointer()).toEqual([20, 5]);
  expect(await script('return typeof left')).toBe('Returned: undefined');
  expect(await script("await import('node:fs')")).toMatch(/^SCRIPT_FAILED.*could not load module/);
  expect(await script("await desktop.launch(['true'])")).toMatch(/^DISABLED/);
  expect(await script("await desktop.call('da_script', { code: '' })")).toMatch(/a script cannot run a script/);
  expect(await script("return 'Tr0ub4' + 'dor&3'")).toBe('Returned: [secret PIN]');
});

test('a failure gives its line, what was done and the screen, and releases the button', async () => {
  const code = `await desktop.call('da_mouse_button', { action: 'press', x: 5, y: 6 });
    console.log('pressed');
    await desktop.window('Nowhere').get('Save').waitFor({ timeoutMs: 20 });`;
  expect(await script(code)).toMatch(
    /^TIMEOUT: the script stopped at line 3: .*"Save" in "Nowhere".*\nLine 3: await .*\nDone before that:\nline 1: da_mouse_button press x=5 y=6\nLogged:\npressed\nOn screen:\nThe screen/,
  );
  expect(desktop.heldInput()).toEqual([]);
  expect(await script("try { await desktop.key('Bogus') } catch ({ code }) { return code }")).toBe(
    'Returned: INVALID_ARGUMENT',
  );
});

test.for([
  ['\nconst x = (;', /^INVALID_ARGUMENT: the script stopped at line 2: SyntaxError/],
  ['\n\nthrow new Error("mine")', /^SCRIPT_FAILED: the script stopped at line 3: mine/],
  ['desktop.key("Bogus"); return "fine"', /^INVALID_ARGUMENT.*not a key/],
  ['[1].forEach(async () => { await desktop.call("da_list_displays"); await desktop.key("Bogus") })', /not a key/],
  ['await desktop.window(undefined).key("a")', /undefined is not a name/],
  ['const all = []; for (;;) all.push("x".repeat(1e6) + all.length)', /out of memory/],
  ['(function again() { again() })()', /stack overflow/],
  ['for (;;) console.log("x".repeat(1e5))', /logged over/],
  ['for (;;) setTimeout(() => 1, 1e6)', /started at once/],
])('%j fails, and the next script runs', async ([code, failure]) => {
  expect(await script(code)).toMatch(failure);
  expect(await script('return 1')).toBe('Returned: 1');
});

test('an endless loop ends at its time limit, and when it is cancelled', async () => {
  expect(await script('for (;;) try { for (;;); } catch {}', { timeoutMs: 200 })).toMatch(/^TIMEOUT/);
  const cancel = new AbortController();
  const endless = script("await desktop.call('da_mouse_button', { action: 'press' }); for (;;);", {}, cancel.signal);
  await expect.poll(() => desktop.heldInput()).toHaveLength(1);
  await agent.call('da_list_displays');
  cancel.abort();
  await expect(endless).rejects.toThrow();
  await expect.poll(() => desktop.heldInput()).toEqual([]);
});

test('a result stays small, and keeps the end of the log', async () => {
  const text = await script("for (let line = 0; line < 5000; line++) console.log('語', line); return '語'.repeat(1e5)");
  expect(Buffer.byteLength(text)).toBeLessThan(30_000);
  expect(text).toMatch(/^\(\d+ earlier lines are cut\).*語 4999\nReturned: 語+… \(94000 more/s);
});

test('the two tools take little of the tool list', async () => {
  const { tools } = await agent.client.listTools();
  const own = tools.filter(({ name }) => name === 'da_script' || name === 'da_recording');
  expect(Buffer.byteLength(JSON.stringify(own))).toBeLessThanOrEqual(1900);
});
