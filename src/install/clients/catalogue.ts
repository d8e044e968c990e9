// Where each MCP client keeps its servers, and how it spells an entry.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { appsFolder } from '../../base/folders.ts';

export interface McpClient {
  readonly id: string;
  readonly title: string;
  /** The usual place first. */
  readonly files: readonly string[];
  /** Shows that the client is installed, where the file's folder does not. */
  readonly sign?: string;
  readonly container: string;
  /** Beside the command. */
  readonly stdio?: Readonly<Record<string, unknown>>;
  readonly hasCommandList?: true;
  /** Absent for a client that takes only stdio. Without `headers`, the token goes in the URL. */
  readonly http?: { readonly url: string; readonly headers?: string; readonly type?: string };
  /** Set in a new entry, and then left to the user. */
  readonly initial?: Readonly<Record<string, unknown>>;
}

function storeCopiesOfClaude(): string[] {
  const packages = join(process.env.LOCALAPPDATA ?? '', 'Packages');
  const names = process.platform === 'win32' && existsSync(packages) ? readdirSync(packages) : [];
  return names.filter((name) => name.startsWith('Claude_')).map((name) => join(packages, name, 'LocalCache/Roaming'));
}

export function knownClients(): McpClient[] {
  const home = (path: string): string => join(homedir(), path);
  const dotConfig = (path: string): string => join(process.env.XDG_CONFIG_HOME || home('.config'), path);
  const code = (path: string): string => join(appsFolder(), 'Code/User', path);
  const container = 'mcpServers';
  const plain = { url: 'url', headers: 'headers' };
  const typed = { ...plain, type: 'http' };
  const serverUrl = { url: 'serverUrl', headers: 'headers' };
  const toml = (variable: string, usual: string): Pick<McpClient, 'files' | 'container'> => ({
    files: [join(process.env[variable] || home(usual), 'config.toml')],
    container: 'mcp_servers',
  });
  return [
    {
      id: 'claude-code',
      title: 'Claude Code',
      files: [join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json')],
      sign: home('.claude'),
      container,
      http: typed,
    },
    {
      id: 'claude-desktop',
      title: 'Claude Desktop',
      files: [...storeCopiesOfClaude(), appsFolder()].map((folder) =>
        join(folder, 'Claude/claude_desktop_config.json'),
      ),
      container,
    },
    { id: 'codex', title: 'Codex', ...toml('CODEX_HOME', '.codex'), http: { url: 'url', headers: 'http_headers' } },
    { id: 'grok', title: 'Grok', ...toml('GROK_HOME', '.grok'), http: plain },
    {
      id: 'vscode',
      title: 'VS Code',
      files: [code('mcp.json')],
      container: 'servers',
      stdio: { type: 'stdio' },
      http: typed,
    },
    {
      id: 'copilot-cli',
      title: 'Copilot CLI',
      files: [home('.copilot/mcp-config.json')],
      container,
      stdio: { type: 'local' },
      http: typed,
      initial: { tools: ['*'] },
    },
    { id: 'cursor', title: 'Cursor', files: [home('.cursor/mcp.json')], container, http: plain },
    {
      id: 'cline',
      title: 'Cline',
      files: [
        code('globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
        home('.cline/data/settings/cline_mcp_settings.json'),
      ],
      container,
      http: { url: 'url', type: 'streamableHttp' },
    },
    {
      id: 'roo-code',
      title: 'Roo Code',
      files: [code('globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json')],
      container,
      http: { url: 'url', type: 'streamable-http' },
    },
    {
      id: 'windsurf',
      title: 'Windsurf',
      files: [home('.codeium/windsurf/mcp_config.json'), dotConfig('devin/mcp_config.json')],
      container,
      http: serverUrl,
    },
    {
      id: 'antigravity',
      title: 'Antigravity',
      files: [home('.gemini/config/mcp_config.json'), home('.gemini/antigravity/mcp_config.json')],
      container,
      http: serverUrl,
    },
    {
      id: 'gemini-cli',
      title: 'Gemini CLI',
      files: [home('.gemini/settings.json')],
      container,
      http: { url: 'httpUrl' },
    },
    {
      id: 'opencode',
      title: 'OpenCode',
      files: [dotConfig('opencode/opencode.json'), dotConfig('opencode/opencode.jsonc')],
      container: 'mcp',
      stdio: { type: 'local' },
      hasCommandList: true,
      http: { ...plain, type: 'remote' },
    },
  ];
}

export const isFound = ({ files, sign }: McpClient): boolean =>
  files.some((file) => existsSync(file) || existsSync(sign ?? dirname(file)));

export const fileOf = ({ files }: McpClient): string =>
  files.find(existsSync) ?? files.find((file) => existsSync(dirname(file))) ?? files[0];
