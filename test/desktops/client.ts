import { resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import { type CallToolResult, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { assetName } from '../../src/base/product.ts';
import { footprintOf, until } from './processes.ts';

export const binaryFor = (target: string): string => resolve(import.meta.dirname, '../../dist', assetName(target));
export const BINARY = binaryFor(`${process.platform}-${process.arch}`);

export interface Reply<Data = Record<string, unknown>> {
  readonly isError: boolean;
  readonly text: string;
  readonly data: Data;
  readonly image?: { readonly mimeType: string; readonly bytes: Buffer };
}

export interface StartOptions {
  readonly argv?: readonly string[];
  readonly env?: Record<string, string>;
  readonly cwd?: string;
  readonly client?: ConstructorParameters<typeof Client>[1];
}

function replyOf<Data>({ content, isError = false, structuredContent }: CallToolResult): Reply<Data> {
  const image = content.find((part) => part.type === 'image');
  return {
    isError,
    text: content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'),
    data: structuredContent as Data,
    image: image && { mimeType: image.mimeType, bytes: Buffer.from(image.data, 'base64') },
  };
}

/** A server, seen through the official MCP client. */
export class Agent {
  readonly client: Client;
  pid = 0;
  /** What the server has written to stderr. */
  log = '';

  constructor(options: StartOptions['client']) {
    this.client = new Client({ name: 'da-mcp-tests', version: '1' }, options);
  }

  static async start({ argv: [command, ...args] = [BINARY], env, cwd, client }: StartOptions = {}): Promise<Agent> {
    const agent = new Agent(client);
    const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
    transport.stderr?.on('data', (chunk) => {
      agent.log += chunk;
    });
    await agent.client.connect(transport);
    agent.pid = transport.pid ?? 0;
    return agent;
  }

  static async overHttp(
    url: string,
    headers: Record<string, string> = {},
    client: StartOptions['client'] = {},
  ): Promise<Agent> {
    const agent = new Agent(client);
    await agent.client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    return agent;
  }

  /** Over a socket that carries a server's stdio. */
  static async over(socket: Duplex): Promise<Agent> {
    const agent = new Agent({});
    await agent.client.connect(new StdioServerTransport(socket, socket));
    return agent;
  }

  async try<Data = Record<string, unknown>>(
    name: string,
    args: Record<string, unknown> = {},
    signal?: AbortSignal,
  ): Promise<Reply<Data>> {
    return replyOf(await this.client.callTool({ name, arguments: args }, { signal, timeout: 120_000 }));
  }

  /** Throws the tool's error. */
  async call<Data = Record<string, unknown>>(
    name: string,
    args: Record<string, unknown> = {},
    signal?: AbortSignal,
  ): Promise<Reply<Data>> {
    const reply = await this.try<Data>(name, args, signal);
    if (reply.isError) throw new Error(reply.text);
    return reply;
  }

  /** The first outline of the front window that has this. */
  async outlineWith(wanted: string | RegExp): Promise<string> {
    const look = async (): Promise<string> => {
      const { text } = await this.call('da_snapshot');
      if (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)) return text;
      throw new Error(text);
    };
    return until(`an outline with ${wanted}`, look, 60_000);
  }

  residentMegabytes(): number {
    return footprintOf(this.pid).megabytes;
  }

  stop(): Promise<void> {
    return this.client.close();
  }
}
