// The HTTP plumbing that the MCP server and the live view share.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http, { type OutgoingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, systemCodeOf, UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';

/** A body has no time limit here, because a large file may take long. Each route that reads one sets its own. */
const SLOW_REQUEST_LIMITS = {
  headersTimeout: 10_000,
  requestTimeout: 0,
  connectionsCheckingInterval: 1000,
  keepAliveTimeout: 65_000,
};

/** It closes the connection, so that a body which nobody reads cannot hold it. */
export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers: OutgoingHttpHeaders = {},
): void {
  response
    .writeHead(status, { 'content-type': 'application/json', connection: 'close', ...headers })
    .end(JSON.stringify(body));
}

export async function createListener({ tlsCert, tlsKey }: Settings, handler: RequestListener): Promise<http.Server> {
  if (!tlsCert && !tlsKey) return http.createServer(SLOW_REQUEST_LIMITS, handler);
  if (!tlsCert || !tlsKey) throw new UsageError('DA_MCP_TLS_CERT and DA_MCP_TLS_KEY go together. Set both.');
  const https = await import('node:https');
  try {
    return https.createServer(
      {
        ...SLOW_REQUEST_LIMITS,
        handshakeTimeout: SLOW_REQUEST_LIMITS.headersTimeout,
        cert: readFileSync(tlsCert),
        key: readFileSync(tlsKey),
      },
      handler,
    );
  } catch (error) {
    throw new UsageError(
      `DA_MCP_TLS_CERT and DA_MCP_TLS_KEY must name a PEM certificate and its key (${messageOf(error)}).`,
    );
  }
}

/** Gives the port that it got. `flags` are those that set the host and the port, for the error. */
export async function listen(
  server: http.Server,
  { httpHost, port }: Pick<Settings, 'httpHost' | 'port'>,
  flags: { readonly host: string; readonly port: string },
): Promise<number> {
  await once(server.listen(port, httpHost), 'listening').catch((error: unknown) => {
    throw new Error(
      systemCodeOf(error) === 'EADDRINUSE'
        ? `Port ${port} on ${httpHost} is taken, perhaps by another da-mcp. Stop that, or choose another with ${flags.port}.`
        : `Cannot listen on port ${port} of ${httpHost} (${messageOf(error)}). Check ${flags.host} and ${flags.port}.`,
    );
  });
  return (server.address() as AddressInfo).port;
}
