import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { scratchFolder, startAgent } from '../desktops/fixtures.ts';

async function start(env) {
  const outside = scratchFolder();
  const root = join(outside, 'root');
  mkdirSync(root);
  return { outside, root, agent: await startAgent({ env: { DISPLAY: ':999', DA_MCP_FILE_ROOTS: root, ...env } }) };
}

const fileToolsOf = async ({ agent }) =>
  (await agent.client.listTools()).tools.map(({ name }) => name).filter((name) => /file|directory/.test(name));

test('the file tools exist only with roots, and read-only leaves those that look', async () => {
  const without = await start({ DA_MCP_FILE_ROOTS: '' });
  expect([await fileToolsOf(without), (await without.agent.try('da_read_file', { path: '/etc/passwd' })).text]).toEqual(
    [[], expect.stringMatching(/^DISABLED/)],
  );
  expect(await fileToolsOf(await start({ DA_MCP_READ_ONLY: 'true' }))).toEqual(['da_read_file', 'da_list_directory']);
});

test('writes, replaces only when asked, and reads back in pages that split no character', async () => {
  const { root, agent } = await start();
  const content = 'é東😀\r\n'.repeat(50);
  await agent.call('da_write_file', { path: 'a/b.txt', content: 'first' });
  expect((await agent.try('da_write_file', { path: 'a/b.txt', content })).text).toMatch(/^INVALID_ARGUMENT.*overwrite/);
  expect(readFileSync(join(root, 'a/b.txt'), 'utf8')).toBe('first');
  await agent.call('da_write_file', { path: 'a/b.txt', content: `\ufeff${content}`, overwrite: true });
  let [read, offset] = ['', 0];
  while (offset !== undefined) {
    const { text, nextOffset } = (await agent.call('da_read_file', { path: 'a/b.txt', offset, length: 37 })).data;
    [read, offset] = [read + text, nextOffset];
  }
  expect([read, readdirSync(join(root, 'a'))]).toEqual([content, ['b.txt']]);
});

test('nothing outside the roots can be reached', async () => {
  const { outside, root, agent } = await start();
  writeFileSync(join(outside, 'secret'), 'secret');
  mkdirSync(`${root}-twin`);
  for (const [name, target] of Object.entries({
    up: outside,
    file: join(outside, 'secret'),
    dangling: join(outside, 'new'),
  }))
    symlinkSync(target, join(root, name));
  for (const path of [
    '../secret',
    'up/secret',
    'file',
    'up/new/deeper',
    `${root}-twin/new`,
    'dangling',
    join(outside, 'secret'),
    '..',
  ]) {
    for (const [name, more] of [
      ['da_read_file'],
      ['da_list_directory'],
      ['da_write_file', { content: 'x', overwrite: true }],
    ]) {
      expect((await agent.try(name, { path, ...more })).text).toMatch(
        path === 'dangling' ? /^NOT_FOUND/ : /^PERMISSION_DENIED/,
      );
    }
  }
  expect([readdirSync(outside).sort(), readFileSync(join(outside, 'secret'), 'utf8')]).toEqual([
    ['root', 'root-twin', 'secret'],
    'secret',
  ]);
});

test('an image comes as an image, and what is not text is refused', async () => {
  const { root, agent } = await start();
  await sharp({ create: { width: 3000, height: 1500, channels: 4, background: 'red' } }).toFile(join(root, 'big.PNG'));
  expect(await sharp((await agent.call('da_read_file', { path: 'big.PNG' })).image.bytes).metadata()).toMatchObject({
    width: 1517,
  });
  writeFileSync(join(root, 'wide.txt'), '\ufeffhi', 'utf16le');
  expect((await agent.try('da_read_file', { path: 'wide.txt' })).text).toMatch(/^UNSUPPORTED.*not UTF-8/);
  execFileSync('mkfifo', [join(root, 'pipe')]);
  expect((await agent.try('da_read_file', { path: 'pipe' })).text).toMatch(/^INVALID_ARGUMENT/);
});

test('lists a folder in pages', async () => {
  const { root, agent } = await start();
  for (let at = 100; at < 301; at++) writeFileSync(join(root, String(at)), 'abc');
  expect((await agent.call('da_list_directory')).data.entries).toEqual([{ name: root, type: 'directory' }]);
  const { nextOffset } = (await agent.call('da_list_directory', { path: '.' })).data;
  expect((await agent.call('da_list_directory', { path: root, offset: nextOffset })).data).toEqual({
    path: root,
    entries: [{ name: '300', type: 'file', size: 3 }],
  });
});

test('a file that is read in short pages and written back keeps its secret, which cannot be moved', async () => {
  const { root, agent } = await start({ DA_MCP_SECRET_PW: 'Tr0ub4dor&3', DA_MCP_SECRET_LOGIN: 'anna@example.com' });
  const original = 'admin = bob@example.com\r\npassword = Tr0ub4dor&3\r\nurl = x://é:Tr0ub4dor%263@host\r\n';
  writeFileSync(join(root, 'app.conf'), original);
  let read = '';
  for (let offset = 0; offset !== undefined; ) {
    const { data } = await agent.call('da_read_file', { path: 'app.conf', offset, length: 4 });
    read += data.text;
    offset = data.nextOffset;
  }
  expect(read).toBe('admin = bob@example.com\r\npassword = [secret PW]\r\nurl = x://é:[secret PW]@host\r\n');
  const middle = await agent.call('da_read_file', { path: 'app.conf', offset: original.indexOf('ub4'), length: 4 });
  expect(middle.data.text).toBe('[secret PW]');

  const write = (path, content) => agent.try('da_write_file', { path, content, overwrite: true });
  for (const [path, content] of [
    ['copy.conf', read],
    ['app.conf', `${read}title = [secret PW]\r\n`],
    ['app.conf', read.replace('PW', 'LOGIN')],
  ])
    expect((await write(path, content)).text).toMatch(/^INVALID_ARGUMENT.*nothing was written/);
  expect((await write('app.conf', read.replace('bob', 'carol'))).isError).toBe(false);
  expect(readFileSync(join(root, 'app.conf'), 'utf8')).toBe(original.replace('bob', 'carol'));
  expect(readdirSync(root)).toEqual(['app.conf']);
});

test('a binary file goes whole as base64, or not at all', async () => {
  const { root, agent } = await start({ DA_MCP_SECRET_PW: 'Tr0ub4dor&3' });
  const bytes = Buffer.from(Array.from({ length: 15_000 }, (_, at) => (at * 7) % 256));
  const content = bytes.toString('base64');
  const read = (path) => agent.try('da_read_file', { path, encoding: 'base64' });
  await agent.call('da_write_file', { path: 'a.png', encoding: 'base64', content: content.replace(/.{76}/g, '$&\n') });
  expect([readFileSync(join(root, 'a.png')).equals(bytes), (await read('a.png')).data.base64]).toEqual([true, content]);
  for (const damaged of [content.slice(0, -1), `data:image/png;base64,${content}`])
    expect((await agent.try('da_write_file', { path: 'b', encoding: 'base64', content: damaged })).text).toMatch(
      /^INVALID_ARGUMENT/,
    );
  writeFileSync(join(root, 'large'), Buffer.alloc(2 ** 20 + 1));
  expect((await read('large')).text).toMatch(/^INPUT_TOO_LARGE/);
  for (const encoding of ['utf8', 'utf16le']) {
    writeFileSync(join(root, 'wide'), 'pw=Tr0ub4dor&3', encoding);
    expect((await read('wide')).text).toMatch(/^PERMISSION_DENIED/);
  }
});

test('a page stays under 30,000 bytes however much JSON must escape', async () => {
  const { root, agent } = await start();
  writeFileSync(join(root, 'a'), '"東\u0001'.repeat(20_000));
  const { text, data } = await agent.call('da_read_file', { path: 'a', length: 200_000 });
  expect(Buffer.byteLength(text)).toBeLessThan(30_000);
  expect(data.nextOffset).toBe(Buffer.byteLength(data.text));
});

test("the server's own files are closed even inside a root", async () => {
  const home = scratchFolder();
  const { agent } = await start({ HOME: home, DA_MCP_FILE_ROOTS: home });
  for (const path of ['.local/state/da-mcp/control/stopped', '.config/da-mcp/token'])
    expect((await agent.try('da_write_file', { path, content: '' })).text).toMatch(/^PERMISSION_DENIED/);
});
