// What /proc says of processes. Any of them can end, or be closed to us, between two reads.
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

function read(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return undefined;
  }
}

/** The process's name, of which the kernel keeps only 15 characters. */
export const nameOf = (pid: number): string | undefined => read(pid, 'comm')?.trim();

const parentOf = (pid: number): number => Number(/^PPid:\s*(\d+)/m.exec(read(pid, 'status') ?? '')?.[1]);

/** A process, its parent, and so on. By default it begins with our own parent. */
export function ancestorPids(first = process.ppid): number[] {
  const pids: number[] = [];
  for (let pid = first; pid > 0; pid = parentOf(pid)) pids.push(pid);
  return pids;
}

/** The pseudo-terminals that a process has open. */
export function terminalsOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  try {
    return readdirSync(folder)
      .map((descriptor) => readlinkSync(`${folder}/${descriptor}`))
      .filter((path) => path.startsWith('/dev/pts/'));
  } catch {
    return [];
  }
}

export function isOwnedByUser(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.();
}

export function userPids(): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && isOwnedByUser(`/proc/${pid}`));
}

export function environmentOf(pid: number): NodeJS.ProcessEnv {
  const entries = (read(pid, 'environ') ?? '').split('\0').map((entry) => entry.split(/=(.*)/s, 2));
  return Object.fromEntries(entries);
}

/** Chromium and all that is built on it, such as Electron, keep this file beside the program. */
export function isChromium(pid: number | undefined): boolean {
  try {
    return existsSync(`/proc/${pid}/root${dirname(readlinkSync(`/proc/${pid}/exe`))}/chrome_100_percent.pak`);
  } catch {
    return false;
  }
}

/** The threads of a process, and of those that it started. */
function* threadsBelow(pid: number): Generator<number> {
  let threads: string[];
  try {
    threads = readdirSync(`/proc/${pid}/task`);
  } catch {
    return;
  }
  for (const thread of threads) {
    yield Number(thread);
    for (const child of read(pid, `task/${thread}/children`)?.match(/\d+/g) ?? []) yield* threadsBelow(Number(child));
  }
}

/** Whether any thread of a process, or of one that it started, is awake. */
export const isBusy = (pid: number): boolean =>
  [...threadsBelow(pid)].some((thread) => sleepMark(thread) === undefined);

/**
 * A value that stays the same for as long as a process sleeps without waking. Undefined while it runs or is stopped.
 */
export function sleepMark(pid: number): string | undefined {
  const status = read(pid, 'status') ?? 'State: Z';
  return /^State:\s*[SZ]/m.test(status) ? String(status.match(/ctxt_switches:\s*\d+/g)) : undefined;
}

/** As `sleepMark`, for all the threads of a process and of those that it started. */
export function familySleepMark(pid: number): string | undefined {
  const marks = [...threadsBelow(pid)].map(sleepMark);
  return marks.includes(undefined) ? undefined : marks.join();
}
