// The real WebKitWebDriver, on a port that the test chose. MiniBrowser stands for a Tauri app: both are WebKitGTK.

import { once } from 'node:events';
import { globSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { until } from '../../desktops/processes.ts';
import type { X11Desktop } from '../../desktops/x11.ts';

export const MINI_BROWSER = globSync(['/usr/{lib/*,lib,libexec}/webkit{2gtk-4.1,gtk-6.0}/MiniBrowser'])[0];
export const BROWSER_CAPABILITIES = { 'webkitgtk:browserOptions': { binary: MINI_BROWSER, args: ['--automation'] } };
/** Xvfb has no GPU. */
export const WEBKIT_ENV = { WEBKIT_DISABLE_COMPOSITING_MODE: '1' };

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function request(method: string, url: string, body?: object) {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  return (await response.json()).value;
}

export async function startWebKitDriver(desktop: X11Desktop) {
  const port = await freePort();
  desktop.open(['WebKitWebDriver', `--port=${port}`, '--host=127.0.0.1'], { env: WEBKIT_ENV });
  const url = `http://127.0.0.1:${port}`;
  await until('the driver', () => request('GET', `${url}/status`));
  return url;
}
