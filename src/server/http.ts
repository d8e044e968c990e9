import { once } from 'node:events';
import { rmSync } from 'node:fs';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { hostHeaderValidation, originValidation } from '@modelcontextprotocol/node';
import { messageOf } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { NAME, VERSION } from '../base/product.ts';
import { DEFAULT_PORT } from '../base/settings/http.ts';
import type { Settings } from '../base/settings.ts';
import { isOwnHost, originOf, ownNames } from './address.ts';
import { createListener, listen, sendJson } from './listener.ts';
import { mcpRoute } from './mcp-route.ts';
import { metricsOf } from './monitoring.ts';
import type { Pipeline } from './pipeline.ts';
import { desktopProbe } from './readiness.ts';
import { claimTokenFile, type TokenFile } from './token.ts';

/** `/mcp` and `/files/PATH` take the token in a header; `/TOKEN` and `/TOKEN/files/PATH` hold it. */
const ROUTE = /^\/(?:(?!files\/)(?<first>[^/]*)\/?)?(?:(?<=\/)files\/(?<file>.*))?$/;

/** Serves MCP, files, health and metrics. */
export class HttpServer {
  readonly #pipeline: Pipeline;
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #serveMcp: ReturnType<typeof mcpRoute>;
  /** Only a private desktop is started at once and probed. On a person's desktop, that could open a consent dialog. */
  readonly #probe: (() => Promise<boolean>) | undefined;
  /** Settles for each request under way once its answer has been sent. */
  readonly #answering = new Set<Promise<unknown>>();
  #tokens: TokenFile | undefined;
  #isDraining = false;

  constructor(pipeline: Pipeline, settings: Settings, log: Log) {
    this.#pipeline = pipeline;
    this.#settings = settings;
    this.#log = log;
    this.#serveMcp = mcpRoute(pipeline, log);
    if (settings.headless && settings.engine === 'system') this.#probe = desktopProbe(pipeline.services.desktop);
  }

  /** Serves until the process is told to stop. */
  async run(): Promise<void> {
    const server = await this.#createServer();
    const port = await listen(server, this.#settings, { host: '--http-host', port: '--port' });
    await this.#claimToken(port);
    if (this.#probe) await this.#pipeline.services.desktop.engine();
    const origin = originOf({ ...this.#settings, port });
    const command = `${NAME} token${port === DEFAULT_PORT ? '' : ` --port ${port}`}`;
    this.#log('info', `Listening on ${origin}/mcp. \`${command}\` prints the address with its token.`);
    await once(server, 'close');
  }

  /** Refuses new requests, and settles once those under way have been answered. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    await Promise.all(this.#answering);
    await this.#pipeline.idle();
  }

  async #createServer(): Promise<Server> {
    const handle = (request: IncomingMessage, response: ServerResponse): void =>
      void this.#route(request, response).catch((error: unknown) => {
        this.#log('debug', `A request broke off (${messageOf(error)}).`);
        response.destroy();
      });
    // A client that asks before it sends its body learns of a refusal at once.
    return (await createListener(this.#settings, handle)).on('checkContinue', handle);
  }

  async #claimToken(port: number): Promise<void> {
    const { file } = await claimTokenFile({ ...this.#settings, port });
    await file.obtain();
    this.#tokens = file;
    if (file.path === this.#settings.tokenPath) return;
    this.#log('info', `Another server has had the usual token, so this one's is in ${file.path}.`);
    if (this.#settings.port === 0) process.once('exit', () => rmSync(file.path, { force: true }));
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, search] = (request.url ?? '').split(/\?(.*)/s);
    const { first, file } = ROUTE.exec(path)?.groups ?? {};
    const names = ownNames(this.#settings);
    // Probes and scrapers may use any host name. That is safe, because what they learn gives no access.
    if (first === 'health' && file === undefined) return this.#sendHealth(response, isOwnHost(request, names));
    if (first === 'metrics' && file === undefined && this.#settings.metrics) return this.#sendMetrics(response);

    response.setHeader('connection', 'close');
    if (!hostHeaderValidation(names)(request, response) || !originValidation(names)(request, response)) return;
    if (this.#isDraining || !this.#tokens)
      return sendJson(response, 503, { error: 'The server is starting or stopping.' }, { 'retry-after': '1' });
    const bearer = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const presented = first === 'mcp' || path.startsWith('/files/') ? bearer : first;
    if (!this.#tokens.accepts(presented ?? '')) {
      const error = `The token is missing or wrong. \`${NAME} token\` prints the address to use.`;
      return sendJson(response, 401, { error }, { 'www-authenticate': 'Bearer' });
    }
    response.setHeader('connection', response.shouldKeepAlive ? 'keep-alive' : 'close');

    // A subscription never ends by itself.
    if (request.headers['mcp-method'] !== 'subscriptions/listen') this.#track(response);
    const query = new URLSearchParams(search);
    if (file !== undefined)
      return (await import('./file-transfer.ts')).transferFile(this.#pipeline, request, response, file, query);
    if (request.headers.expect) response.writeContinue();
    return this.#serveMcp(request, response, query);
  }

  #track(response: ServerResponse): void {
    const answered = new Promise((resolve) => response.once('close', resolve));
    this.#answering.add(answered);
    void answered.then(() => this.#answering.delete(answered));
  }

  async #sendHealth(response: ServerResponse, isOwnName: boolean): Promise<void> {
    const ok = !this.#isDraining && this.#tokens !== undefined && ((await this.#probe?.()) ?? true);
    sendJson(response, ok ? 200 : 503, { ok, ...(isOwnName && { name: NAME, version: VERSION }) });
  }

  async #sendMetrics(response: ServerResponse): Promise<void> {
    const metrics = await metricsOf(this.#pipeline.services);
    const text = await metrics.render(await this.#probe?.());
    response.writeHead(200, { 'content-type': metrics.contentType, connection: 'close' }).end(text);
  }
}
