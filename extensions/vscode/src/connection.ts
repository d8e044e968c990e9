import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { LogOutputChannel } from 'vscode';
import { NAME, VERSION } from '../../../src/base/product.ts';
import { SERVER_FOLDER, serverEnvironment } from './server-environment.ts';

/** Starts a server over stdio, which ends when the client closes or this process does. */
export async function connect(command: string, args: string[], log: LogOutputChannel): Promise<Client> {
  const transport = new StdioClientTransport({
    command,
    args,
    env: serverEnvironment(),
    cwd: SERVER_FOLDER,
    stderr: 'pipe',
  });
  transport.stderr?.on('data', (chunk) => log.info(String(chunk).trim()));
  const client = new Client({ name: `${NAME}-vscode`, version: VERSION });
  await client.connect(transport);
  return client;
}
