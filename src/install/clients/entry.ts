import type { McpClient } from './catalogue.ts';
import { isTable, type Table } from './formats.ts';

export type Connection =
  | { readonly command: readonly string[]; readonly flags: readonly string[] }
  | { readonly origin: string; readonly token: string };

const STDIO_KEYS = ['command', 'args', 'type'];
const without = (entry: Table, keys: readonly (string | undefined)[]): Table =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => !keys.includes(key)));

/** The arguments that the user gave the server, with the new flags in place of any of the same name. */
function mergedArguments(old: unknown, flags: readonly string[]): string[] {
  const words = Array.isArray(old) ? old.map(String) : [];
  // What comes before belongs to the old way of starting it: a script's path, or npx's arguments.
  const own = words.slice(
    words.findIndex((word) => /(^|[\\/])da-mcp(\.js|@.+)?$/.test(word) && !word.startsWith('-')) + 1,
  );
  const isReplaced = (word = ''): boolean => flags.some((flag) => flag.split('=')[0] === word.split('=')[0]);
  const isValueOfReplaced = (at: number): boolean =>
    !own[at].startsWith('-') && isReplaced(own[at - 1]) && !own[at - 1].includes('=');
  return [...own.filter((word, at) => !isReplaced(word) && !isValueOfReplaced(at)), ...flags];
}

/** The entry for a connection, with everything that the user added to the old one. */
export function entryFor(client: McpClient, connection: Connection, old: Table): Table {
  const { http, hasCommandList } = client;
  const headers = http?.headers && isTable(old[http.headers]) ? (old[http.headers] as Table) : {};
  if ('command' in connection) {
    const [command, ...script] = connection.command;
    const oldArguments = hasCommandList && Array.isArray(old.command) ? old.command.slice(1) : old.args;
    const args = [...script, ...mergedArguments(oldArguments, connection.flags)];
    const kept = http && http.url in old ? without(old, [http.url, http.headers, 'type']) : old;
    return {
      ...client.stdio,
      ...(hasCommandList ? { command: [command, ...args] } : { command, args }),
      ...client.initial,
      ...without(kept, ['command', 'args']),
    };
  }
  if (!http) throw new Error(`${client.title} takes only stdio servers. Run it again without --http.`);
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
