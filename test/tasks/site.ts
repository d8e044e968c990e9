import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';

/** Serves a page of this folder. `argv` opens it, and `posted` holds what it has sent. */
export async function serveSite(page: string, home: string): Promise<{ argv: string[]; posted: string[] }> {
  const posted: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') posted.push(await text(request));
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      request.method === 'POST'
        ? '<title>Welcome</title><h1>You are registered</h1>'
        : readFileSync(join(import.meta.dirname, page)),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    posted,
    argv: [
      chromiumPath(),
      ...CHROMIUM_FLAGS,
      `--user-data-dir=${home}/chromium`,
      '--window-size=1000,700',
      `--app=${url}`,
    ],
  };
}
