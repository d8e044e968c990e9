// The home folder of a private desktop. One desktop uses it at a time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, globSync, lstatSync, mkdirSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DaError, messageOf, quote } from '../../base/errors.ts';
import { userFolders } from '../../base/folders.ts';
import { temporaryFolder } from './desktop-processes.ts';

export interface Home {
  readonly path: string;
  readonly isTemporary: boolean;
  /** Frees it for another desktop. A temporary one is removed. */
  release(): Promise<void>;
}

const LOCK_FILE = '.da-mcp.lock';
/** What Chromium and its kin, Firefox, Thunderbird and LibreOffice leave in their profiles when they are killed. */
const PROFILE_LOCKS = [
  '.config/{*,*/*}/Singleton{Lock,Socket,Cookie}',
  '{.mozilla/firefox,.config/mozilla/firefox,.thunderbird}/*/lock',
  '.config/libreoffice/*/.lock',
];
/** LibreOffice keeps one beside each open document. Deeper folders are left, so that a large home starts quickly. */
const DOCUMENT_LOCKS = '{,*/,*/*/}.~lock.*#';

/**
 * Undefined if another desktop has the folder. Unlike `tryLock`, this also holds between containers that share a
 * volume. The lock belongs to the open file, so it outlasts `flock` and ends with this process.
 */
async function tryClaim(path: string): Promise<Home | undefined> {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const fd = openSync(join(path, LOCK_FILE), 'a', 0o600);
  let isClaimed = false;
  try {
    const env = { PATH: process.env.PATH };
    const [code] = await once(spawn('flock', ['-n', '3'], { env, stdio: ['ignore', 'ignore', 'ignore', fd] }), 'exit');
    if (code > 1) throw new Error('its file system has no locks');
    isClaimed = code === 0;
  } finally {
    if (!isClaimed) closeSync(fd);
  }
  return isClaimed ? { path, isTemporary: false, release: async () => closeSync(fd) } : undefined;
}

function claimOrExplain(path: string): Promise<Home | undefined> {
  return tryClaim(path).catch((error: unknown) => {
    throw new DaError(
      'NO_DISPLAY',
      `${quote(path, 300)} cannot be the private desktop's home (${messageOf(error)})`,
      'Set DA_MCP_HEADLESS_HOME to a folder that this user can write, or to "temporary".',
    );
  });
}

/** `wanted` is a folder or `temporary`. Without it, this takes the first of the user's lasting homes that is free. */
export async function claimHome(wanted: string | undefined): Promise<Home> {
  if (wanted === 'temporary') {
    const { path, remove } = temporaryFolder('da-mcp-home-');
    return { path, isTemporary: true, release: remove };
  }
  for (let number = 1; ; number++) {
    const home = await claimOrExplain(wanted ?? join(userFolders().data, 'desktops', String(number)));
    if (home) return home;
    if (wanted)
      throw new DaError(
        'BUSY',
        `another private desktop is using the home ${quote(wanted, 300)}`,
        'Stop that server, or give this one another DA_MCP_HEADLESS_HOME.',
      );
  }
}

/** After a kill, programs would take these for a copy of themselves on another machine, and refuse to start. */
export function removeStaleLocks(home: string): void {
  // In the user's own home, the locks may belong to programs on the real screen.
  const own = lstatSync(homedir(), { throwIfNoEntry: false }) && realpathSync(homedir());
  if (realpathSync(home) === own) return;
  const find = (patterns: string | string[]): string[] =>
    globSync(patterns, { cwd: home }).map((path) => resolve(home, path));
  // A document's lock names the profile that took it, and a shared folder may hold those of other people.
  const profile = pathToFileURL(join(home, '.config/libreoffice')).href;
  const isOurs = (lock: string): boolean => lstatSync(lock).isFile() && readFileSync(lock, 'utf8').includes(profile);
  for (const lock of [...find(PROFILE_LOCKS), ...find(DOCUMENT_LOCKS).filter(isOurs)]) rmSync(lock, { force: true });
}
