import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { Agent, BINARY } from '../desktops/client.ts';
import { certificateFor, startDesktop } from '../desktops/fixtures.ts';
import { startHttpServer } from '../desktops/http-server.ts';
import { openTerminal } from '../desktops/terminal.ts';
import { runProgram } from '../desktops/windows.ts';

const MOVE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name: 'da_move_mouse', arguments: { x: 7, y: 9 } },
});
const MCP_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

async function send(url, headers = {}, body = MOVE, options = {}) {
  const request = (url.startsWith('https') ? https : http).request(url, {
    method: body ? 'POST' : 'GET',
    headers: { ...MCP_HEADERS, ...headers },
    ...options,
  });
  const [response] = await once(request.end(body), 'response');
  request.on('error', () => undefined);
  return { status: response.statusCode, body: await text(response) };
}

async function start(...flags) {
  const desktop = await startDesktop();
  return { desktop, ...(await startHttpServer(desktop, ...flags)) };
}

test('eight clients, old and current, type at once without losing or mixing anything', async () => {
  const { desktop, origin, token } = await start();
  const terminal = await openTerminal(desktop);
  const old = new Client({ name: 'old', version: '1' });
  await old.connect(new StreamableHTTPClientTransport(new URL(`${origin}/${token}`)));
  const modes = ['legacy', { pin: '2026-07-28' }];
  const agents = await Promise.all(
    [1, 2, 3, 4, 5, 6, 7].map((at) =>
      Agent.overHttp(
        `${origin}/mcp`,
        { authorization: `Bearer ${token}` },
        { versionNegotiation: { mode: modes[at % 2] } },
      ),
    ),
  );
  const clients = [old, ...agents.map(({ client }) => client)];
  onTestFinished(() => Promise.all(clients.map((client) => client.close())));
  const linesOf = (at) => [1, 2, 3, 4].map((round) => `${'abcdéжgh'[at].repeat(12)}${round}`);
  await Promise.all(
    clients.map(async (client, at) => {
      for (const line of linesOf(at))
        await client.callTool({ name: 'da_type', arguments: { text: `${line}\n`, perCharDelayMs: 1 } });
    }),
  );
  await expect.poll(() => terminal.received().length).toBe(8 * 4 * 14);
  for (const at of clients.keys())
    expect(
      terminal
        .received()
        .split('\n')
        .filter((line) => line[0] === linesOf(at)[0][0]),
    ).toEqual(linesOf(at));
});

test('without the token, or from a foreign page, no request reaches a tool', async () => {
  const { desktop, origin, token, tokenFile, log } = await start('--log', 'trace');
  const [before, wrong] = [desktop.pointer(), 'x'.repeat(43)];
  expect([token, statSync(tokenFile).mode & 0o777]).toEqual([expect.stringMatching(/^[\w-]{43}$/), 0o600]);
  for (const [path, headers, status] of [
    ['mcp', {}, 401],
    ['mcp', { authorization: `Bearer ${wrong}` }, 401],
    ['mcp', { authorization: 'Bearer é' }, 401],
    [wrong, {}, 401],
    ['', {}, 401],
    [token, { origin: 'http://evil.example' }, 403],
    [token, { origin: 'null' }, 403],
    [token, { host: 'evil.example' }, 403],
  ]) {
    expect([path, headers, (await send(`${origin}/${path}`, headers)).status]).toEqual([path, headers, status]);
  }
  expect(desktop.pointer()).toEqual(before);
  expect(JSON.parse((await send(`${origin}/health`, {}, '')).body)).toEqual({
    ok: true,
    name: 'da-mcp',
    version: manifest.version,
  });

  const agent = await Agent.overHttp(`${origin}/${token}`);
  expect((await agent.call('da_launch', { argv: ['env'], timeoutMs: 10_000 })).data.output).not.toContain(token);
  await send(`${origin}/${token}`, {}, '{broken');
  expect(log()).not.toContain(token);
  await agent.stop();
});

test('a new token takes effect at once, however its file is saved', async () => {
  const { desktop, origin, token, tokenFile } = await start();
  const run = (...args) => desktop.run(BINARY, 'token', ...args, '--port', new URL(origin).port).trim();
  expect(run()).toBe(`${origin}/${token}`);
  const address = run('regenerate');
  expect([(await send(`${origin}/${token}`)).status, (await send(address)).status, desktop.pointer()]).toEqual([
    401,
    200,
    [7, 9],
  ]);
  writeFileSync(tokenFile, `\ufeff${token}\r\n`);
  expect((await send(`${origin}/${token}`)).status).toBe(200);
  writeFileSync(tokenFile, '');
  expect([(await send(`${origin}/`)).status, (await send(`${origin}/mcp`)).status]).toEqual([401, 401]);
  expect(await runProgram([BINARY, 'token'], desktop.env)).toEqual({
    status: 1,
    output: expect.stringContaining('token regenerate'),
  });
});

test('refuses a huge body, a slow request and a taken port', async () => {
  const { desktop, origin, token } = await start();
  const { port } = new URL(origin);
  const slow = connect(Number(port), '127.0.0.1');
  slow.write('POST /mcp HTTP/1.1\r\n');
  expect((await send(`${origin}/${token}`, { 'content-length': 11 * 2 ** 20 })).status).toBe(413);
  expect(await runProgram([BINARY, '--http', '--port', port], desktop.env)).toEqual({
    status: 1,
    output: expect.stringMatching(/is taken.*--port/),
  });
  expect(await text(slow)).toMatch(/^HTTP\/1.1 408/);
});

test('serves TLS under an allowed name', async () => {
  const { cert, key } = certificateFor('desk.example');
  const { origin, token } = await start('--tls-cert', cert, '--tls-key', key, '--allowed-hosts', 'desk.example');
  expect((await send(`${origin}/${token}`, { host: 'desk.example' }, MOVE, { ca: readFileSync(cert) })).status).toBe(
    200,
  );
});

test('passes the MCP conformance scenarios that apply to any server', async () => {
  const { desktop, origin, token } = await start();
  for (const scenario of [
    'server-initialize',
    'ping',
    'tools-list',
    'dns-rebinding-protection',
    'http-header-validation',
  ]) {
    const argv = [
      process.execPath,
      `${process.cwd()}/node_modules/.bin/conformance`,
      'server',
      '--url',
      `${origin}/${token}`,
      '--scenario',
      scenario,
    ];
    expect(await runProgram(argv, desktop.env, desktop.home)).toEqual({
      status: 0,
      output: expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed/),
    });
  }
});
