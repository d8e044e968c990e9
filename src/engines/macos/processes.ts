import { globSync } from 'node:fs';
import { basename } from 'node:path';
import { Mac } from './constants.ts';
import type { Frameworks } from './frameworks.ts';

const MAX_PROCESSES = 16_384;

/** Empty for a process that has ended. */
export function programPath(api: Frameworks, pid: number): string {
  const path = Buffer.alloc(Mac.PROC_PIDPATHINFO_MAXSIZE);
  return path.toString('utf8', 0, Math.max(0, api.proc_pidpath(pid, path, path.length)));
}

export function allPids(api: Frameworks): number[] {
  const pids = new Int32Array(MAX_PROCESSES);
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
  return bundleOf(path) ?? path;
}

/** The outermost app that holds a program. */
const bundleOf = (path: string): string | undefined => /^.*?\.app(?=\/)/.exec(path)?.[0];

/** Its executable's name and its app's. Unlike the name that a window gives, these are the same in every language. */
export function namesOf(api: Frameworks, pid: number): string[] {
  const path = programPath(api, pid);
  return [basename(path), basename(bundleOf(path) ?? '', '.app')].filter(Boolean);
}

/** Chrome, Edge, Electron and their kin each keep Chromium in a framework that is named this way. */
export function isChromium(api: Frameworks, pid: number): boolean {
  const cwd = bundleOf(programPath(api, pid));
  return cwd !== undefined && globSync('Contents/Frameworks/* Framework.framework', { cwd }).length > 0;
}

/** A service draws Open and Save panels. For that service, this gives the app that it works for, where macOS tells. */
export function panelHostOf(api: Frameworks, pid: number): number | undefined {
  if (!programPath(api, pid).endsWith('openAndSavePanelService')) return undefined;
  const host = api.responsibility_get_pid_responsible_for_pid(pid);
  // For a program that we started ourselves, the answer is our own client.
  const isTold = host > 0 && host !== pid && host !== api.responsibility_get_pid_responsible_for_pid(process.pid);
  return isTold ? host : undefined;
}
