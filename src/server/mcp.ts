import { type CallToolResult, Server } from '@modelcontextprotocol/server';
import { messageOf } from '../base/errors.ts';
import { NAME, VERSION } from '../base/product.ts';
import type { Client } from '../desktop/client.ts';
import { imagesOf, type ToolResult, textOf } from '../tools/tool.ts';
import { INSTRUCTIONS } from './instructions.ts';
import type { Pipeline } from './pipeline.ts';
import { listed } from './tool-listing.ts';

function toMcp(result: ToolResult): CallToolResult {
  const images = imagesOf(result).map(({ format, data }) => ({
    type: 'image' as const,
    mimeType: `image/${format}`,
    data: data.toString('base64'),
  }));
  return {
    content: [...images, { type: 'text', text: textOf(result) }],
    ...('data' in result && { structuredContent: result.data }),
  };
}

/** Holds no state of its own. It is the SDK's plain server, because the pipeline checks the arguments. */
export function createMcpServer(pipeline: Pipeline, client: Client = pipeline.client()): Server {
  const server = new Server(
    { name: NAME, version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({ tools: pipeline.tools.map(listed) }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    pipeline
      .call(params.name, params.arguments, { signal: mcpReq.signal, client })
      .then(
        toMcp,
        (error: unknown): CallToolResult => ({ isError: true, content: [{ type: 'text', text: messageOf(error) }] }),
      ),
  );
  return server;
}
