import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { flagsFor } from '../../base/settings.ts';
import { ownCommand } from '../../install/self.ts';
import { type Flags, makeSessionFolder, readRecord, sessionFile } from './record.ts';

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 10;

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
  const [program, ...first] = ownCommand();
  makeSessionFolder();
  const logFile = sessionFile(name, 'log');
  const log = openSync(logFile, 'w', 0o600);
  const server = spawn(program, [...first, 'session', 'serve', name, `--idle-minutes=${idleMinutes}`, ...flags], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', log],
  });
  closeSync(log);
  let failure: string | undefined;
  server.unref();
  server.on('error', ({ message }) => {
    failure = message;
  });
  // A server that loses the race against another command's ends with 0, and the winner serves both.
  server.on('exit', (code) => {
    if (code !== 0) failure = readFileSync(logFile, 'utf8').trim();
  });
  for (const end = performance.now() + START_TIMEOUT_MS; failure === undefined && performance.now() < end; ) {
    const session = await open();
    if (session) return session;
    await sleep(POLL_MS);
  }
  server.kill();
  throw new Error(`The session ${name} did not start. ${failure ?? `Its log is ${logFile}.`}`);
}
