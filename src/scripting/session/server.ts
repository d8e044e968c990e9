// The background server of `call --session`. It answers one line of JSON on each connection.
import { hash, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { assemble } from '../../app/assemble.ts';
import type { ReadAsset } from '../../base/assets.ts';
import { exitCodeOf, messageOf, UsageError } from '../../base/errors.ts';
import { tryLock } from '../../base/lock.ts';
import { createLog } from '../../base/log.ts';
import { NAME } from '../../base/product.ts';
import { flagName } from '../../base/settings/setting.ts';
import { flagsFor, readSettings, SETTINGS, type Settings } from '../../base/settings.ts';
import { answer } from '../../cli/call.ts';
import { type CallOutput, MAX_ARGUMENTS_BYTES } from '../../cli/call-request.ts';
import { closeBeforeExit } from '../../cli/shutdown.ts';
import type { Pipeline } from '../../server/pipeline.ts';
import {
  type Flags,
  makeSessionFolder,
  type SessionCall,
  type SessionMessage,
  type SessionRecord,
  sessionFile,
} from './record.ts';

/** The system's limit for a socket's path is 104 bytes on macOS. */
const MAX_TEMPORARY_FOLDER_BYTES = 70;

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

/** On POSIX, the socket lies in a folder that only its owner can enter, and that goes when the process ends. */
function newSocketPath(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${NAME}-${randomUUID()}`;
  const parent = Buffer.byteLength(tmpdir()) > MAX_TEMPORARY_FOLDER_BYTES ? '/tmp' : tmpdir();
  const folder = mkdtempSync(join(parent, `${NAME}-session-`));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'socket');
}

/** A setting that was silently ignored could be --headless or --read-only. */
function requireSameSettings(name: string, { flags, environment }: SessionCall, settings: Settings): void {
  const wanted = readSettings(environment, flags);
  for (const key of Object.keys(SETTINGS) as (keyof Settings)[]) {
    const { flag, variable } = SETTINGS[key];
    const isGiven = flags[key] !== undefined || Boolean(environment[variable]);
    if (isGiven && key !== 'log' && key !== 'transport' && !isDeepStrictEqual(wanted[key], settings[key]))
      throw new UsageError(
        `The session ${name} was started with another ${flagName(flag)}, so nothing was done. Use a new name, or run \`${NAME} session close ${name}\`.`,
      );
  }
}

function readMessage(socket: Socket): Promise<SessionMessage | undefined> {
  return new Promise<string>((resolve) => {
    let line = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      line += chunk;
      if (chunk.endsWith('\n')) resolve(line);
      else if (line.length > 2 * MAX_ARGUMENTS_BYTES) socket.destroy();
    });
    socket.on('close', () => resolve(''));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

class SessionServer {
  readonly token = randomUUID();
  readonly #name: string;
  readonly #pipeline: Pipeline;
  readonly #end = Promise.withResolvers<void>();
  readonly #idleTimer: NodeJS.Timeout;
  #runningCalls = 0;

  constructor(name: string, pipeline: Pipeline, idleMinutes: number) {
    this.#name = name;
    this.#pipeline = pipeline;
    this.#idleTimer = setTimeout(() => this.#runningCalls === 0 && this.#end.resolve(), idleMinutes * 60_000);
  }

  /** Settles when the session is closed or has been idle for too long. */
  get ended(): Promise<void> {
    return this.#end.promise;
  }

  async serve(socket: Socket): Promise<void> {
    const hangUp = new AbortController();
    socket.on('error', () => undefined).on('close', () => hangUp.abort());
    const message = await readMessage(socket);
    if (!timingSafeEqual(digest(String(message?.token)), digest(this.token))) return void socket.destroy();
    // The command that closes the session waits for this process to end, which closes its socket.
    if (!message?.call) return this.#end.resolve();
    this.#runningCalls++;
    socket.end(`${JSON.stringify(await this.#answer(message.call, hangUp.signal))}\n`);
    this.#runningCalls--;
    this.#idleTimer.refresh();
  }

  async #answer(call: SessionCall, signal: AbortSignal): Promise<CallOutput> {
    try {
      // Relative paths in the arguments are meant from where the command was run.
      process.chdir(call.cwd);
      requireSameSettings(this.#name, call, this.#pipeline.services.settings);
      return await answer(this.#pipeline, call.request, { signal, isSession: true });
    } catch (error) {
      return { stderr: `${NAME}: ${messageOf(error)}`, exitCode: exitCodeOf(error) };
    }
  }
}

export async function serveSession(
  name: string,
  flags: Flags,
  idleMinutes: number,
  readAsset: ReadAsset,
): Promise<number> {
  const file = sessionFile(name, 'json');
  const settings = readSettings(process.env, flags);
  const log = createLog(settings.log, settings.logFormat);
  // The lock lasts as long as this process.
  if (!(await tryLock(`session-${digest(file).toString('hex', 0, 16)}`))) {
    log('info', `The session ${name} is already running.`);
    return 0;
  }
  const pipeline = assemble(settings, readAsset, log);
  closeBeforeExit(pipeline, log);
  const session = new SessionServer(name, pipeline, idleMinutes);
  const socket = newSocketPath();
  const listener = createServer((connection) => void session.serve(connection)).listen(socket);
  await once(listener, 'listening');
  if (process.platform !== 'win32') chmodSync(socket, 0o600);

  const started = new Date().toISOString();
  const record: SessionRecord = {
    pid: process.pid,
    socket,
    token: session.token,
    started,
    flags: flagsFor(process.env, flags),
  };
  makeSessionFolder();
  await writeFileAtomic(file, JSON.stringify(record), { mode: 0o600 });
  await session.ended;
  listener.close();
  await pipeline.close();
  return 0;
}
