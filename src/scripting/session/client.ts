// The shell's side of a session. Every command loads this file's imports, so the code that starts a session is in
// another.
import { lstatSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { isRunning } from '../../base/processes.ts';
import { SETTINGS } from '../../base/settings.ts';
import { type CallOutput, type CallRequest, print } from '../../cli/call-request.ts';
import {
  type Flags,
  readRecord,
  removeRecord,
  type SessionMessage,
  type SessionRecord,
  sessionNames,
} from './record.ts';

/** Once a session has ended, another user could listen under its socket's name, and would then get what is typed. */
function isOurs({ pid, socket }: SessionRecord): boolean {
  if (!isRunning(pid)) return false;
  try {
    return !process.getuid || lstatSync(dirname(socket)).uid === process.getuid();
  } catch {
    return false;
  }
}

/** Undefined if nothing listens there any more. */
function reach({ socket: path }: SessionRecord): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** Undefined if the server ended before it had answered. */
function exchange(socket: Socket, message: SessionMessage): Promise<CallOutput | undefined> {
  return new Promise((resolve) => {
    let reply = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      reply += chunk;
      if (chunk.endsWith('\n')) resolve(JSON.parse(reply));
    });
    socket.on('close', () => resolve(undefined)).write(`${JSON.stringify(message)}\n`);
  });
}

export interface OpenSession {
  readonly record: SessionRecord;
  readonly socket: Socket;
}

async function open(name: string): Promise<OpenSession | undefined> {
  const record = readRecord(name);
  const socket = record && isOurs(record) ? await reach(record) : undefined;
  return record && socket && { record, socket };
}

export async function callInSession(
  name: string,
  request: CallRequest,
  flags: Flags,
  idleMinutes: number,
): Promise<number> {
  const { record, socket } =
    (await open(name)) ?? (await (await import('./start.ts')).startSession(name, flags, idleMinutes, () => open(name)));
  const environment = Object.fromEntries(
    Object.values(SETTINGS).map(({ variable }) => [variable, process.env[variable]]),
  );
  const output = await exchange(socket, {
    token: record.token,
    call: { request, cwd: process.cwd(), flags, environment },
  });
  if (output) return print(output);
  throw new Error(`The session ${name} ended during the call. Look at the screen before you repeat it.`);
}

export async function closeSession(name: string): Promise<number> {
  if (!readRecord(name)) throw new Error(`There is no session ${name}. \`session list\` shows them.`);
  const session = await open(name);
  if (session) await exchange(session.socket, { token: session.record.token });
  removeRecord(name);
  console.log(`Closed the session ${name}.`);
  return 0;
}

export async function listSessions(): Promise<number> {
  const names = sessionNames();
  if (names.length === 0) console.error('There is no session.');
  for (const name of names) {
    const session = await open(name);
    session?.socket.destroy();
    const { started, flags = [] } = session?.record ?? readRecord(name) ?? {};
    console.log([name, session ? `running, pid ${session.record.pid}` : 'ended', started, flags.join(' ')].join('\t'));
  }
  return 0;
}
