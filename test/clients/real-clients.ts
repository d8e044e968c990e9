// Claude Code, Codex and OpenCode as npm has them. Each runs with an empty home folder and no network but its own loopback.
import { execFile, execFileSync } from 'node:child_process';
import { globSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { CLIENTS_FOLDER } from '../../scripts/setup/clients.mjs';
import { BINARY } from '../desktops/client.ts';
import { scratchFolder } from '../desktops/fixtures.ts';

const PORT = 4000;
const API = `http://127.0.0.1:${PORT}`;
const PROMPT = 'Look at the desktop.';
const MODEL = 'claude-sonnet-4-5';
/** The new process namespace ends whatever the client leaves running. */
const ISOLATED = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

const installed = (pattern) => globSync(join(CLIENTS_FOLDER, 'node_modules', pattern))[0];

/** How each is pointed at the stand-in API, and allowed to call tools without asking. */
export const CLIENTS = {
  'claude-code': {
    argv: [
      installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      '--print',
      PROMPT,
      '--model',
      MODEL,
      '--allowedTools',
      'mcp__da-mcp',
    ],
    // By default it shows only the tools' names, until its model asks for one.
    env: {
      ANTHROPIC_BASE_URL: API,
      ANTHROPIC_API_KEY: 'stand-in',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ENABLE_TOOL_SEARCH: 'false',
    },
    config: ['.claude.json', '{}'],
  },
  codex: {
    argv: [
      installed('@openai/codex-linux-*/vendor/*/bin/codex'),
      'exec',
      '--skip-git-repo-check',
      '-c',
      'mcp_servers.da-mcp.default_tools_approval_mode="approve"',
      '-c',
      'mcp_servers.da-mcp.required=true',
      PROMPT,
    ],
    env: {},
    config: [
      '.codex/config.toml',
      `model_provider = "local"\n\n[model_providers.local]\nname = "local"\nbase_url = "${API}/v1"\nwire_api = "responses"\n`,
    ],
  },
  opencode: {
    argv: [installed(`opencode-linux-${process.arch}/bin/opencode`), 'run', '--model', `anthropic/${MODEL}`, PROMPT],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    config: [
      '.config/opencode/opencode.json',
      JSON.stringify({ provider: { anthropic: { options: { baseURL: `${API}/v1`, apiKey: 'stand-in' } } } }),
    ],
  },
};

/** Codex's model finds the tools with a script. All of them might not fit in one output, so this one sums them up. */
const LIST_TOOLS = {
  script: `const ours = ALL_TOOLS.filter(({ name }) => name.startsWith('mcp__da_mcp__'));
const all = JSON.stringify(ours);
text({ length: all.length, names: ours.map(({ name }) => name), words: [...new Set(all.match(/\\bda_[a-z_]+/g))].join(' ') });`,
};

function summaryOf(tools) {
  const ours = tools.filter(({ name }) => name.includes('da-mcp'));
  return { length: JSON.stringify(ours).length, names: ours.map(({ name }) => name), words: textIn(ours) };
}

/** Every string in a request or a part of one, but for those that only give it structure. */
export function textIn(value, key = '') {
  if (typeof value === 'string')
    return /^(text|content|output|description|instructions|system)$/.test(key) ? value : '';
  const entries = Array.isArray(value) ? value.map((item) => [key, item]) : Object.entries(value ?? {});
  return entries
    .map(([name, item]) => textIn(item, name))
    .filter(Boolean)
    .join('\n');
}

/**
 * Sets the client up as a user would, and has its model make these calls. Gives what the model was shown: the last
 * request, a summary of our part of its tool list, and each call's result.
 */
export async function converse(id, { display, steps: calls, flags = [], binary = BINARY }) {
  const {
    argv,
    env: own,
    config: [path, content],
  } = CLIENTS[id];
  const steps = id === 'codex' ? [LIST_TOOLS, ...calls] : calls;
  const home = scratchFolder();
  const env = {
    HOME: home,
    TMPDIR: scratchFolder(),
    PATH: '/usr/sbin:/usr/bin:/bin',
    LANG: 'C.UTF-8',
    DISPLAY: display,
    ...own,
  };
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content);
  execFileSync(binary, ['install', id, ...flags], { env });
  execFileSync(binary, ['install', '--skill'], { env });
  const inside = [
    process.execPath,
    join(import.meta.dirname, 'in-namespace.ts'),
    JSON.stringify({ port: PORT, steps, argv }),
  ];
  const { stdout, stderr } = await promisify(execFile)(
    'unshare',
    [...ISOLATED, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...inside],
    { env, cwd: scratchFolder(), maxBuffer: 2 ** 26, timeout: 280_000, killSignal: 'SIGKILL' },
  );
  const { last: request, outputs } = JSON.parse(stdout);
  if (outputs.length < steps.length || !request)
    throw new Error(`${id} stopped after ${outputs.length} calls:\n${stderr}`);
  if (id !== 'codex') return { request, outputs, tools: summaryOf(request.tools) };
  return { request, outputs: outputs.slice(1), tools: JSON.parse(/{.*}/.exec(textIn(outputs[0]))[0]) };
}
