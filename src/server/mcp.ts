import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type Implementation,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { messageOf } from '../base/errors.ts';
import { NAME, VERSION } from '../base/product.ts';
import type { Client } from '../desktop/client.ts';
import { imagesOf, type ToolResult, textOf } from '../tools/tool.ts';
import type { Pipeline } from './pipeline.ts';
import { fitImages, fitText } from './result-budget.ts';

/** Clients give up on a call that has been silent for a while, most of them for a minute. */
const PROGRESS_INTERVAL_MS = 5000;
/**
 * The clients that show their model `structuredContent` in place of the text or, as Codex may, beside it. They get the
 * text alone, which says the same and is compact and within the budget.
 */
const TEXT_ONLY_CLIENTS = /^(claude-code|codex|opencode|visual studio code)/i;

async function toMcp(result: ToolResult, client: Client): Promise<CallToolResult> {
  const { images, note } = await fitImages(imagesOf(result));
  const text = fitText(note ? `${textOf(result)}\n${note}` : textOf(result));
  const hasData = 'data' in result && !TEXT_ONLY_CLIENTS.test(client.name ?? '');
  return {
    content: [
      ...images.map(({ format, data }) => ({
        type: 'image' as const,
        mimeType: `image/${format}`,
        data: data.toString('base64'),
      })),
      { type: 'text', text },
    ],
    ...(hasData && { structuredContent: result.data }),
  };
}

/** Tells a client that has asked for progress how many seconds the call has run, until the timer is cleared. */
function reportProgress({ _meta, notify }: ServerContext['mcpReq']): NodeJS.Timeout | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    progress += PROGRESS_INTERVAL_MS / 1000;
    // A client that has gone cancels the call by itself.
    notify({ method: 'notifications/progress', params: { progressToken, progress } }).catch(() => undefined);
  }, PROGRESS_INTERVAL_MS);
}

/** Serves one client, and holds no state of its own. It is the SDK's plain server, because the pipeline checks the arguments. */
export function createMcpServer(pipeline: Pipeline, client: Client = pipeline.client()): Server {
  const server = new Server(
    { name: NAME, version: VERSION },
    { capabilities: { tools: {} }, instructions: pipeline.instructions },
  );
  const noteName = ({ envelope }: Partial<ServerContext['mcpReq']> = {}): void => {
    // From the protocol's revision of 2026-07-28 on, each request names its client.
    const info = (envelope as Partial<Record<string, Implementation>> | undefined)?.[CLIENT_INFO_META_KEY];
    client.name = (info ?? server.getClientVersion())?.name ?? client.name;
  };
  server.oninitialized = noteName;
  server.setRequestHandler('tools/list', (_, { mcpReq }) => {
    noteName(mcpReq);
    return { tools: pipeline.listing };
  });
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    noteName(mcpReq);
    const timer = reportProgress(mcpReq);
    try {
      const options = { signal: mcpReq.signal, client, isFromMcp: true };
      return await toMcp(await pipeline.call(params.name, params.arguments, options), client);
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: fitText(messageOf(error)) }] };
    } finally {
      clearInterval(timer);
    }
  });
  return server;
}
