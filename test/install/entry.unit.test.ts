import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { knownClients } from '../../src/install/clients/catalogue.ts';
import { entryFor, limitsOf } from '../../src/install/clients/entry.ts';

const client = (wanted) => knownClients().find(({ id }) => id === wanted);
const LAUNCHERS = [
  ['/opt/da-mcp'],
  ['/opt/renamed'],
  ['node', '/lib/node_modules/da-mcp/dist/package/da-mcp.js'],
  ['node', '/somewhere/server.js'],
  ['npx', '-y', 'da-mcp@latest'],
  ['cmd', '/c', 'C:\\Tools\\da-mcp-win32-x64.exe'],
];
const SETTINGS = [
  ['--read-only'],
  ['--headless'],
  ['--trace', '/var/log/da-mcp'],
  ['--trace=/var/log/da-mcp'],
  ['--file-roots', 'da-mcp'],
  ['--disabled-tools', 'da_launch'],
];

test('installing again keeps every argument of the server, however it was started', () => {
  const settings = fc.shuffledSubarray(SETTINGS).map((some) => some.flat());
  fc.assert(
    fc.property(fc.constantFrom(...LAUNCHERS), fc.subarray(['serve']), settings, (launcher, serve, own) => {
      const [command, ...args] = [...launcher, ...serve, ...own];
      const connection = { command: ['/new/da-mcp'], flags: [] };
      expect(entryFor(client('cursor'), connection, { command, args }).args).toEqual([...serve, ...own]);
      const { command: list } = entryFor(client('opencode'), connection, { command: [command, ...args] });
      expect(list).toEqual(['/new/da-mcp', ...serve, ...own]);
    }),
  );
});

test.for([
  [{ env: { DA_MCP_READ_ONLY: 'on' } }, ['--read-only']],
  [{ env: { DA_MCP_READ_ONLY: 'OFF' } }, []],
  [{ args: ['--headless=off'], env: { DA_MCP_HEADLESS: 'on' } }, []],
  [{ args: ['--headless-home=/a', '--disabled-tools', 'da_key'] }, ['--disabled-tools']],
])('the entry %j has the limits %j', ([entry, limits]) => {
  expect(limitsOf(client('cursor'), { command: 'da-mcp', ...entry })).toEqual(limits);
});

test('an entry for HTTP replaces one with a limit only where the server is known to have that limit', () => {
  const old = { command: 'da-mcp', args: ['--read-only'] };
  const replace = (serverLimits) => entryFor(client('cursor'), { origin: 'http://a', token: 't', serverLimits }, old);
  expect(() => replace(['--headless'])).toThrow('would lose --read-only');
  expect(replace(['--read-only']).url).toBe('http://a/mcp');
});
