import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { getCACertificates } from 'node:tls';
import { messageOf, systemCodeOf } from '../base/errors.ts';
import { NAME, VERSION } from '../base/product.ts';

const MOST_REDIRECTS = 5;
const LONGEST_TEXT_BYTES = 2 ** 21;

export interface Transfer {
  /** How long the server may stay silent. */
  readonly stallMs: number;
  readonly onProgress?: (bytes: number, total: number) => void;
}

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

function request(url: URL, stallMs: number): Promise<IncomingMessage> {
  const isSecure = url.protocol === 'https:';
  if (!isSecure && !(url.protocol === 'http:' && isLoopback(url)))
    throw new Error(`${url.origin} is not HTTPS, so it is refused`);
  const ca = [...getCACertificates('default'), ...getCACertificates('system')];
  // Node has had proxyEnv since 22.21, but its types for 22 lack it.
  const options = { proxyEnv: process.env, ca, timeout: stallMs };
  const agent = isSecure && new https.Agent(options);
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const sent = (isSecure ? https : http).get(
      url,
      { agent, timeout: stallMs, headers: { 'user-agent': `${NAME}/${VERSION}` } },
      (answer) => {
        response = answer;
        resolve(answer);
      },
    );
    sent
      .on('error', reject)
      .on('timeout', () => (response ?? sent).destroy(new Error(`it stalled for ${stallMs / 1000} s`)));
  });
}

function refusal({ statusCode, statusMessage, headers }: IncomingMessage): Error {
  const answer = `the server answered ${statusCode} ${statusMessage}`;
  if (statusCode !== 429 && headers['x-ratelimit-remaining'] !== '0') return new Error(answer);
  const seconds = Number(headers['retry-after'] ?? Number(headers['x-ratelimit-reset']) - Date.now() / 1000);
  return new Error(
    `${answer}, as its rate limit is used up; try again ${seconds > 0 ? `in ${Math.ceil(seconds / 60)} min` : 'later'}`,
  );
}

async function open(address: string, stallMs: number): Promise<IncomingMessage> {
  for (let [url, hops] = [new URL(address), 0]; hops <= MOST_REDIRECTS; hops++) {
    const response = await request(url, stallMs);
    if (response.statusCode === 200) return response;
    response.destroy();
    if (!response.headers.location) throw refusal(response);
    url = new URL(response.headers.location, url);
  }
  throw new Error('it redirects too often');
}

function causeOf(error: unknown): string {
  const code = systemCodeOf(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return 'the disk is full';
  return code === 'ECONNRESET' ? 'the connection was cut' : messageOf(error) || String(code);
}

/** Returns the SHA-256 of what it wrote. */
async function fetchInto(
  address: string,
  openSink: () => Writable,
  mostBytes: number,
  { stallMs, onProgress }: Transfer,
): Promise<string> {
  const hash = createHash('sha256');
  try {
    const response = await open(address, stallMs);
    const total = Number(response.headers['content-length'] ?? 0);
    async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      let bytes = 0;
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (Math.max(bytes, total) > mostBytes) throw new Error(`it is larger than ${mostBytes} bytes`);
        hash.update(chunk);
        onProgress?.(bytes, total);
        yield chunk;
      }
    }
    await pipeline(response, counted, openSink());
    return hash.digest('hex');
  } catch (error) {
    // A URL may hold a password.
    throw new Error(`Could not get ${address.replace(/\/\/[^/]*@/, '//')}: ${causeOf(error)}.`);
  }
}

/** Returns the file's SHA-256, once it is on the disk. */
export function downloadFile(address: string, file: string, mostBytes: number, transfer: Transfer): Promise<string> {
  return fetchInto(address, () => createWriteStream(file, { flush: true }), mostBytes, transfer);
}

export async function downloadText(address: string, { stallMs }: Transfer): Promise<string> {
  const chunks: Buffer[] = [];
  const sink = new Writable({ write: (chunk, _, done) => done(void chunks.push(chunk)) });
  await fetchInto(address, () => sink, LONGEST_TEXT_BYTES, { stallMs });
  return Buffer.concat(chunks).toString();
}
