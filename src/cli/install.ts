import { existsSync } from 'node:fs';
import { isCancel, multiselect } from '@clack/prompts';
import { createPatch, OMIT_HEADERS } from 'diff';
import type { ReadAsset } from '../base/assets.ts';
import { messageOf, quote, UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { fileOf, isFound, knownClients, type McpClient } from '../install/clients/catalogue.ts';
import { ConfigFile, filesWithEntry, isSetUp } from '../install/clients/config-file.ts';
import { type Connection, entryFor, limitsOf } from '../install/clients/entry.ts';
import type { Table } from '../install/clients/formats.ts';
import { isStrictJson } from '../install/clients/json-format.ts';
import { describeAccess, limitsIn } from '../install/limits.ts';
import { ownCommand } from '../install/self.ts';
import { installSkill } from '../install/skill.ts';
import { originOf } from '../server/address.ts';
import { tokenFileOf } from '../server/token.ts';

export interface InstallOptions {
  readonly dryRun?: boolean;
  /** From a caller that runs the HTTP server itself: the names of that server's limits, with commas between them. */
  readonly serverLimits?: string;
}

const TOKEN_STAND_IN = '<token>';
const TOKEN_IN_TEXT = /(?<=Bearer |:\d{1,5}\/)[\w-]{43}/g;

const idsOf = (clients: readonly McpClient[]): string => clients.map(({ id }) => id).join(', ');
const simplified = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

function namedClient(name: string): McpClient {
  const clients = knownClients();
  const matches = clients.filter(
    ({ id }) => simplified(id) === simplified(name) || id.startsWith(`${name.toLowerCase()}-`),
  );
  if (matches.length === 1) return matches[0];
  throw new UsageError(`${quote(name)} is not one client. Use ${idsOf(matches.length > 0 ? matches : clients)}.`);
}

const LIMIT_CHOICES = [
  { value: '--read-only', label: 'Limit: look at the screen, but never act' },
  ...(process.platform === 'linux' ? [{ value: '--headless', label: 'Limit: use a private desktop, not mine' }] : []),
];

/** Asks in one list for clients, which come back as their ids, and for any further choices. */
async function pick(
  candidates: readonly McpClient[],
  message: string,
  further: typeof LIMIT_CHOICES = [],
): Promise<string[]> {
  const labelOf = (client: McpClient): string => `${client.id}${isSetUp(client) ? ' (set up)' : ''}`;
  if (candidates.length === 0) throw new UsageError(`Found no client for this. Name one of ${idsOf(knownClients())}.`);
  if (!process.stdin.isTTY)
    throw new UsageError(
      `Name the clients, as there is no terminal to ask on. Found: ${candidates.map(labelOf).join(', ')}.`,
    );
  const options = [...candidates.map((client) => ({ value: client.id, label: labelOf(client) })), ...further];
  const picked = await multiselect({ message, options, required: false });
  return isCancel(picked) ? [] : (picked as string[]);
}

/** A failure for one client does not stop the others. Returns the exit code. */
function forEachClient(clients: readonly McpClient[], change: (client: McpClient) => void): number {
  let exitCode = 0;
  for (const client of clients) {
    try {
      change(client);
    } catch (error) {
      console.error(`${client.title}: ${messageOf(error)}`);
      exitCode = 1;
    }
  }
  return exitCode;
}

/** Gives the file this entry, or none, and says what that changed. */
function setEntry({ title }: McpClient, config: ConfigFile, entry: Table | undefined, isDryRun: boolean): void {
  const text = config.textWith(entry);
  if (text === config.text) console.log(`${title}: nothing to change in ${config.path}.`);
  else if (isDryRun) {
    // Other lines of the file may hold other secrets.
    const change = createPatch(config.path, config.text, text, '', '', { context: 0, headerOptions: OMIT_HEADERS });
    console.log(`${title}: would change ${config.path}\n${change.replace(TOKEN_IN_TEXT, TOKEN_STAND_IN)}`);
  } else {
    config.save(text);
    console.log(`${title}: ${entry ? 'set up in' : 'removed from'} ${config.path}. Restart it to apply this.`);
    const holdsToken = JSON.stringify(entry ?? {}).match(TOKEN_IN_TEXT);
    if (holdsToken && config.isReadableByOthers)
      console.error('  Its mode lets other users read the token. Close it with `chmod 600`.');
  }
}

function connect(client: McpClient, connection: Connection, isDryRun: boolean): void {
  const config = new ConfigFile(fileOf(client), client.container);
  // Where a client has moved its file, the entry in the old one still holds the user's limits.
  const entry = entryFor(client, connection, config.entry ?? filesWithEntry(client)[0]?.entry ?? {});
  setEntry(client, config, entry, isDryRun);
  if ('command' in connection) console.log(`  ${describeAccess(limitsOf(client, entry))}`);
  if (client.isStrictJson && !isStrictJson(config.text))
    console.error(
      `  ${client.title} cannot read this file, and so finds no server, until you remove its comments and trailing commas.`,
    );
}

async function httpConnection(
  settings: Settings,
  flags: readonly string[],
  { dryRun, serverLimits = '' }: InstallOptions,
): Promise<Connection> {
  const known = serverLimits.split(',');
  const limits = limitsIn(flags)
    .filter((name) => !known.includes(name))
    .join(' and ');
  if (limits)
    throw new UsageError(
      `An entry for HTTP cannot hold ${limits}. Give that to \`da-mcp --http\` or \`da-mcp install-service\`, and run this without it.`,
    );
  const makesNoToken = dryRun && !existsSync(settings.tokenPath);
  return {
    origin: originOf(settings),
    serverLimits: known,
    token: makesNoToken ? TOKEN_STAND_IN : await (await tokenFileOf(settings)).obtain(),
  };
}

export async function install(
  names: readonly string[],
  options: InstallOptions,
  settings: Settings,
  flags: readonly string[],
): Promise<number> {
  const isHttp = settings.transport === 'http';
  const offered = isHttp ? [] : LIMIT_CHOICES.filter(({ value }) => !limitsIn(flags).includes(value));
  const question = 'Which clients may see and operate this desktop? (Space picks, Enter confirms)';
  const picked = names.length > 0 ? names : await pick(knownClients().filter(isFound), question, offered);
  const limits = offered.map(({ value }) => value).filter((flag) => picked.includes(flag));
  const clients = picked.filter((name) => !limits.includes(name)).map(namedClient);
  const connection = isHttp
    ? await httpConnection(settings, flags, options)
    : { command: ownCommand(), flags: [...flags, ...limits] };
  const exitCode = forEachClient(clients, (client) => connect(client, connection, options.dryRun ?? false));
  if (isHttp && exitCode === 0)
    console.log(
      'The agent can see and operate whatever the HTTP server does, so give that any limit such as --read-only.\n' +
        'The server must be running: start `da-mcp --http`, or run `da-mcp install-service`.',
    );
  return exitCode;
}

export function installSkillFor(names: readonly string[], isDryRun: boolean, readAsset: ReadAsset): number {
  installSkill(readAsset('skill.md'), names, isDryRun, console.log);
  return 0;
}

export async function uninstall(names: readonly string[], isDryRun: boolean): Promise<number> {
  const picked = names.length > 0 ? names : await pick(knownClients().filter(isSetUp), 'Disconnect which clients?');
  return forEachClient(picked.map(namedClient), (client) => {
    const current = new ConfigFile(fileOf(client), client.container);
    const others = filesWithEntry(client).filter(({ path }) => path !== current.path);
    for (const config of [current, ...others]) setEntry(client, config, undefined, isDryRun);
  });
}
