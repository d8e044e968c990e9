import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** Starts a server on stdio, uses it through the official MCP client, and ends it. */
export async function withServer<T>(
  [command, ...args]: readonly string[],
  use: (client: Client) => Promise<T>,
): Promise<T> {
  const client = new Client({ name: 'da-mcp-build', version: '1' });
  await client.connect(new StdioClientTransport({ command, args }));
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}
