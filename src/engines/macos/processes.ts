import { Mac } from './constants.ts';
import type { Frameworks } from './frameworks.ts';

const MOST_PROCESSES = 16_384;

/** Empty for a process that has ended. */
export function programPath(api: Frameworks, pid: number): string {
  const path = Buffer.alloc(Mac.PROC_PIDPATHINFO_MAXSIZE);
  return path.toString('utf8', 0, Math.max(0, api.proc_pidpath(pid, path, path.length)));
}

export function allPids(api: Frameworks): number[] {
  const pids = new Int32Array(MOST_PROCESSES);
  return [...pids.subarray(0, Math.max(0, api.proc_listallpids(pids, pids.byteLength)))];
}

export function ancestorPids(api: Frameworks): number[] {
  const pids: number[] = [];
  for (let pid = process.ppid; pid > 1; ) {
    pids.push(pid);
    // The short form is open for other users' processes too, such as the `login` in a terminal.
    const info = new Uint32Array(Mac.PROC_PIDT_SHORTBSDINFO_SIZE / 4);
    api.proc_pidinfo(pid, Mac.PROC_PIDT_SHORTBSDINFO, 0, info, info.byteLength);
    [, pid] = info;
  }
  return pids;
}

/** The app or program whose permissions macOS applies to this process: usually the client, or its terminal. */
export function responsibleProgram(api: Frameworks): string {
  const path = programPath(api, api.responsibility_get_pid_responsible_for_pid(process.pid)) || process.execPath;
  return /^.*?\.app(?=\/)/.exec(path)?.[0] ?? path;
}
