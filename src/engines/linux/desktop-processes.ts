import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

/** It stays on one file system, because a portal may have mounted the user's documents in the folder. */
const REMOVE_FOLDER = 'find "$0" -xdev -delete';
/** Runs "$@" until the server's end of stdin closes, which even SIGKILL brings about, then removes the folder "$0". */
const RUN_THEN_REMOVE = `"$@" </dev/null & exec 3>&- 2>&-; read -r _; kill $!; wait; ${REMOVE_FOLDER}`;
/** Programs write their settings as they end, which can bring the folder back, so it is removed twice. */
const WAIT_THEN_REMOVE = `read -r _; ${REMOVE_FOLDER}; { sleep 3; ${REMOVE_FOLDER}; } &`;

/** A keeper is the shell that runs one of the scripts above. Closing its stdin makes it clean up and exit. */
async function endKeeper(keeper: ChildProcess): Promise<void> {
  if (keeper.exitCode !== null || keeper.signalCode !== null) return;
  keeper.ref();
  keeper.stdin?.destroy();
  await once(keeper, 'exit');
}

/** Makes a folder that goes when `remove` is called, or when the server ends in any way. */
export function temporaryFolder(prefix: string): { path: string; remove(): Promise<void> } {
  const path = mkdtempSync(join(tmpdir(), prefix));
  const keeper = spawn('/bin/sh', ['-c', WAIT_THEN_REMOVE, path], {
    env: { PATH: process.env.PATH },
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  keeper.unref();
  (keeper.stdin as Socket).unref();
  return { path, remove: () => endKeeper(keeper) };
}

/** The programs that make up one private desktop, and its runtime folder. They end with the server, however it ends. */
export class DesktopProcesses {
  readonly folder = mkdtempSync(join(tmpdir(), 'da-mcp-desktop-'));
  readonly #keepers: ChildProcess[] = [];

  start(argv: readonly string[], env: NodeJS.ProcessEnv): ChildProcess {
    const keeper = spawn('/bin/sh', ['-c', RUN_THEN_REMOVE, this.folder, ...argv], {
      env,
      cwd: env.HOME,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    });
    this.#keepers.push(keeper);
    return keeper;
  }

  /** Starts a program that prints its address on descriptor 3 once it is ready. Undefined if it ends first. */
  async startAndReadAddress(argv: readonly string[], env: NodeJS.ProcessEnv): Promise<string | undefined> {
    for await (const line of createInterface(this.start(argv, env).stdio[3] as Readable)) return line;
    return undefined;
  }

  async end(): Promise<void> {
    await Promise.all(this.#keepers.splice(0).map(endKeeper));
  }
}
