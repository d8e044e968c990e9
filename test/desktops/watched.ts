// A server with a private desktop, and the ways in which a person and an operator reach it.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Agent, BINARY } from './client.ts';
import { startHttpServer } from './http-server.ts';
import { PrivateDesktop } from './private-desktop.ts';
import { childrenOf, processesWith, until } from './processes.ts';

/** A user with an empty home and no screen. */
export function newUser(env = {}) {
  const user = new PrivateDesktop(env);
  onTestFinished(() => user.stop());
  return user;
}

export const xvfbOf = (server) => processesWith(childrenOf(server).flatMap(childrenOf), 'Xvfb')[0];

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function connectTo({ origin, token }, options = {}, query = '') {
  const agent = await Agent.overHttp(`${origin}/${token}${query}`, {}, options);
  onTestFinished(() => agent.stop());
  return agent;
}

export async function startUnattended(flags: string[] = [], user = newUser()) {
  const server = await startHttpServer(user, '--headless', '800x600', ...flags);
  return { user, ...server, agent: await connectTo(server) };
}

export async function watchAddresses(user, ...flags) {
  return (await until('a live view', () => user.run(BINARY, 'watch', ...flags))).trim().split('\n');
}

/** Opens an xterm on the agent's desktop that keeps all that it is sent, mouse buttons included. */
export async function launchRecorder(agent, folder, title = 'Recorder') {
  const file = join(folder, `typed-${Math.random()}`);
  const script = 'stty raw -echo; printf "\\033[?1000h\\033[?1006h"; exec cat > "$0"';
  const look = ['-u8', '-bg', '#c81e5a', '-geometry', '80x24+0+0', '-T', title];
  await agent.call('da_launch', { argv: ['xterm', ...look, '-e', 'sh', '-c', script, file], detached: false });
  await agent.call('da_wait_for_window', { title, timeoutMs: 60_000 });
  await until('the recorder', () => existsSync(file));
  return () => readFileSync(file, 'utf8');
}
