import { setTimeout as sleep } from 'node:timers/promises';
import { joinCommandLine } from './command-line.ts';
import { Win } from './constants.ts';
import { STRUCTS, Struct, toWide } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

const EXIT_POLL_MS = 15;

/** There is no pid where a running program took the file over. */
export type Opened = { pid: number | null } | { error: number };

export interface ShellRequest {
  readonly file: string;
  readonly args?: readonly string[];
  readonly cwd?: string;
  /** Asks for administrator rights, and shows no window. */
  readonly isElevated?: boolean;
}

/** Opens something as Explorer would. There is no process where a running program took it over. */
export function shellExecute(
  api: Win32,
  { file, args = [], cwd = process.cwd(), isElevated }: ShellRequest,
): { process: Handle } | { error: number } {
  api.CoInitializeEx(null, Win.COINIT_APARTMENTTHREADED);
  const texts = ['runas', file, joinCommandLine(args), cwd].map(toWide);
  const [verb, lpFile, lpParameters, lpDirectory] = texts.map(api.addressOf);
  const info = new Struct('SHELLEXECUTEINFOW', {
    cbSize: STRUCTS.SHELLEXECUTEINFOW.size,
    fMask: Win.SEE_MASK_NOCLOSEPROCESS | Win.SEE_MASK_NOASYNC | Win.SEE_MASK_FLAG_NO_UI,
    lpVerb: isElevated ? verb : 0n,
    lpFile,
    lpParameters: args.length > 0 ? lpParameters : 0n,
    lpDirectory,
    nShow: isElevated ? Win.SW_HIDE : Win.SW_SHOWNORMAL,
  });
  const result = api.ShellExecuteExW(info.bytes) ? { process: info.handle('hProcess') } : { error: api.GetLastError() };
  // Windows had only their addresses, so this is what has kept them from being collected.
  texts.length = 0;
  return result;
}

/** Opens a file, a URL or an app with whatever the user has chosen for it. */
export function openWithShell(api: Win32, file: string, cwd: string): Opened {
  const opened = shellExecute(api, { file, cwd });
  if ('error' in opened) return opened;
  if (!opened.process) return { pid: null };
  const pid = api.GetProcessId(opened.process);
  api.CloseHandle(opened.process);
  return { pid };
}

/** The exit code, or undefined if `keepWaiting` says no first. */
export async function waitForExit(api: Win32, handle: Handle, keepWaiting: () => boolean): Promise<number | undefined> {
  while (api.WaitForSingleObject(handle, 0) === Win.WAIT_TIMEOUT) {
    if (!keepWaiting()) return undefined;
    await sleep(EXIT_POLL_MS);
  }
  return Number(outValue((out) => api.GetExitCodeProcess(handle, out)));
}
