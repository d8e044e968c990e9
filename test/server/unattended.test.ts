import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, standIns } from '../desktops/fixtures.ts';
import { startHttpServer } from '../desktops/http-server.ts';
import { isRunning } from '../desktops/processes.ts';
import { connectTo, newUser, startUnattended, xvfbOf } from '../desktops/watched.ts';
import { runProgram } from '../desktops/windows.ts';

/** Unlike `fetch`, it sends any Host and leaves the path as it is. */
async function request(origin, path, options = {}, body = undefined) {
  const sent = http.request(origin, { path, agent: false, ...options }).on('error', () => undefined);
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, body: await text(response) };
}

test('is ready only while its desktop answers, under any name, and counts what happens', async () => {
  const { origin, pid, agent, log } = await startUnattended(['--metrics', '--log-format', 'json']);
  const health = () => request(origin, '/health', { headers: { host: 'desk.agents.svc' } });
  await expect.poll(health).toEqual({ status: 200, body: '{"ok":true}' });
  process.kill(xvfbOf(pid), 'SIGSTOP');
  const whileHung = await health();
  process.kill(xvfbOf(pid), 'SIGKILL');
  expect(whileHung.status).toBe(503);
  await expect.poll(async () => (await health()).status).toBe(200);

  await agent.call('da_move_mouse', { x: 1, y: 1 });
  await agent.try('made-up');
  const { body } = await request(origin, '/metrics');
  for (const line of [
    'da_mcp_calls_total{tool="da_move_mouse",outcome="ok"} 1',
    'da_mcp_calls_total{tool="unchecked",outcome="NOT_FOUND"} 1',
    'da_mcp_call_duration_seconds_count{tool="da_move_mouse"} 1',
    'da_mcp_calls_running 0',
    'da_mcp_desktop_starts_total 2',
    'da_mcp_desktop_up 1',
  ])
    expect(body.split('\n')).toContain(line);
  for (const line of log().trim().split('\n'))
    expect(Object.keys(JSON.parse(line))).toEqual(['time', 'level', 'message']);
});

test('on SIGTERM it finishes the call under way, and takes no new one', async () => {
  const { origin, token, pid, agent, user } = await startUnattended();
  const script = 'touch "$0/began"; until [ -e "$0/go" ]; do sleep 0.02; done; echo done';
  const call = agent.call('da_launch', { argv: ['sh', '-c', script, user.home], timeoutMs: 20_000 });
  await expect.poll(() => existsSync(join(user.home, 'began'))).toBe(true);
  process.kill(pid, 'SIGTERM');
  await expect.poll(async () => (await request(origin, '/health')).status).toBe(503);
  expect((await request(origin, `/${token}`, { method: 'POST' }, '{}')).status).toBe(503);
  writeFileSync(join(user.home, 'go'), '');
  expect((await call).data).toMatchObject({ exitCode: 0, output: expect.stringContaining('done') });
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('servers that run at once have a token each, which `token` prints', async () => {
  const user = newUser();
  const [first, second] = [await startHttpServer(user), await startHttpServer(user)];
  for (const { origin, token } of [first, second])
    expect(user.run(BINARY, 'token', '--port', new URL(origin).port).trim()).toBe(`${origin}/${token}`);
  expect(first.tokenFile).toBe(join(user.home, '.config/da-mcp/token'));
  expect((await request(second.origin, `/${first.token}`, { method: 'POST' }, '{}')).status).toBe(401);
});

test.for(['--http-host', '--watch-host'])('%s beyond loopback needs TLS or consent', async (flag) => {
  // The address is reserved for documentation, so nothing could listen on it.
  expect(await runProgram([BINARY, '--http', '--headless', '--port', '0', flag, '192.0.2.1'], newUser().env)).toEqual({
    status: 2,
    output: expect.stringContaining('--allow-plain-http'),
  });
});

test('a stored service definition without that consent is still served', async () => {
  const { folder } = standIns({ systemctl: '' });
  const run = (...args) => runProgram([BINARY, ...args], { HOME: folder, PATH: folder });
  await run('install-service', '--http-host', '192.0.2.1', '--allow-plain-http');
  const unit = join(folder, '.config/systemd/user/da-mcp.service');
  writeFileSync(unit, readFileSync(unit, 'utf8').replace(' "--allow-plain-http"', ''));
  expect((await run('serve', '--http-host=192.0.2.1', '--http')).output).toMatch(/Without TLS.*Cannot listen/s);
  expect((await run('serve', '--http-host=192.0.2.2', '--http')).status).toBe(2);
});

test('each client has its own state, by session or by label', async () => {
  const server = await startUnattended();
  const [legacy, current] = ['legacy', { pin: '2026-07-28' }].map((mode) => ({ versionNegotiation: { mode } }));
  const clients = [
    await connectTo(server, legacy),
    await connectTo(server, legacy),
    await connectTo(server, current),
    await connectTo(server, current, '?client=second'),
  ];
  // Each client is told once where the home is.
  const isTold = async (agent) => (await agent.call('da_launch', { argv: ['true'] })).text.includes('home');
  const told = [];
  for (const agent of [...clients, ...clients]) told.push(await isTold(agent));
  expect(told).toEqual([true, true, true, true, false, false, false, false]);
});

async function startWithFiles(flags = [], env = {}) {
  const root = scratchFolder();
  const server = await startHttpServer(newUser(env), '--file-roots', root, ...flags);
  const headers = { authorization: `Bearer ${server.token}` };
  const get = (path) => request(server.origin, `/files/${path}`, { headers });
  const put = (path, body) => request(server.origin, `/files/${path}`, { method: 'PUT', headers }, body);
  return { ...server, root, headers, get, put };
}

test('files go in and out of the roots only, with the token only, and replace nothing unasked', async () => {
  const { origin, token, root, get, put } = await startWithFiles([], { DA_MCP_SECRET_PW: 'correct-horse' });
  const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, at) => at % 256));
  const name = encodeURI('in box/é 100%.bin');
  expect(JSON.parse((await put(name, bytes)).body)).toEqual({ path: join(root, 'in box/é 100%.bin'), size: 70_000 });
  expect((await put(name, 'other')).status).toBe(409);
  expect(Buffer.from(await (await fetch(`${origin}/${token}/files/${name}`)).arrayBuffer()).equals(bytes)).toBe(true);
  await put(`${name}?overwrite=true`, '');
  expect(await get(`${root}/${name}`)).toEqual({ status: 200, body: '' });

  const outside = scratchFolder();
  writeFileSync(join(outside, 'private'), 'private');
  symlinkSync(outside, join(root, 'link'));
  writeFileSync(join(root, 'login.txt'), 'password=correct-horse');
  const paths = {
    'link/private': 403,
    [`${outside}/private`]: 403,
    '..%2Fx': 403,
    'login.txt': 403,
    none: 404,
    '': 400,
    '%zz': 400,
  };
  for (const [path, status] of Object.entries(paths)) expect([path, (await get(path)).status]).toEqual([path, status]);
  expect([(await put('link/new', 'x')).status, readdirSync(outside)]).toEqual([403, ['private']]);
  expect((await request(origin, `/files/${name}`)).status).toBe(401);
});

test('an upload that breaks off or is too large leaves nothing behind', async () => {
  const { origin, root, headers } = await startWithFiles(['--max-upload-mb', '1']);
  writeFileSync(join(root, 'a'), 'old');
  const start = (more) =>
    http
      .request(`${origin}/files/a?overwrite=true`, { method: 'PUT', agent: false, headers: { ...headers, ...more } })
      .on('error', () => undefined);
  const broken = start({ 'content-length': 1000 });
  broken.write('new');
  await expect.poll(() => readdirSync(root)).toHaveLength(2);
  broken.destroy();
  await expect.poll(() => readdirSync(root)).toEqual(['a']);

  const announced = start({ 'content-length': 2 ** 20 + 1, expect: '100-continue' });
  const chunked = start({});
  const refusals = [announced, chunked].map(async (sent) => (await once(sent, 'response'))[0].statusCode);
  chunked.write(Buffer.alloc(2 ** 20 + 1));
  expect(await Promise.all(refusals)).toEqual([413, 413]);
  expect([readdirSync(root), readFileSync(join(root, 'a'), 'utf8')]).toEqual([['a'], 'old']);
});

test('a read-only server takes no file', async () => {
  const { root, put } = await startWithFiles(['--read-only']);
  expect([(await put('a', 'x')).status, readdirSync(root)]).toEqual([403, []]);
});
