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
