import { createHash, type Hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { getCACertificates } from 'node:tls';
import { messageOf, systemCodeOf } from '../base/errors.ts';
import { NAME, VERSION } from '../base/product.ts';

const MAX_REDIRECTS = 5;
const MAX_TEXT_BYTES = 2 ** 21;

export interface Transfer {
  /** How long the server may stay silent. */
  readonly stallMs: number;
  readonly onProgress?: (bytes: number, total: number) => void;
}

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** The proxy variables as curl reads them. Node knows neither ALL_PROXY nor an address without a scheme. */
function proxyVariables(): NodeJS.ProcessEnv {
  const { https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY, no_proxy, NO_PROXY } = process.env;
  const proxy = https_proxy || HTTPS_PROXY || all_proxy || ALL_PROXY;
  if (!proxy) return {};
  if (/^socks\w*:\/\//i.test(proxy))
    throw new Error('a SOCKS proxy is not supported; set HTTPS_PROXY to an HTTP proxy');
  return { HTTPS_PROXY: proxy.includes('://') ? proxy : `http://${proxy}`, NO_PROXY: no_proxy || NO_PROXY };
}

function request(url: URL, stallMs: number): Promise<IncomingMessage> {
  const isSecure = url.protocol === 'https:';
  if (!isSecure && !(url.protocol === 'http:' && isLoopback(url)))
    throw new Error(`${url.origin} is not HTTPS, so it is refused`);
  const ca = [...getCACertificates('default'), ...getCACertificates('system')];
  // Node has had proxyEnv since 22.21, but its types for 22 lack it.
  const options = { proxyEnv: isSecure ? proxyVariables() : {}, ca, timeout: stallMs };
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

/** GitHub tells of its secondary rate limit with a 403 that has only a `retry-after`, or only words in its body. */
async function refusal(response: IncomingMessage): Promise<Error> {
  const { statusCode, statusMessage, headers } = response;
  const answer = `the server answered ${statusCode} ${statusMessage}`;
  const isUsedUp = headers['x-ratelimit-remaining'] === '0';
  const start =
    statusCode === 403
      ? await response[Symbol.asyncIterator]()
          .next()
          .catch(() => undefined)
      : undefined;
  const isSecondary = statusCode === 403 && ('retry-after' in headers || /rate limit/i.test(String(start?.value)));
  if (statusCode !== 429 && !isUsedUp && !isSecondary) return new Error(answer);
  const untilReset = isUsedUp ? Number(headers['x-ratelimit-reset']) - Date.now() / 1000 : 60;
  const seconds = Number(headers['retry-after'] ?? untilReset);
  return new Error(
    `${answer}, as its rate limit is used up; try again ${seconds > 0 ? `in ${Math.ceil(seconds / 60)} min` : 'later'}`,
  );
}

async function open(address: string, stallMs: number): Promise<IncomingMessage> {
  let url = new URL(address);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await request(url, stallMs);
    if (response.statusCode === 200) return response;
    const { location } = response.headers;
    if (!location) throw await refusal(response).finally(() => response.destroy());
    response.destroy();
    url = new URL(location, url);
  }
  throw new Error('it redirects too often');
}

function causeOf(error: unknown): string {
  const code = systemCodeOf(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return 'the disk is full';
  return code === 'ECONNRESET' ? 'the connection was cut' : messageOf(error) || String(code);
}

async function fetchInto<T>(
  address: string,
  consume: (chunks: AsyncIterable<Buffer>) => Promise<T>,
  maxBytes: number,
  { stallMs, onProgress }: Transfer,
  hash?: Hash,
): Promise<T> {
  try {
    const response = await open(address, stallMs);
    const total = Number(response.headers['content-length'] ?? 0);
    async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      let bytes = 0;
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (Math.max(bytes, total) > maxBytes) throw new Error(`it is larger than ${maxBytes} bytes`);
        hash?.update(chunk);
        onProgress?.(bytes, total);
        yield chunk;
      }
    }
    return await consume(counted(response)).finally(() => response.destroy());
  } catch (error) {
    // A URL may hold a password.
    throw new Error(`Could not get ${address.replace(/\/\/[^/]*@/, '//')}: ${causeOf(error)}.`);
  }
}

/** Returns the file's SHA-256, once it is on the disk. */
export async function downloadFile(
  address: string,
  file: string,
  maxBytes: number,
  transfer: Transfer,
): Promise<string> {
  const hash = createHash('sha256');
  // Unlike a write stream, this cannot still create the file after a failure has been cleaned up.
  await fetchInto(address, (chunks) => writeFile(file, chunks, { flush: true }), maxBytes, transfer, hash);
  return hash.digest('hex');
}

export function downloadText(address: string, { stallMs }: Transfer): Promise<string> {
  return fetchInto(address, text, MAX_TEXT_BYTES, { stallMs });
}
