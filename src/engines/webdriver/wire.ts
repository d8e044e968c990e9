// One W3C WebDriver request. It follows no redirect, uses no proxy, and is never sent twice.
import { Agent, type IncomingMessage, request } from 'node:http';
import * as z from 'zod';
import { DaError, type ErrorCode, messageOf, quote, systemCodeOf } from '../../base/errors.ts';

export type Method = 'GET' | 'POST' | 'DELETE';

const MAX_REPLY_BYTES = 2 ** 27;
/**
 * No connection is reused: if a reused one turned out to be closed, nobody could tell whether the command had arrived.
 */
const agent = new Agent({ keepAlive: false });
/**
 * tauri-driver passes this header on. Told to close, WebKit's driver drops the connection that tauri-driver goes on to
 * reuse, and the next command is lost. The agent still closes its own end.
 */
const KEEP_ALIVE = { connection: 'keep-alive' };
const JSON_BODY = { 'content-type': 'application/json; charset=utf-8' };

const replySchema = z.object({ value: z.unknown() });
const failureSchema = z.object({ error: z.string(), message: z.string().catch('') });

const GONE = ['NO_DISPLAY', 'Start the app again with da_tauri_launch, or use da_tauri_attach.'] as const;
const CHANGED = ['STALE', 'Look at the page again.'] as const;
const UNREACHED = ['NOT_FOUND', 'Close what covers the element, or wait for it with da_tauri_wait.'] as const;
const LATE = ['TIMEOUT', 'It was not sent again. Check what was done before you repeat it.'] as const;
const LACKING = ['UNSUPPORTED', 'Use another tool for this step.'] as const;
const MEANINGS = new Map<string, readonly [ErrorCode, string]>([
  ['invalid session id', GONE],
  [
    'session not created',
    ['NO_DISPLAY', 'Check that the app starts by hand, and that the driver has no session open.'],
  ],
  ['no such window', CHANGED],
  ['no such frame', CHANGED],
  ['stale element reference', CHANGED],
  ['element click intercepted', UNREACHED],
  ['element not interactable', UNREACHED],
  ['move target out of bounds', ['OUT_OF_BOUNDS', 'Take a new screenshot.']],
  ['unexpected alert open', ['INTERRUPTED', 'The page had a dialog open, which drivers dismiss. Look again.']],
  ['timeout', LATE],
  ['script timeout', LATE],
  ['unknown command', LACKING],
  ['unsupported operation', LACKING],
]);

/** An error that the driver reported, under the protocol's name for it. */
export class DriverError extends DaError {
  readonly kind: string;

  constructor(kind: string, message: string) {
    const [code, nextStep] = /unload/.test(message)
      ? CHANGED
      : (MEANINGS.get(kind) ?? ['INTERNAL', 'Check the app with da_tauri_status.']);
    super(code, `the driver answered ${quote(kind)}${message && `: ${quote(message.split('\n')[0], 300)}`}`, nextStep);
    this.kind = kind;
  }
}

async function bodyOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new Error('its reply is too large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function valueIn(text: string, url: URL, status = 0): unknown {
  let value: unknown;
  try {
    ({ value } = replySchema.parse(JSON.parse(text)));
  } catch {
    throw new DaError(
      'UNSUPPORTED',
      `${url.origin} did not answer as a WebDriver server (status ${status})`,
      'Check the port.',
    );
  }
  if (status === 200) return value;
  const { error, message } = failureSchema.catch({ error: `status ${status}`, message: '' }).parse(value);
  throw new DriverError(error, message);
}

export async function send(method: Method, url: URL, body: object | undefined, limitMs: number): Promise<unknown> {
  const signal = AbortSignal.timeout(limitMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(url, { method, agent, signal, headers: { ...KEEP_ALIVE, ...(body && JSON_BODY) } })
        .on('response', resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body)),
    );
    return valueIn(await bodyOf(response), url, response.statusCode);
  } catch (error) {
    if (error instanceof DaError) throw error;
    if (signal.aborted) throw new DaError(LATE[0], `the driver did not answer in ${limitMs / 1000} s`, LATE[1]);
    if (systemCodeOf(error) === 'ECONNREFUSED')
      throw new DaError(
        'NO_DISPLAY',
        `no driver listens at ${url.origin}`,
        'Start it, or the app that embeds it, and check the port.',
      );
    throw new DaError('INTERRUPTED', `the driver at ${url.origin} broke off (${messageOf(error)})`, LATE[1]);
  }
}
