import { existsSync } from 'node:fs';
import { isCancel, multiselect } from '@clack/prompts';
import { createPatch, OMIT_HEADERS } from 'diff';
import type { ReadAsset } from '../base/assets.ts';
import { messageOf, quote, UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { fileOf, isFound, knownClients, type McpClient } from '../install/clients/catalogue.ts';
import { ConfigFile, isSetUp } from '../install/clients/config-file.ts';
import { type Connection, entryFor } from '../install/clients/entry.ts';
import type { Table } from '../install/clients/formats.ts';
import { ownCommand } from '../install/self.ts';
import { installSkill } from '../install/skill.ts';
import { originOf } from '../server/address.ts';
import { TokenFile } from '../server/token.ts';

const TOKEN_STAND_IN = '<token>';
const TOKEN_IN_TEXT = /(?<=Bearer |:\d{1,5}\/)[\w-]{43}/g;

const simplified = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

function namedClient(name: string): McpClient {
  const clients = knownClients();
  const matches = clients.filter(
    ({ id }) => simplified(id) === simplified(name) || id.startsWith(`${name.toLowerCase()}-`),
  );
  if (matches.length === 1) return matches[0];
  throw new UsageError(
    `${quote(name)} is not one client. Use ${(matches.length > 0 ? matches : clients).map(({ id }) => id).join(', ')}.`,
  );
}

async function pickClients(candidates: readonly McpClient[], message: string): Promise<McpClient[]> {
  const labelOf = (client: McpClient): string => `${client.id}${isSetUp(client) ? ' (set up)' : ''}`;
  if (candidates.length === 0)
    throw new UsageError(
      `Found no client for this. Name one of ${knownClients()
        .map(({ id }) => id)
        .join(', ')}.`,
    );
  if (!process.stdin.isTTY)
    throw new UsageError(
      `Name the clients, as there is no terminal to ask on. Found: ${candidates.map(labelOf).join(', ')}.`,
    );
  const picked = await multiselect({
    message,
    options: candidates.map((client) => ({ value: client, label: labelOf(client) })),
    required: false,
  });
  return isCancel(picked) ? [] : (picked as McpClient[]);
}

/** One client's trouble does not stop the others. */
function changeEach(
  clients: readonly McpClient[],
  isDryRun: boolean,
  entryOf: (client: McpClient, old: Table) => Table | undefined,
): number {
  let exitCode = 0;
  for (const client of clients) {
    try {
      const config = new ConfigFile(fileOf(client), client.container);
      const entry = entryOf(client, config.entry ?? {});
      const text = config.textWith(entry);
      if (text === config.text) console.log(`${client.title}: nothing to change in ${config.path}.`);
      else if (isDryRun) {
        // Other lines of the file may hold other secrets.
        const change = createPatch(config.path, config.text, text, '', '', { context: 0, headerOptions: OMIT_HEADERS });
        console.log(`${client.title}: would change ${config.path}\n${change.replace(TOKEN_IN_TEXT, TOKEN_STAND_IN)}`);
      } else {
        config.save(text);
        console.log(
          `${client.title}: ${entry ? 'set up in' : 'removed from'} ${config.path}. Restart it to apply this.`,
        );
        const holdsToken = JSON.stringify(entry ?? {}).match(TOKEN_IN_TEXT);
        if (holdsToken && config.isReadableByOthers)
          console.error('  Its mode lets other users read the token. Close it with `chmod 600`.');
      }
    } catch (error) {
      console.error(`${client.title}: ${messageOf(error)}`);
      exitCode = 1;
    }
  }
  return exitCode;
}

export async function install(
  names: readonly string[],
  isDryRun: boolean,
  settings: Settings,
  flags: readonly string[],
): Promise<number> {
  const clients =
    names.length > 0
      ? names.map(namedClient)
      : await pickClients(knownClients().filter(isFound), 'Connect which clients? (Space picks, Enter confirms)');
  const isHttp = settings.transport === 'http';
  const makesNoToken = isDryRun && !existsSync(settings.tokenPath);
  const connection: Connection = isHttp
    ? {
        origin: originOf(settings),
        token: makesNoToken ? TOKEN_STAND_IN : await new TokenFile(settings.tokenPath).obtain(),
      }
    : { command: ownCommand(), flags };
  const exitCode = changeEach(clients, isDryRun, (client, old) => entryFor(client, connection, old));
  if (isHttp && exitCode === 0)
    console.log('The server must be running: start `da-mcp --http`, or run `da-mcp install-service`.');
  return exitCode;
}

export function installSkillFor(names: readonly string[], isDryRun: boolean, readAsset: ReadAsset): number {
  installSkill(
    readAsset('skill.md'),
    names,
    knownClients().map(({ id }) => id),
    isDryRun,
    console.log,
  );
  return 0;
}

export async function uninstall(names: readonly string[], isDryRun: boolean): Promise<number> {
  const clients =
    names.length > 0
      ? names.map(namedClient)
      : await pickClients(knownClients().filter(isSetUp), 'Disconnect which clients?');
  return changeEach(clients, isDryRun, () => undefined);
}
