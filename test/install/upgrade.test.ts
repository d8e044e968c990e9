import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { downloadText } from '../../src/install/download.ts';
import { Agent } from '../desktops/client.ts';
import { certificateFor, scratchFolder } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';
import { listen, releaseHandler, serveRelease } from './release-server.ts';
import { NEW, upgradeSuite } from './upgrade-suite.ts';

const run = (file, args, env) => runProgram([file, ...args], { PATH: process.env.PATH, HOME: scratchFolder(), ...env });
const { install, name, newer } = upgradeSuite({
  target: `${process.platform}-${process.arch}`,
  run,
  startAgent: (file) => Agent.start({ argv: [file, '--headless'], env: { HOME: scratchFolder() } }),
});

test('follows a link, keeps the mode, and shows a bar on a terminal', async () => {
  const [{ file, version }, link] = [install(), join(scratchFolder(), 'link')];
  symlinkSync(file, link);
  chmodSync(file, 0o750);
  const { output } = await run('script', ['-qec', 'stty cols 100; "$LINK" upgrade', '/dev/null'], {
    LINK: link,
    DA_MCP_UPDATE_URL: await serveRelease(name, newer),
  });
  expect(output).toContain('Downloaded');
  expect([await version(), lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([NEW, true, 0o750]);
});

test("goes through a proxy, and trusts the system's certificates and no others", async () => {
  const { cert, key } = certificateFor('releases.invalid');
  const port = await listen(
    createSecureServer({ cert: readFileSync(cert), key: readFileSync(key) }, releaseHandler(name, newer)),
  );
  const proxy = createServer().on('connect', (_, client) => {
    const server = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, server]) socket.on('error', () => undefined);
    client.pipe(server).pipe(client);
  });
  const [{ file, version }, env] = [
    install(),
    { DA_MCP_UPDATE_URL: 'https://releases.invalid/latest', HTTPS_PROXY: `http://127.0.0.1:${await listen(proxy)}` },
  ];
  expect(await run(file, ['upgrade'], env)).toEqual({ status: 1, output: expect.stringContaining('self-signed') });
  expect((await run(file, ['upgrade'], { ...env, SSL_CERT_FILE: cert })).status).toBe(0);
  expect(await version()).toBe(NEW);
  const asCurlTakesIt = { HTTPS_PROXY: '', ALL_PROXY: env.HTTPS_PROXY.replace('http://', ''), SSL_CERT_FILE: cert };
  expect((await run(file, ['upgrade', '--check'], { ...env, ...asCurlTakesIt })).status).toBe(0);
});

test.for([
  [{ 'retry-after': '120' }, '', 'rate limit is used up; try again in 2 min'],
  [{ 'x-ratelimit-remaining': '41' }, '{"message":"You have exceeded a secondary rate limit."}', 'again in 1 min'],
  [{}, 'No', '403 Forbidden.'],
])('tells a secondary rate limit from another 403 (%#)', async ([headers, body, words]) => {
  const port = await listen(createServer((_, response) => response.writeHead(403, headers).end(body)));
  await expect(downloadText(`http://127.0.0.1:${port}`, { stallMs: 20_000 })).rejects.toThrow(words);
});
