import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BINARY } from './client.ts';
import { until } from './processes.ts';
import type { X11Desktop } from './x11.ts';

export interface HttpServer {
  readonly pid: number;
  readonly origin: string;
  readonly token: string;
  readonly tokenFile: string;
  log(): string;
}

/** Starts the binary on a free port. It ends with the desktop. */
export async function startHttpServer(
  desktop: Pick<X11Desktop, 'home' | 'open'>,
  ...flags: string[]
): Promise<HttpServer> {
  let log = '';
  const { pid = 0, stderr } = desktop.open([BINARY, '--http', '--port', '0', ...flags], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  stderr?.on('data', (chunk) => {
    log += chunk;
  });
  const [, origin] = await until('the server to listen', () => /Listening on (\S+)\/mcp/.exec(log));
  const usualFile = join(desktop.home, '.config/da-mcp/token');
  const tokenFile = [`${usualFile}-${new URL(origin).port}`].find(existsSync) ?? usualFile;
  return { pid, origin, tokenFile, token: readFileSync(tokenFile, 'utf8'), log: () => log };
}
