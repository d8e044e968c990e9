import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { hostHeaderValidation, originValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, PARSE_ERROR } from '@modelcontextprotocol/server';
import { messageOf, systemCodeOf, UsageError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { NAME, VERSION } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { isLoopback, originOf, ownNames } from './address.ts';
import { createMcpServer } from './mcp.ts';
import type { Pipeline } from './pipeline.ts';
import { TokenFile } from './token.ts';

/** As over stdio. */
const LARGEST_BODY_BYTES = 10 * 2 ** 20;
/** These limit how slowly a request may arrive, not how long its answer may take. */
const SLOW_REQUEST_LIMITS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 1000,
  keepAliveTimeout: 65_000,
};

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

function answer(response: ServerResponse, status: number, body: object, headers = {}): void {
  response
    .writeHead(status, { 'content-type': 'application/json', connection: 'close', ...headers })
    .end(JSON.stringify(body));
}

function createHandler(pipeline: Pipeline, settings: Settings, tokens: TokenFile, log: Log): Handler {
  const onerror = (error: Error): void => log('debug', `A request could not be handled (${error.name}).`);
  const limits = { maxRequestBodySize: LARGEST_BODY_BYTES, onerror };
  const serveMcp = toNodeHandler(
    createMcpHandler(() => createMcpServer(pipeline), limits),
    limits,
  );
  return (request, response) => {
    const names = ownNames(settings);
    if (!hostHeaderValidation(names)(request, response) || !originValidation(names)(request, response)) return;
    const path = (request.url ?? '').split('?')[0].replace(/^\/|\/$/g, '');
    if (path === 'health') return answer(response, 200, { ok: true, name: NAME, version: VERSION });
    const presented = path === 'mcp' ? (/^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '') : path;
    if (!tokens.accepts(presented)) {
      return answer(
        response,
        401,
        { error: 'The token is missing or wrong. `da-mcp token` prints the address to use.' },
        { 'www-authenticate': 'Bearer' },
      );
    }
    // Nothing past this point sees the token, so nothing can log it.
    request.url = '/mcp';
    delete request.headers.authorization;
    // The SDK reads a body through web streams, which takes longer than a click. It still gets those that it must limit.
    const isSmall = Number(request.headers['content-length']) <= LARGEST_BODY_BYTES && request.method === 'POST';
    if (!isSmall) return void serveMcp(request, response);
    json(request).then(
      (body) => serveMcp(request, response, body),
      () =>
        answer(response, 400, {
          jsonrpc: '2.0',
          id: null,
          error: { code: PARSE_ERROR, message: 'The body is not JSON.' },
        }),
    );
  };
}

function createListener({ tlsCert, tlsKey }: Settings, handler: Handler): http.Server {
  if (!tlsCert && !tlsKey) return http.createServer(SLOW_REQUEST_LIMITS, handler);
  if (!tlsCert || !tlsKey) throw new UsageError('DA_MCP_TLS_CERT and DA_MCP_TLS_KEY go together. Set both.');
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

/** Serves until the process is told to stop. */
export async function serveOverHttp(pipeline: Pipeline, settings: Settings, log: Log): Promise<void> {
  const { httpHost, port, tlsCert, tokenPath } = settings;
  const tokens = new TokenFile(tokenPath);
  const server = createListener(settings, createHandler(pipeline, settings, tokens, log));
  await tokens.obtain();
  await once(server.listen(port, httpHost), 'listening').catch((error: unknown) => {
    if (systemCodeOf(error) === 'EADDRINUSE')
      throw new Error(
        `Port ${port} on ${httpHost} is taken, perhaps by another da-mcp. Stop that, or choose another with --port.`,
      );
    throw new Error(
      `Cannot listen on port ${port} of ${httpHost} (${messageOf(error)}). Check DA_MCP_HTTP_HOST and DA_MCP_PORT.`,
    );
  });
  log(
    'info',
    `Listening on ${originOf({ ...settings, port: (server.address() as AddressInfo).port })}/mcp. \`da-mcp token\` prints the address with its token.`,
  );
  if (!tlsCert && !isLoopback(httpHost))
    log(
      'warn',
      'Without TLS, others on the network can read the token and the screen. Use an SSH tunnel, or --tls-cert.',
    );
  await once(server, 'close');
}
