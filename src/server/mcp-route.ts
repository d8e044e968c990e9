import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { tryParseJson } from '../base/json.ts';
import type { Log } from '../base/log.ts';
import { identify, SESSION_HEADER } from './http-clients.ts';
import { sendJson } from './listener.ts';
import { createMcpServer } from './mcp.ts';
import type { Pipeline } from './pipeline.ts';

/** The same limit as for a message over stdio. */
const MAX_BODY_BYTES = 10 * 2 ** 20;
const BODY_TIMEOUT_MS = 30_000;
const MAX_NAME_LENGTH = 100;

type Route = (request: IncomingMessage, response: ServerResponse, query: URLSearchParams) => Promise<void>;

/** Undefined if it is too large. The SDK would read it through web streams, which takes longer than a click. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return undefined;
  const timer = setTimeout(() => request.destroy(), BODY_TIMEOUT_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) return undefined;
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(timer);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function refuse(response: ServerResponse, status: number, code: number, message: string): void {
  sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code, message } });
}

/** Serves MCP to requests that have shown the token. */
export function mcpRoute(pipeline: Pipeline, log: Log): Route {
  const onerror = (error: Error): void => log('debug', `A request could not be handled (${error.name}).`);
  const options = { maxRequestBodySize: MAX_BODY_BYTES, onerror };
  const serve = toNodeHandler(
    createMcpHandler(({ authInfo }) => createMcpServer(pipeline, pipeline.client(authInfo?.clientId)), options),
    options,
  );
  return async (request, response, query) => {
    // Nothing past this point sees the token, so nothing can log it.
    request.url = '/mcp';
    delete request.headers.authorization;
    if (request.method !== 'POST') return serve(request, response);
    const text = await readBody(request);
    if (text === undefined)
      return refuse(response, 413, INVALID_REQUEST, `The body is larger than ${MAX_BODY_BYTES} bytes.`);
    const body = tryParseJson(text);
    if (body === undefined) return refuse(response, 400, PARSE_ERROR, 'The body is not JSON.');

    const { id, name, newSession } = identify(request, query.get('client'), body);
    if (name) pipeline.client(id).name = name.slice(0, MAX_NAME_LENGTH);
    if (newSession) response.setHeader(SESSION_HEADER, newSession);
    return serve(Object.assign(request, { auth: { token: '', clientId: id, scopes: [] } }), response, body);
  };
}
