import { type ChildProcess, spawn } from 'node:child_process';
import { appendFileSync, closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { flagsFor } from '../../base/settings.ts';
import { ownCommand } from '../../install/self.ts';
import { type Flags, makeSessionFolder, readRecord, sessionFile } from './record.ts';

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 10;

function spawnServer(args: readonly string[], logFile: string): ChildProcess {
  const [program, ...first] = ownCommand();
  makeSessionFolder();
  const log = openSync(logFile, 'a', 0o600);
  const server = spawn(program, [...first, ...args], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', log],
  });
  closeSync(log);
  server.on('error', ({ message }) => appendFileSync(logFile, message)).unref();
  return server;
}

/** Starts the session's server in the background, and returns what `open` gives once that listens. */
export async function startSession<Session>(
  name: string,
  given: Flags,
  idleMinutes: number,
  open: () => Promise<Session | undefined>,
): Promise<Session> {
  const earlier = readRecord(name);
  if (earlier)
    console.error(`The session ${name} had ended, so its refs and any private desktop are gone. It starts anew.`);
  // Of two flags for one setting, the later one counts.
  const flags = [...(earlier?.flags ?? []), ...flagsFor(process.env, given)];
  const args = ['session', 'serve', name, `--idle-minutes=${idleMinutes}`, ...flags];
  const logFile = sessionFile(name, 'log');
  let server = spawnServer(args, logFile);
  for (const end = performance.now() + START_TIMEOUT_MS; performance.now() < end; await sleep(POLL_MS)) {
    const { exitCode, signalCode } = server;
    const session = await open();
    if (session) return session;
    // A server ends with 0 if another has the name. That one may be about to listen, or about to end.
    if (exitCode === 0) server = spawnServer(args, logFile);
    else if ((exitCode ?? signalCode) !== null) break;
  }
  server.kill();
  throw new Error(`The session ${name} did not start. ${readFileSync(logFile, 'utf8').trim()}`);
}
