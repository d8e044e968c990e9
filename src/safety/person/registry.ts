// The list of a user's running servers: one small file for each, which only that server writes.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { controlFolder } from '../../base/control-folder.ts';
import { systemCodeOf } from '../../base/errors.ts';
import { isRunning } from '../../base/processes.ts';
import { VERSION } from '../../base/product.ts';

/** Changes are gathered for this long, so that no call waits for the disk. */
const WRITE_DELAY_MS = 100;
/** The clock may have been set since the machine started. */
const BOOT_TIME_SLACK_MS = 60_000;

const serverRecord = z.object({
  pid: z.int().positive(),
  version: z.string(),
  startedAt: z.number(),
  /** The engine's id, once a call has needed the desktop. */
  desktop: z.string().optional(),
  isPrivate: z.boolean().optional(),
  /** The arguments of an HTTP server, by which the one that the service started is known. */
  args: z.array(z.string()).optional(),
  /** Why this server alone is paused, if it is. */
  pausedFor: z.string().optional(),
  /** Where `watch` reaches the server's live view. Only the user can read the file. */
  liveView: z.string().optional(),
  /** The last call of each recent client. It never holds arguments, which may be typed text. */
  calls: z.array(z.object({ client: z.string(), tool: z.string(), outcome: z.string(), at: z.number() })),
});

export type ServerRecord = z.output<typeof serverRecord>;

const serversFolder = (folder: string): string => join(folder, 'servers');

/** After a reboot, the pid in an old record may belong to another process. */
function isCurrent({ pid, startedAt }: ServerRecord): boolean {
  return startedAt >= Date.now() - uptime() * 1000 - BOOT_TIME_SLACK_MS && isRunning(pid);
}

function readRecord(path: string): ServerRecord | undefined {
  try {
    return serverRecord.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

/** The user's running servers, oldest first. It removes what servers that were killed have left. */
export function runningServers(folder = controlFolder()): ServerRecord[] {
  let names: string[];
  try {
    names = readdirSync(serversFolder(folder));
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return [];
    throw error;
  }
  const running: ServerRecord[] = [];
  for (const name of names.filter((each) => each.endsWith('.json'))) {
    const path = join(serversFolder(folder), name);
    const record = readRecord(path);
    if (record && isCurrent(record)) running.push(record);
    else if (record) rmSync(path, { force: true });
  }
  return running.sort((a, b) => a.startedAt - b.startedAt);
}

let registrationCount = 0;

/** One server's entry in the list. A server whose home folder cannot be written works on, unlisted. */
export class Registration {
  readonly #folder: string;
  readonly #path: string;
  #record: ServerRecord = { pid: process.pid, version: VERSION, startedAt: Date.now(), calls: [] };
  #timer: NodeJS.Timeout | undefined;
  #hasPruned = false;
  #isClosed = false;

  constructor(folder = controlFolder()) {
    this.#folder = serversFolder(folder);
    // A program that uses the library can hold several servers.
    this.#path = join(this.#folder, `${process.pid}-${++registrationCount}.json`);
    this.update({});
  }

  get record(): ServerRecord {
    return this.#record;
  }

  /** The change is written a moment later. */
  update(change: Partial<ServerRecord>): void {
    this.#record = { ...this.#record, ...change };
    this.#timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isClosed) return;
    try {
      // A folder that was there already may hold the entries of killed servers, which would pile up.
      const isNew = mkdirSync(this.#folder, { recursive: true, mode: 0o700 }) !== undefined;
      if (!isNew && !this.#hasPruned) runningServers(dirname(this.#folder));
      this.#hasPruned = true;
      writeFileSync(`${this.#path}.new`, JSON.stringify(this.#record), { mode: 0o600 });
      renameSync(`${this.#path}.new`, this.#path);
    } catch {
      // The next change tries again.
    }
  }

  close(): void {
    this.#isClosed = true;
    try {
      rmSync(this.#path, { force: true });
    } catch {
      // Readers leave out the entry of a process that has ended.
    }
  }
}
