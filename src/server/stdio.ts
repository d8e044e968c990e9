import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Log } from '../base/log.ts';
import { createMcpServer } from './mcp.ts';
import type { Pipeline } from './pipeline.ts';

/** Resolves when the client has gone. */
export function serveOverStdio(pipeline: Pipeline, log: Log): Promise<void> {
  const transport = new StdioServerTransport();
  // A parser's message quotes its input, which may hold typed text.
  serveStdio(() => createMcpServer(pipeline), {
    transport,
    onerror: (error) => log('warn', `A message could not be handled (${error.name}).`),
  });
  return new Promise((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}
