import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Polls until `probe` gives something truthy. A probe that throws counts as "not yet". */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 20_000): Promise<NonNullable<T>> {
  let cause: unknown;
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(15)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

/** A program that is still ending may write into the folder again, so the whole removal is repeated. */
export async function removeFolder(folder: string): Promise<void> {
  await until(`${folder} to go`, () => rmSync(folder, { recursive: true, force: true }) === undefined);
}

export const isRunning = (pid: number): boolean => (statusOf(pid, 'State') ?? 'Z') !== 'Z';

function statusOf(pid: number, field: string): string | undefined {
  try {
    return new RegExp(`^${field}:\\s*(\\S+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

const allPids = (): number[] => readdirSync('/proc').map(Number).filter(Boolean);
export const childrenOf = (pid: number): number[] =>
  allPids().filter((other) => Number(statusOf(other, 'PPid')) === pid);
const groupOf = (pid: number): number => Number(statusOf(pid, 'NSpgid'));
/** Picks from processes that the test started. The kernel keeps 15 letters of a name. */
export const processesWith = (pids: readonly number[], name: string): number[] =>
  pids.filter((pid) => statusOf(pid, 'Name') === name);
export const peakMegabytes = (pid: number): number => Number(statusOf(pid, 'VmHWM')) / 1024;

const threadsOf = (pid: number): number[] => readdirSync(`/proc/${pid}/task`).map(Number);

export function footprintOf(pid: number): Record<'megabytes' | 'descriptors' | 'threads' | 'children', number> {
  return {
    megabytes: Math.round(Number(statusOf(pid, 'VmRSS')) / 1024),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    // libvips keeps up to 16 threads, by how many pictures have been made at once, and ends them when idle.
    threads: threadsOf(pid).filter((thread) => statusOf(thread, 'Name') !== 'libvips').length,
    children: childrenOf(pid).length,
  };
}

export async function firstLine(stream: unknown): Promise<string> {
  for await (const line of createInterface(stream as Readable)) return line;
  throw new Error('The program ended without saying that it was ready');
}

// Without a handler, a signal would skip the 'exit' event, and leave the programs running.
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => process.exit(1));

/** Programs that end together. Each has a process group, which takes its children along. */
export class ProcessGroup {
  readonly #children: ChildProcess[] = [];
  readonly #onExit = (): void => this.#signal('SIGKILL');

  constructor() {
    process.setMaxListeners(0).on('exit', this.#onExit);
  }

  start([program, ...args]: readonly string[], options: SpawnOptions): ChildProcess {
    const child = spawn(program, args, { stdio: 'ignore', detached: true, ...options });
    this.#children.push(child);
    return child;
  }

  /** Those that it started, and all that they have started. */
  ids(): number[] {
    return allPids().filter((pid) => this.#children.some((child) => child.pid === groupOf(pid)));
  }

  async stop(): Promise<void> {
    const running = this.#children.filter((child) => child.pid && child.exitCode === null && child.signalCode === null);
    const ended = Promise.all(running.map((child) => once(child, 'exit')));
    this.#signal('SIGTERM');
    await Promise.race([ended, sleep(1500, undefined, { ref: false })]);
    this.#signal('SIGKILL');
    this.#children.length = 0;
    process.off('exit', this.#onExit);
  }

  #signal(signal: NodeJS.Signals): void {
    for (const { pid } of this.#children) {
      try {
        if (pid) process.kill(process.platform === 'win32' ? pid : -pid, signal);
      } catch {
        // The group has ended by itself.
      }
    }
  }
}
