import { isRecord } from '../../base/json.ts';
import { flagName } from '../../base/settings/setting.ts';
import { SETTINGS, type Setting } from '../../base/settings.ts';
import { limitsIn } from '../limits.ts';
import type { McpClient } from './catalogue.ts';
import type { Table } from './formats.ts';

export type Connection =
  | { readonly command: readonly string[]; readonly flags: readonly string[] }
  | { readonly origin: string; readonly token: string; readonly serverLimits: readonly string[] };

const STDIO_KEYS = ['command', 'args', 'type'];
const without = (entry: Table, keys: readonly (string | undefined)[]): Table =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => !keys.includes(key)));

const isSetting = (word: string): boolean =>
  Object.values<Setting>(SETTINGS).some(({ flag }) => flagName(flag) === flagName(word));

/** The entry's arguments for the server, without those that only started it, such as a script's path or npx's. */
function serverArguments({ hasCommandList }: McpClient, entry: Table): string[] {
  const list = hasCommandList && Array.isArray(entry.command) ? entry.command.slice(1) : entry.args;
  const words = Array.isArray(list) ? list.map(String) : [];
  // After the first setting, a word that looks like this program is some setting's value.
  const program = words.findIndex((word) => isSetting(word) || /^(?!-)(.*[\\/])?da-mcp[^\\/]*$/.test(word));
  if (program >= 0 && !isSetting(words[program])) return words.slice(program + 1);
  const first = words.findIndex((word) => word === 'serve' || word.startsWith('-'));
  return first < 0 ? [] : words.slice(first);
}

/** The old arguments, with the new flags in place of any of the same name. */
function mergedArguments(old: readonly string[], flags: readonly string[]): string[] {
  const isReplaced = (word = ''): boolean => flags.some((flag) => flagName(flag) === flagName(word));
  const isValueOfReplaced = (at: number): boolean =>
    !old[at].startsWith('-') && isReplaced(old[at - 1]) && !old[at - 1].includes('=');
  return [...old.filter((word, at) => !isReplaced(word) && !isValueOfReplaced(at)), ...flags];
}

/** The limits of the server that an entry starts. */
export function limitsOf(client: McpClient, entry: Table): string[] {
  if (entry.command === undefined) return [];
  return limitsIn(serverArguments(client, entry), [entry.env, entry.environment].find(isRecord));
}

/** The entry for a connection, with everything that the user added to the old one. */
export function entryFor(client: McpClient, connection: Connection, old: Table): Table {
  const { http, hasCommandList } = client;
  const headers = http?.headers && isRecord(old[http.headers]) ? (old[http.headers] as Table) : {};
  if ('command' in connection) {
    const [command, ...script] = connection.command;
    const args = [...script, ...mergedArguments(serverArguments(client, old), connection.flags)];
    const kept = http && http.url in old ? without(old, [http.url, http.headers, 'type']) : old;
    return {
      ...client.stdio,
      ...(hasCommandList ? { command: [command, ...args] } : { command, args }),
      ...client.initial,
      ...without(kept, ['command', 'args']),
    };
  }
  if (!http) throw new Error(`${client.title} takes only stdio servers. Run it again without --http.`);
  const limits = limitsOf(client, old)
    .filter((name) => !connection.serverLimits.includes(name))
    .join(' and ');
  if (limits)
    throw new Error(
      `its entry was left alone, as one for HTTP would lose ${limits}. Give that to the HTTP server, run \`da-mcp uninstall ${client.id}\`, and then this again.`,
    );
  const address = http.headers
    ? {
        [http.url]: `${connection.origin}/mcp`,
        [http.headers]: { ...headers, Authorization: `Bearer ${connection.token}` },
      }
    : { [http.url]: `${connection.origin}/${connection.token}` };
  return {
    ...(http.type && { type: http.type }),
    ...address,
    ...client.initial,
    ...without(old, [...STDIO_KEYS, ...Object.keys(address)]),
  };
}
