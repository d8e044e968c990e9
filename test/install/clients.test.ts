import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from '@decimalturn/toml-patch';
import * as fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { JSON_FORMAT } from '../../src/install/clients/json-format.ts';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder, startAgent } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';

const URL_WITH_HEADER = { url: 'http://127.0.0.1:3000/mcp', headers: { Authorization: 'Bearer TOKEN' } };
const [TYPED, SERVER_URL] = [
  { type: 'http', ...URL_WITH_HEADER },
  { serverUrl: URL_WITH_HEADER.url, headers: URL_WITH_HEADER.headers },
];
const [STORAGE, TOKEN_URL] = ['.config/Code/User/globalStorage', 'http://127.0.0.1:3000/TOKEN'];
const CLIENTS = [
  ['claude-code', '.claude.json', 'mcpServers', TYPED],
  ['claude-desktop', '.config/Claude/claude_desktop_config.json', 'mcpServers', undefined],
  ['codex', '.codex/config.toml', 'mcp_servers', { url: URL_WITH_HEADER.url, http_headers: URL_WITH_HEADER.headers }],
  ['grok', '.grok/config.toml', 'mcp_servers', URL_WITH_HEADER],
  ['vscode', '.config/Code/User/mcp.json', 'servers', TYPED],
  ['copilot-cli', '.copilot/mcp-config.json', 'mcpServers', { ...TYPED, tools: ['*'] }],
  ['cursor', '.cursor/mcp.json', 'mcpServers', URL_WITH_HEADER],
  [
    'cline',
    `${STORAGE}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`,
    'mcpServers',
    { type: 'streamableHttp', url: TOKEN_URL },
  ],
  [
    'roo-code',
    `${STORAGE}/rooveterinaryinc.roo-cline/settings/mcp_settings.json`,
    'mcpServers',
    { type: 'streamable-http', url: TOKEN_URL },
  ],
  ['windsurf', '.codeium/windsurf/mcp_config.json', 'mcpServers', SERVER_URL],
  ['antigravity', '.gemini/antigravity/mcp_config.json', 'mcpServers', SERVER_URL],
  ['gemini-cli', '.gemini/settings.json', 'mcpServers', { httpUrl: TOKEN_URL }],
  ['opencode', '.config/opencode/opencode.jsonc', 'mcp', { ...URL_WITH_HEADER, type: 'remote' }],
];

const sampleFor = (path, container) =>
  path.endsWith('.toml')
    ? `# Mine\r\nmodel = "x"   # why\r\n\r\n[${container}.other]\r\ncommand = 'y'\r\n`
    : `\ufeff// Mine\r\n{\r\n\t"theme": "dark", /* why */\r\n\t"${container}": {\r\n\t\t// First\r\n\t\t"other": { "command": "y" }, // last\r\n\t},\r\n}`;

function homeWith(path, content) {
  const home = scratchFolder();
  const file = join(home, path);
  mkdirSync(dirname(file), { recursive: true });
  if (content !== undefined) writeFileSync(file, content);
  const text = () => readFileSync(file, 'utf8');
  const token = () => readFileSync(join(home, '.config/da-mcp/token'), 'utf8');
  const entry = (container = 'mcpServers') =>
    JSON.parse(
      JSON.stringify(
        (path.endsWith('.toml') ? parseToml : parseJson)(text().replace(/^\ufeff/, ''))[container]['da-mcp'],
      ),
    );
  return { home, file, text, token, entry, run: (...args) => runProgram([BINARY, ...args], { HOME: home }) };
}

test.for(CLIENTS)(
  '%s gets a working entry, and its file comes back byte for byte',
  async ([id, path, container, httpEntry]) => {
    const original = sampleFor(path, container);
    const { run, text, entry, token } = homeWith(path, original);
    expect([(await run('install', id, '--dry-run')).output, text()]).toEqual([
      expect.stringMatching(/^\+.*da-mcp/m),
      original,
    ]);
    expect((await run('install', id)).status).toBe(0);
    const installed = text();
    expect(installed).not.toMatch(/[^\r]\n/);
    expect([(await run('install', id)).output, text()]).toEqual([
      expect.stringContaining('nothing to change'),
      installed,
    ]);
    const { command, args = [] } = entry(container);
    expect(
      (await (await startAgent({ argv: ['env', '-i', command, args].flat() })).client.listTools()).tools.length,
    ).toBeGreaterThan(0);
    expect([(await run('uninstall', id)).status, text()]).toEqual([0, original]);

    const overHttp = await run('install', '--http', id);
    if (httpEntry) expect(entry(container)).toEqual(JSON.parse(JSON.stringify(httpEntry).replace('TOKEN', token())));
    else expect(overHttp).toEqual({ status: 1, output: expect.stringContaining('only stdio') });
    expect([(await run('uninstall', id)).status, text()]).toEqual([0, original]);
  },
);

test.for([
  [
    'cursor',
    '.cursor/mcp.json',
    'mcpServers',
    '{"mcpServers": {"da-mcp": {\n  "command": "/old/da-mcp", // moved\n  "args": ["--scale", "1", "--read-only"],\n  "env": {"DISPLAY": ":1"}\n}}}',
  ],
  [
    'grok',
    '.grok/config.toml',
    'mcp_servers',
    '[mcp_servers.da-mcp]\ncommand = "/old/da-mcp"\nargs = ["--scale", "1", "--read-only"]\n\n[mcp_servers.da-mcp.env]\nDISPLAY = ":1" # moved\n\n[other]\na = 1\n',
  ],
])("refreshes %s's path, address and token, and keeps what the user added", async ([id, path, container, content]) => {
  const { file, run, text, entry, token } = homeWith(path, content);
  await run('install', id, '--scale=2');
  expect(entry(container)).toEqual({ command: BINARY, args: ['--read-only', '--scale=2'], env: { DISPLAY: ':1' } });
  expect(text()).toContain('moved');
  const limited = text();
  expect([await run('install', '--http', id), text()]).toEqual([
    { status: 1, output: expect.stringContaining('would lose --read-only') },
    limited,
  ]);
  writeFileSync(file, limited.replace('--read-only', '--log-level=warn'));
  await run('install', '--http', id);
  await run('token', 'regenerate');
  await run('install', '--http', '--port=4100', id);
  expect(entry(container)).toEqual({
    url: 'http://127.0.0.1:4100/mcp',
    headers: { Authorization: `Bearer ${token()}` },
    env: { DISPLAY: ':1' },
  });
  expect([(await run('uninstall', id)).status, text()]).toEqual([0, expect.not.stringContaining('da-mcp')]);
});

test.for(['', 'a = 1', 'a = 1\n\n\n', 'a = 1  \r\nb = 2\n', '# Only a comment'])(
  'TOML that is %j comes back after both kinds of entry',
  async (original) => {
    const { run, text } = homeWith('.codex/config.toml', original);
    for (const args of [['install'], ['install', '--http'], ['uninstall']])
      expect((await run(...args, 'codex')).status).toBe(0);
    expect(text()).toBe(original);
  },
);

test('keeps a link and the mode, and makes a new file private', async () => {
  const { home, file, run, entry } = homeWith('.cursor/mcp.json');
  writeFileSync(join(home, 'real.json'), '{}');
  chmodSync(join(home, 'real.json'), 0o664);
  symlinkSync(join(home, 'real.json'), file);
  await run('install', 'cursor', 'gemini');
  expect([entry().command, lstatSync(file).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([
    BINARY,
    true,
    0o664,
  ]);
  expect(statSync(join(home, '.gemini/settings.json')).mode & 0o777).toBe(0o600);
});

test.for([
  ['cursor', '.cursor/mcp.json', '{\n  "a": 1\n  "b": 2\n}', /line 3: comma expected/],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": []}', /mcpServers is not an object/],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": {}, "mcpServers": {}}', /twice/],
  ['cursor', '.cursor/mcp.json', Buffer.from('\ufeff{}', 'utf16le'), /UTF-8/],
  ['codex', '.codex/config.toml', 'a = 1\nb = "open\n', /line 2/],
])('leaves a broken file of %s alone, and goes on to the next client (%#)', async ([id, path, content, cause]) => {
  const { home, file, run } = homeWith(path, content);
  expect(await run('install', id, 'vscode')).toEqual({ status: 1, output: expect.stringMatching(cause) });
  expect([readFileSync(file), existsSync(join(home, '.config/Code/User/mcp.json'))]).toEqual([
    Buffer.from(content),
    true,
  ]);
});

test('with no names, offers the clients that it finds', async () => {
  const { home, run, entry } = homeWith('.cursor/mcp.json');
  await run('install', 'gemini-cli');
  expect(await run('install')).toEqual({
    status: 2,
    output: expect.stringContaining('Found: cursor, gemini-cli (set up)'),
  });
  const keys = `(until grep -qs 'set up' screen; do sleep 0.05; done; printf ' \\033[B\\033[B \\r'; until grep -qs Restart screen; do sleep 0.05; done)`;
  await runProgram(
    ['sh', '-c', `${keys} | script -qfec 'stty cols 100 rows 30; "$SELF" install' screen`],
    { HOME: home, SELF: BINARY, PATH: process.env.PATH },
    home,
  );
  expect(entry()).toEqual({ command: BINARY, args: ['--read-only'] });
});

test('says what access the entry grants, and refuses a limit that it could not hold', async () => {
  const { run } = homeWith('.cursor/mcp.json');
  expect((await run('install', 'cursor')).output).toMatch(/mouse and keyboard.*--headless.*--read-only/);
  await run('install', 'cursor', '--read-only');
  expect((await run('install', 'cursor')).output).toContain('cannot act');
  expect(await run('install', 'codex', '--http', '--read-only')).toEqual({
    status: 2,
    output: expect.stringContaining('cannot hold --read-only'),
  });
});

test('says that a client cannot read comments, and only of such a client', async () => {
  const warns = async (id, path, content) =>
    (await homeWith(path, content).run('install', id)).output.includes('comments');
  expect(await warns('claude-code', '.claude.json', '// Mine\n{}')).toBe(true);
  expect(await warns('claude-code', '.claude.json', '{"url": "http://a"}')).toBe(false);
  expect(await warns('vscode', '.config/Code/User/mcp.json', '// Mine\n{}')).toBe(false);
});

test.for([
  ['copilot-cli', 'COPILOT_HOME', 'mcp-config.json'],
  ['gemini-cli', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
  ['cline', 'CLINE_DIR', 'data/settings/cline_mcp_settings.json'],
])('%s is set up where %s says', async ([id, variable, path]) => {
  const { home, entry } = homeWith(path);
  await runProgram([BINARY, 'install', id], { HOME: scratchFolder(), [variable]: home });
  expect(entry().command).toBe(BINARY);
});

test("Cline's new file gets the limits of the entry in its old one, and uninstall clears both", async () => {
  const { home, run, entry, text } = homeWith('.cline/data/settings/cline_mcp_settings.json', '{}');
  const old = join(home, STORAGE, 'saoudrizwan.claude-dev/settings/cline_mcp_settings.json');
  mkdirSync(dirname(old), { recursive: true });
  writeFileSync(old, '{"mcpServers": {"da-mcp": {"command": "da-mcp", "args": ["--read-only"]}}}');
  await run('install', 'cline');
  expect(entry()).toEqual({ command: BINARY, args: ['--read-only'] });
  await run('uninstall', 'cline');
  expect(text() + readFileSync(old)).not.toContain('da-mcp');
});

test('adding and removing an entry gives back any layout of JSON', async () => {
  const gap = fc
    .array(fc.constantFrom(' ', '\t', '\n', '\r\n', '/* , } */', '// {,\n'), { maxLength: 3 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.property(
      fc.array(gap, { minLength: 8, maxLength: 8 }),
      fc.constantFrom('', '"a":1', '"a":{},"b":[2],'),
      (gaps, members) => {
        const original = ['{', '"s"', ':', '{', members, '}', '}', ''].map((token, at) => gaps[at] + token).join('');
        const added = JSON_FORMAT.set(original, ['s', 'x'], { k: ['v'] });
        expect(JSON_FORMAT.parse(added).s.x.k).toEqual(['v']);
        expect(JSON_FORMAT.set(added, ['s', 'x'], undefined)).toBe(original);
      },
    ),
  );
});

test('install --skill places the skill for the clients that are there, or those named, and keeps an edited one', async () => {
  const home = scratchFolder();
  const install = (...args) => runProgram([BINARY, 'install', '--skill', ...args], { HOME: home });
  const fileIn = (folder) => join(home, folder, 'skills/da-ui-orchestrator/SKILL.md');
  const skill = readFileSync('docs/skills/da-ui-orchestrator.md', 'utf8');
  mkdirSync(join(home, '.claude'));
  await install('--dry-run');
  expect(existsSync(fileIn('.claude'))).toBe(false);
  await install();
  expect([readFileSync(fileIn('.claude'), 'utf8'), existsSync(fileIn('.agents'))]).toEqual([skill, false]);
  mkdirSync(join(home, '.codex'));
  await install();
  expect(existsSync(fileIn('.agents'))).toBe(true);
  writeFileSync(fileIn('.claude'), 'mine');
  await install('claude-code', 'codex', 'opencode');
  for (const folder of ['.claude', '.agents', '.config/opencode'])
    expect(readFileSync(fileIn(folder), 'utf8')).toBe(skill);
  expect(readFileSync(`${fileIn('.claude')}.previous`, 'utf8')).toBe('mine');
  expect((await install('nowhere')).status).toBe(2);
});
