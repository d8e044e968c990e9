import { window } from 'vscode';
import { fileOf, isFound, knownClients, type McpClient } from '../../../src/install/clients/catalogue.ts';
import { limitsIn } from '../../../src/install/limits.ts';
import { httpFlags, serverFlags } from './configuration.ts';
import { run } from './run.ts';
import { stableCopy } from './stable-copy.ts';

const TITLE = 'Set up other clients';
const TRANSPORTS = [
  { label: 'stdio', detail: 'Each client starts a server of its own, with the settings as they are now.' },
  { label: 'HTTP', detail: "The clients use this editor's HTTP server, which follows the settings." },
];

async function pickClients(): Promise<McpClient[]> {
  // This editor has the server already, and an entry there would ignore the settings.
  const clients = knownClients().filter(({ id }) => id !== 'vscode');
  const items = [...clients.filter(isFound), ...clients.filter((client) => !isFound(client))].map((client) => ({
    client,
    label: client.title,
    description: isFound(client) ? fileOf(client) : 'not found',
  }));
  const picked = await window.showQuickPick(items, { title: TITLE, placeHolder: 'Which clients?', canPickMany: true });
  return (picked ?? []).map(({ client }) => client);
}

/** Asks what `da-mcp install` would, and runs it. */
export async function setUpClients(binary: string): Promise<void> {
  const clients = await pickClients();
  if (clients.length === 0) return;
  const transport = clients.every(({ http }) => http)
    ? await window.showQuickPick(TRANSPORTS, { title: TITLE, placeHolder: 'How do they connect?' })
    : TRANSPORTS[0];
  if (!transport) return;
  const install = ['install', ...clients.map(({ id }) => id)];
  const { output, warnings } =
    transport.label === 'HTTP'
      ? await run(binary, [...install, ...httpFlags(), `--server-limits=${limitsIn(serverFlags()).join()}`])
      : await run(await stableCopy(binary), [...install, '--transport=stdio', ...serverFlags()]);
  // The command line's hint on starting the server names commands that the user may not have.
  void window.showInformationMessage(output.replace(/(?<=must be running).*/, ': run "da-mcp: Start HTTP Server".'));
  if (warnings) void window.showWarningMessage(warnings);
}
