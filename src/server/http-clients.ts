// Tells the clients of one HTTP server apart. All of them hold the same token, so this prevents mix-ups, not attacks.
import { hash, randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { CLIENT_INFO_META_KEY } from '@modelcontextprotocol/server';

export const SESSION_HEADER = 'mcp-session-id';

/** The parts of a JSON-RPC message that say who sent it. The SDK checks the rest. */
interface Message {
  readonly method?: unknown;
  readonly params?: { readonly clientInfo?: ClientInfo; readonly _meta?: Partial<Record<string, ClientInfo>> };
}

interface ClientInfo {
  readonly name?: unknown;
  readonly version?: unknown;
}

export interface Identity {
  readonly id: string;
  /** As the client introduces itself, if it does in this message. */
  readonly name?: string;
  /** To be sent back in the session header, which the client then repeats. */
  readonly newSession?: string;
}

const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url');

/**
 * A label in the address (`?client=`) comes first. Up to its 2025 revisions, the protocol has a session header. Later
 * ones have none, which leaves the client's address and its description of itself. A connection would not do, since
 * clients open several and proxies share them.
 */
export function identify(request: IncomingMessage, label: string | null, body: unknown): Identity {
  const { method, params } = (body ?? {}) as Message;
  const info = params?._meta?.[CLIENT_INFO_META_KEY] ?? params?.clientInfo;
  const name = typeof info?.name === 'string' ? info.name : undefined;
  if (label) return { id: digest('label', label), name };
  const newSession = method === 'initialize' ? randomUUID() : undefined;
  const session = newSession ?? request.headers[SESSION_HEADER];
  if (session) return { id: digest('session', session), name, newSession };
  return { id: digest(request.socket.remoteAddress, request.headers['user-agent'], name, info?.version), name };
}
