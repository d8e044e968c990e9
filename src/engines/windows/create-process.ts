// CreateProcess, with the shell as the parent of a program that is to outlive the server.
import { Win } from './constants.ts';
import { environmentBlock } from './environment.ts';
import { integrityLevel, pidOf } from './processes.ts';
import { STRUCTS, Struct, toWide } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

const CREATION_FLAGS =
  Win.CREATE_NO_WINDOW |
  Win.CREATE_NEW_PROCESS_GROUP |
  Win.CREATE_UNICODE_ENVIRONMENT |
  Win.CREATE_SUSPENDED |
  Win.EXTENDED_STARTUPINFO_PRESENT;

export interface ProcessRequest {
  readonly commandLine: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The handles for its input, and for both of its outputs. */
  readonly stdio: readonly [Handle, Handle];
}

export type Created = Struct<'PROCESS_INFORMATION'> | { readonly error: number };

/** The pid of the desktop's shell, unless there is none or a child of it would have other rights than the server. */
export function shellPid(api: Win32): number | undefined {
  const pid = pidOf(api, api.GetShellWindow());
  return pid !== 0 && integrityLevel(api, pid) === integrityLevel(api, process.pid) ? pid : undefined;
}

/** Creates a suspended child of `parent`, which inherits its standard handles and no others. */
function createUnder(api: Win32, parent: Handle, request: ProcessRequest, extraFlags = 0): Created {
  const self = api.GetCurrentProcess();
  // A child inherits from its parent, so the handles must be there for the moment.
  const lent = request.stdio.map((handle) =>
    outValue((out) => api.DuplicateHandle(self, handle, parent, out, 0, 1, Win.DUPLICATE_SAME_ACCESS)),
  );
  const values = new Map<number, BigInt64Array>([[Win.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, BigInt64Array.from(lent)]]);
  if (parent !== self) values.set(Win.PROC_THREAD_ATTRIBUTE_PARENT_PROCESS, BigInt64Array.of(BigInt(parent)));
  const size = outValue((out) => api.InitializeProcThreadAttributeList(null, values.size, 0, out));
  const attributes = Buffer.from(new ArrayBuffer(Number(size)));
  api.InitializeProcThreadAttributeList(attributes, values.size, 0, BigInt64Array.of(size));
  try {
    // The list keeps only each value's address. Asking for an array's buffer fixes its place in memory.
    for (const [name, value] of values)
      api.UpdateProcThreadAttribute(attributes, 0, name, Buffer.from(value.buffer), value.byteLength, null, null);
    const startup = new Struct('STARTUPINFOEXW', {
      'StartupInfo.cb': STRUCTS.STARTUPINFOEXW.size,
      'StartupInfo.dwFlags': Win.STARTF_USESTDHANDLES,
      'StartupInfo.hStdInput': lent[0],
      'StartupInfo.hStdOutput': lent[1],
      'StartupInfo.hStdError': lent[1],
      lpAttributeList: api.addressOf(attributes),
    });
    const created = new Struct('PROCESS_INFORMATION');
    const isCreated = api.CreateProcessW(
      null,
      toWide(request.commandLine),
      null,
      null,
      1,
      CREATION_FLAGS | extraFlags,
      environmentBlock(request.env),
      request.cwd,
      startup.bytes,
      created.bytes,
    );
    return isCreated ? created : { error: api.GetLastError() };
  } finally {
    api.DeleteProcThreadAttributeList(attributes);
    values.clear();
    for (const handle of lent) api.DuplicateHandle(parent, handle, 0, null, 0, 0, Win.DUPLICATE_CLOSE_SOURCE);
  }
}

/** Creates a suspended child of the server. */
export const createChild = (api: Win32, request: ProcessRequest): Created =>
  createUnder(api, api.GetCurrentProcess(), request);

/**
 * Creates a suspended process that outlives the server. Clients end a server together with all its descendants, or with
 * its job, which would take the user's unsaved work along. So the shell becomes the parent, as when the user starts a
 * program. Undefined where there is no shell and the server's job may not be left.
 */
export function createDetached(api: Win32, request: ProcessRequest): Struct<'PROCESS_INFORMATION'> | undefined {
  const pid = shellPid(api);
  const shell = pid && api.OpenProcess(Win.PROCESS_CREATE_PROCESS | Win.PROCESS_DUP_HANDLE, 0, pid);
  if (shell) {
    const created = createUnder(api, shell, request);
    api.CloseHandle(shell);
    if (!('error' in created)) return created;
  }
  const created = createUnder(api, api.GetCurrentProcess(), request, Win.CREATE_BREAKAWAY_FROM_JOB);
  return 'error' in created ? undefined : created;
}
