// Where each MCP client keeps its servers, and how it spells an entry.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { appsFolder } from '../../base/folders.ts';

export interface McpClient {
  readonly id: string;
  readonly title: string;
  /** The preferred place first. */
  readonly files: readonly string[];
  /** A path whose existence shows that the client is installed. By default, that is the file's folder. */
  readonly installedMarker?: string;
  /** The key under which the file lists servers. */
  readonly container: string;
  /** It cannot read a file that has comments or trailing commas. */
  readonly isStrictJson?: true;
  /** The folder whose `skills` it reads. Absent for a client that takes no skills from the disk. */
  readonly skillHome?: string;
  /** What an entry for stdio holds beside the command. */
  readonly stdio?: Readonly<Record<string, unknown>>;
  /** Its `command` is a list that holds the arguments too. */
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

const home = (path: string): string => join(homedir(), path);

/** The folder for skills that several clients share. */
export const sharedSkillHome = (): string => home('.agents');

export function knownClients(): McpClient[] {
  const { env } = process;
  const shared = sharedSkillHome();
  const grok = env.GROK_HOME || home('.grok');
  const copilot = env.COPILOT_HOME || home('.copilot');
  const geminiUser = env.GEMINI_CLI_HOME || homedir();
  const clineData = env.CLINE_DATA_DIR || join(env.CLINE_DIR || home('.cline'), 'data');
  const dotConfig = (path: string): string => join(env.XDG_CONFIG_HOME || home('.config'), path);
  const code = (path: string): string => join(appsFolder(), 'Code/User', path);
  const container = 'mcpServers';
  const plain = { url: 'url', headers: 'headers' };
  const typed = { ...plain, type: 'http' };
  const serverUrl = { url: 'serverUrl', headers: 'headers' };
  const toml = (folder: string): Pick<McpClient, 'files' | 'container'> => ({
    files: [join(folder, 'config.toml')],
    container: 'mcp_servers',
  });
  const devin = process.platform === 'win32' ? join(appsFolder(), 'devin') : dotConfig('devin');
  return [
    {
      id: 'claude-code',
      title: 'Claude Code',
      files: [join(env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json')],
      installedMarker: env.CLAUDE_CONFIG_DIR || home('.claude'),
      skillHome: env.CLAUDE_CONFIG_DIR || home('.claude'),
      isStrictJson: true,
      container,
      http: typed,
    },
    {
      id: 'claude-desktop',
      title: 'Claude Desktop',
      files: [...storeCopiesOfClaude(), appsFolder()].map((folder) =>
        join(folder, 'Claude/claude_desktop_config.json'),
      ),
      isStrictJson: true,
      container,
    },
    {
      id: 'codex',
      title: 'Codex',
      ...toml(env.CODEX_HOME || home('.codex')),
      skillHome: shared,
      http: { url: 'url', headers: 'http_headers' },
    },
    { id: 'grok', title: 'Grok', ...toml(grok), skillHome: grok, http: plain },
    {
      id: 'vscode',
      title: 'VS Code',
      files: [code('mcp.json')],
      skillHome: home('.copilot'),
      container: 'servers',
      stdio: { type: 'stdio' },
      http: typed,
    },
    {
      id: 'copilot-cli',
      title: 'Copilot CLI',
      files: [join(copilot, 'mcp-config.json')],
      skillHome: copilot,
      container,
      stdio: { type: 'local' },
      http: typed,
      initial: { tools: ['*'] },
    },
    { id: 'cursor', title: 'Cursor', files: [home('.cursor/mcp.json')], skillHome: shared, container, http: plain },
    {
      id: 'cline',
      title: 'Cline',
      files: [
        env.CLINE_MCP_SETTINGS_PATH || join(clineData, 'settings/cline_mcp_settings.json'),
        // Before version 4, the extension had a file of its own.
        code('globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json'),
      ],
      skillHome: shared,
      isStrictJson: true,
      container,
      http: { url: 'url', type: 'streamableHttp' },
    },
    {
      id: 'roo-code',
      title: 'Roo Code',
      files: [code('globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json')],
      skillHome: home('.roo'),
      isStrictJson: true,
      container,
      http: { url: 'url', type: 'streamable-http' },
    },
    {
      id: 'windsurf',
      title: 'Windsurf',
      files: [join(devin, 'mcp_config.json'), home('.codeium/windsurf/mcp_config.json')],
      skillHome: existsSync(devin) ? devin : home('.codeium/windsurf'),
      container,
      http: serverUrl,
    },
    {
      id: 'antigravity',
      title: 'Antigravity',
      files: [home('.gemini/config/mcp_config.json'), home('.gemini/antigravity/mcp_config.json')],
      skillHome: home('.gemini/antigravity'),
      container,
      http: serverUrl,
    },
    {
      id: 'gemini-cli',
      title: 'Gemini CLI',
      files: [join(geminiUser, '.gemini/settings.json')],
      skillHome: join(geminiUser, '.agents'),
      container,
      http: { url: 'httpUrl' },
    },
    {
      id: 'opencode',
      title: 'OpenCode',
      files: [dotConfig('opencode/opencode.json'), dotConfig('opencode/opencode.jsonc')],
      skillHome: dotConfig('opencode'),
      container: 'mcp',
      stdio: { type: 'local' },
      hasCommandList: true,
      http: { ...plain, type: 'remote' },
    },
  ];
}

export const isFound = ({ files, installedMarker }: McpClient): boolean =>
  files.some((file) => existsSync(file) || existsSync(installedMarker ?? dirname(file)));

export const fileOf = ({ files }: McpClient): string =>
  files.find(existsSync) ?? files.find((file) => existsSync(dirname(file))) ?? files[0];
