import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import {
  type CancellationToken,
  LanguageModelDataPart,
  LanguageModelTextPart,
  LanguageModelToolResult,
  type LogOutputChannel,
} from 'vscode';
import { stdioArguments } from './configuration.ts';

function resultOf({ content, isError }: CallToolResult): LanguageModelToolResult {
  const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  if (isError) throw new Error(text);
  const images = content
    .filter((part) => part.type === 'image')
    .map(({ data, mimeType }) => LanguageModelDataPart.image(Buffer.from(data, 'base64'), mimeType));
  return new LanguageModelToolResult([...images, new LanguageModelTextPart(text)]);
}

/** Answers the language-model tools from a server of their own, which starts on the first call. */
export class ChatTools {
  readonly #binary: string;
  readonly #log: LogOutputChannel;
  #client: Promise<Client> | undefined;

  constructor(binary: string, log: LogOutputChannel) {
    this.#binary = binary;
    this.#log = log;
  }

  async call(name: string, args: Record<string, unknown>, token: CancellationToken): Promise<LanguageModelToolResult> {
    const controller = new AbortController();
    const listener = token.onCancellationRequested(() => controller.abort());
    try {
      const client = await this.#connected();
      return resultOf(await client.callTool({ name, arguments: args }, { signal: controller.signal }));
    } finally {
      listener.dispose();
    }
  }

  /** The next call starts a server with the settings of that time. */
  async close(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await (await client?.catch(() => undefined))?.close();
  }

  #connected(): Promise<Client> {
    if (this.#client) return this.#client;
    // The editor takes these tools to only look, so they must not save a file.
    const args = [...stdioArguments(), '--read-only'];
    const client = import('./connection.ts').then(({ connect }) => connect(this.#binary, args, this.#log));
    const forget = (): void => {
      if (this.#client === client) this.#client = undefined;
    };
    client.then((connected) => {
      connected.onclose = forget;
    }, forget);
    this.#client = client;
    return client;
  }
}
