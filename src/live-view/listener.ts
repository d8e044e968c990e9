import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { AssetName, ReadAsset } from '../base/assets.ts';
import { messageOf } from '../base/errors.ts';
import { userFolders } from '../base/folders.ts';
import { NAME } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { controlOf } from '../safety/person/control.ts';
import { isOwnHost, originOf, ownNames } from '../server/address.ts';
import { createListener, listen, sendJson } from '../server/listener.ts';
import { newToken, TokenFile } from '../server/token.ts';
import type { Addresses } from './addresses.ts';
import type { ViewerHub, ViewerHubParts } from './viewer-hub.ts';

const FILES = new Map<string, readonly [asset: AssetName, type: string]>([
  ['/', ['live-view.html', 'text/html']],
  ['/live-view.js', ['live-view.js', 'text/javascript']],
  ['/live-view.css', ['live-view.css', 'text/css']],
]);
const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
  connection: 'close',
};

/** On a fixed port the secrets are kept, so that an open page finds its way back after a restart. */
function secretFor(role: keyof Addresses, port: number): Promise<string> | string {
  return port === 0 ? newToken() : new TokenFile(join(userFolders().config, `watch-${port}-${role}`)).obtain();
}

/** The page holds no secret and shows nothing by itself, so anyone may load it. */
function sendPage(request: IncomingMessage, response: ServerResponse, readAsset: ReadAsset): void {
  const file = FILES.get((request.url ?? '').split('?')[0]);
  if (file)
    response.writeHead(200, { ...PAGE_HEADERS, 'content-type': `${file[1]}; charset=utf-8` }).end(readAsset(file[0]));
  else sendJson(response, 404, { error: `\`${NAME} watch\` prints the address to use.` });
}

/** Browsers let any site open a WebSocket, and say in `Origin` which one did. */
function isFromOwnPage({ headers: { origin, host } }: IncomingMessage): boolean {
  const page = URL.parse(origin ?? '');
  return origin === undefined || (page !== null && page.host === URL.parse(`${page.protocol}//${host}`)?.host);
}

/** Listens where `address` says, and enters the view in the list of running servers. */
export async function listenForViewers(address: Settings, parts: ViewerHubParts): Promise<{ close(): Promise<void> }> {
  const { readAsset, log } = parts.services;
  const [view, control] = await Promise.all([secretFor('view', address.port), secretFor('control', address.port)]);
  let hub: Promise<ViewerHub> | undefined;

  const server = await createListener(address, (request, response) => {
    if (isOwnHost(request, ownNames(address))) sendPage(request, response, readAsset);
    else sendJson(response, 403, { error: 'This host name is not among those in DA_MCP_ALLOWED_HOSTS.' });
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => undefined);
    if (!isOwnHost(request, ownNames(address)) || !isFromOwnPage(request)) {
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => socket.destroy());
      return;
    }
    hub ??= import('./viewer-hub.ts').then(({ ViewerHub }) => new ViewerHub(parts, { view, control }));
    hub
      .then((open) => open.admit(request, socket, head))
      .catch((error: unknown) => {
        log('error', `The live view failed: ${messageOf(error)}`);
        socket.destroy();
      });
  });
  const port = await listen(server.unref(), address, { host: '--watch-host', port: '--watch-port' });

  // Browsers send the part after "#" to no server.
  const page = `${originOf({ ...address, port })}/#`;
  const addresses: Addresses = { view: page + view, control: page + control };
  const { registration } = controlOf(parts.services);
  registration.update({ liveView: JSON.stringify(addresses) });
  registration.flush();
  return {
    async close() {
      server.close();
      await (await hub)?.close();
    },
  };
}
