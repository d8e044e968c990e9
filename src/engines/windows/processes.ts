import { win32 as path } from 'node:path';
import { Win } from './constants.ts';
import { fromWide, STRUCTS, Struct } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

const MAX_PATH_LENGTH = 1024;

function withProcess<T>(api: Win32, pid: number, use: (process: Handle) => T): T | undefined {
  const handle = api.OpenProcess(Win.PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  try {
    return use(handle);
  } finally {
    api.CloseHandle(handle);
  }
}

export const pidOf = (api: Win32, window: Handle): number =>
  Number(outValue((out) => api.GetWindowThreadProcessId(window, out)));

/** The name of a process's executable without its extension, or nothing where Windows will not say. */
export function programName(api: Win32, pid: number): string {
  const name = Buffer.alloc(2 * MAX_PATH_LENGTH);
  withProcess(api, pid, (handle) => api.QueryFullProcessImageNameW(handle, 0, name, Uint32Array.of(MAX_PATH_LENGTH)));
  return path.parse(fromWide(name)).name;
}

/** Undefined where Windows will not say. */
export function integrityLevel(api: Win32, pid: number): number | undefined {
  return withProcess(api, pid, (handle) => {
    const token = outValue((out) => api.OpenProcessToken(handle, Win.TOKEN_QUERY, out));
    if (!token) return undefined;
    const label = Buffer.alloc(128);
    const length = Number(
      outValue((out) => api.GetTokenInformation(token, Win.TokenIntegrityLevel, label, label.length, out)),
    );
    api.CloseHandle(token);
    // The label ends with its SID, whose last part is the level.
    return length >= 4 && length <= label.length ? label.readUInt32LE(length - 4) : undefined;
  });
}

/** This process's parent, that one's parent, and so on. */
export function ancestorPids(api: Win32): number[] {
  const parents = new Map<number, number>();
  const snapshot = api.CreateToolhelp32Snapshot(Win.TH32CS_SNAPPROCESS, 0);
  const entry = new Struct('PROCESSENTRY32W', { dwSize: STRUCTS.PROCESSENTRY32W.size });
  for (let more = api.Process32FirstW(snapshot, entry.bytes); more; more = api.Process32NextW(snapshot, entry.bytes)) {
    parents.set(entry.int('th32ProcessID'), entry.int('th32ParentProcessID'));
  }
  api.CloseHandle(snapshot);

  const unused = Buffer.alloc(8);
  const startOf = (pid: number): bigint | undefined =>
    withProcess(api, pid, (handle) => outValue((out) => api.GetProcessTimes(handle, out, unused, unused, unused)));
  const pids = [process.pid];
  for (let pid = parents.get(process.pid); pid && !pids.includes(pid); pid = parents.get(pid)) {
    // A parent that has ended may have left its number to a later process.
    const started = startOf(pid);
    const childStarted = startOf(pids[pids.length - 1]);
    if (!started || !childStarted || started > childStarted) break;
    pids.push(pid);
  }
  return pids.slice(1);
}
