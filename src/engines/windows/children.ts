import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DaError, quote } from '../../base/errors.ts';
import type { Command, Launched, LaunchOptions } from '../../desktop/engine.ts';
import { OUTPUT_TAIL_BYTES, outcomeOf } from '../../desktop/launching.ts';
import { batchCommandLine, joinCommandLine } from './command-line.ts';
import { Win } from './constants.ts';
import { createChild, createDetached, type ProcessRequest } from './create-process.ts';
import { variableOf } from './environment.ts';
import { waitForExit } from './shell.ts';
import { Struct } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

const MAX_COMMAND_LINE = 32_766;
/** From the Windows SDK's winerror.h; MinGW's lacks it. */
const ERROR_ELEVATION_REQUIRED = 740;
const SHARE_ALL = Win.FILE_SHARE_READ | Win.FILE_SHARE_WRITE | Win.FILE_SHARE_DELETE;

function commandLineOf({ argv, env }: Command): string {
  const line = /\.(bat|cmd)$/i.test(argv[0])
    ? batchCommandLine(join(variableOf(env, 'SystemRoot') ?? 'C:\\Windows', 'System32', 'cmd.exe'), argv)
    : joinCommandLine(argv);
  if (line.length <= MAX_COMMAND_LINE) return line;
  throw new DaError(
    'INPUT_TOO_LARGE',
    `the command line is longer than ${MAX_COMMAND_LINE} characters`,
    'Pass fewer or shorter arguments.',
  );
}

function startFailure(program: string, error: number): DaError {
  if (error === ERROR_ELEVATION_REQUIRED)
    return new DaError(
      'PERMISSION_DENIED',
      `${quote(program)} needs administrator rights`,
      'Ask the user to start it.',
    );
  const code = error === Win.ERROR_ACCESS_DENIED ? 'PERMISSION_DENIED' : 'NOT_FOUND';
  return new DaError(
    code,
    `${quote(program)} could not be started (Windows error ${error})`,
    'Check that it is a program that this user may run.',
  );
}

function tailOf(fd: number): [Buffer, number] {
  const { size } = fstatSync(fd);
  const tail = Buffer.alloc(Math.min(size, OUTPUT_TAIL_BYTES));
  readSync(fd, tail, 0, tail.length, size - tail.length);
  return [tail, size];
}

/** Starts programs with a hidden console. Their output goes to a file that Windows deletes when they end. */
export class Children {
  readonly #api: Win32;
  #job: Handle | undefined;

  constructor(api: Win32) {
    this.#api = api;
  }

  async launch(command: Command, { watchMs, outlivesServer, signal }: LaunchOptions): Promise<Launched> {
    const api = this.#api;
    const file = join(tmpdir(), `da-mcp-output-${randomUUID()}`);
    const commandLine = commandLineOf(command);
    const fd = openSync(file, 'wx+');
    try {
      const { created, isDetached } = this.#create(command, commandLine, file, outlivesServer);
      const handle = created.handle('hProcess');
      if (!outlivesServer) api.AssignProcessToJobObject(this.#tiedJob(), handle);
      api.ResumeThread(created.handle('hThread'));
      api.CloseHandle(created.handle('hThread'));
      const end = performance.now() + watchMs;
      const exitCode = await waitForExit(api, handle, () => performance.now() < end && !signal.aborted);
      api.CloseHandle(handle);
      const pid = created.int('dwProcessId');
      if (exitCode !== undefined) return outcomeOf(pid, exitCode, ...tailOf(fd));
      return { pid, ...(outlivesServer && !isDetached && { detached: false }) };
    } finally {
      closeSync(fd);
    }
  }

  #create(
    { argv, cwd, env }: Command,
    commandLine: string,
    outputFile: string,
    outlivesServer: boolean,
  ): { created: Struct<'PROCESS_INFORMATION'>; isDetached: boolean } {
    const api = this.#api;
    const open = (name: string, rights: number, flags: number): Handle =>
      api.CreateFileW(name, rights, SHARE_ALL, null, Win.OPEN_EXISTING, flags, 0);
    const input = open('NUL', Win.GENERIC_READ, 0);
    const output = open(outputFile, Win.FILE_APPEND_DATA | Win.SYNCHRONIZE, Win.FILE_FLAG_DELETE_ON_CLOSE);
    try {
      const request: ProcessRequest = { commandLine, cwd, env, stdio: [input, output] };
      const detached = outlivesServer ? createDetached(api, request) : undefined;
      const created = detached ?? createChild(api, request);
      if ('error' in created) throw startFailure(argv[0], created.error);
      return { created, isDetached: detached !== undefined };
    } finally {
      api.CloseHandle(input);
      api.CloseHandle(output);
    }
  }

  /** The job whose programs end with the server, which holds its only handle. */
  #tiedJob(): Handle {
    if (this.#job) return this.#job;
    this.#job = this.#api.CreateJobObjectW(null, null);
    const { bytes } = new Struct('JOBOBJECT_EXTENDED_LIMIT_INFORMATION', {
      'BasicLimitInformation.LimitFlags': Win.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    });
    this.#api.SetInformationJobObject(this.#job, Win.JobObjectExtendedLimitInformation, bytes, bytes.length);
    return this.#job;
  }
}
