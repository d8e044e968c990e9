import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from '../../../node_modules/cross-spawn/src/parse.js';
import { DaError, messageOf, quote } from '../../base/errors.ts';
import type { Command, Launched, LaunchOptions } from '../../desktop/engine.ts';
import { OUTPUT_TAIL_BYTES, outcomeOf } from '../../desktop/launching.ts';
import { joinCommandLine } from './command-line.ts';
import { Win } from './constants.ts';
import { environmentBlock } from './environment.ts';
import { waitForExit } from './shell.ts';
import { STRUCTS, Struct, toWide } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

const LONGEST_COMMAND_LINE = 32_766;
/** From the Windows SDK's winerror.h; MinGW's lacks it. */
const ERROR_ELEVATION_REQUIRED = 740;
const SHARE_ALL = Win.FILE_SHARE_READ | Win.FILE_SHARE_WRITE | Win.FILE_SHARE_DELETE;

function commandLineOf({ argv: [program, ...args], cwd, env }: Command): string {
  try {
    const parsed = parse(program, args, { cwd, env });
    const isForCmd = parsed.options.windowsVerbatimArguments;
    return isForCmd
      ? [joinCommandLine([parsed.command]), ...parsed.args].join(' ')
      : joinCommandLine([parsed.executableFile ?? program, ...parsed.args]);
  } catch (error) {
    throw new DaError(
      'INVALID_ARGUMENT',
      `${quote(program)} cannot be run safely (${messageOf(error)})`,
      'Change that argument, or start the program that the script runs.',
    );
  }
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
    const fd = openSync(file, 'wx+');
    try {
      const started = this.#create(command, file, outlivesServer);
      const handle = started.handle('hProcess');
      if (!outlivesServer) api.AssignProcessToJobObject(this.#tiedJob(), handle);
      api.ResumeThread(started.handle('hThread'));
      api.CloseHandle(started.handle('hThread'));
      const end = performance.now() + watchMs;
      const exitCode = await waitForExit(api, handle, () => performance.now() < end && !signal.aborted);
      api.CloseHandle(handle);
      const pid = started.int('dwProcessId');
      return exitCode === undefined ? { pid } : outcomeOf(pid, exitCode, ...tailOf(fd));
    } finally {
      closeSync(fd);
    }
  }

  #create(command: Command, outputFile: string, outlivesServer: boolean): Struct<'PROCESS_INFORMATION'> {
    const api = this.#api;
    const inherited = new Struct('SECURITY_ATTRIBUTES', {
      nLength: STRUCTS.SECURITY_ATTRIBUTES.size,
      bInheritHandle: 1,
    }).bytes;
    const open = (name: string, rights: number, flags: number): bigint =>
      BigInt(api.CreateFileW(name, rights, SHARE_ALL, inherited, Win.OPEN_EXISTING, flags, 0));
    const [input, output] = [
      open('NUL', Win.GENERIC_READ, 0),
      open(outputFile, Win.FILE_APPEND_DATA | Win.SYNCHRONIZE, Win.FILE_FLAG_DELETE_ON_CLOSE),
    ];
    try {
      const line = commandLineOf(command);
      if (line.length > LONGEST_COMMAND_LINE)
        throw new DaError(
          'INPUT_TOO_LARGE',
          `the command line is longer than ${LONGEST_COMMAND_LINE} characters`,
          'Pass fewer or shorter arguments.',
        );
      const startup = new Struct('STARTUPINFOW', {
        cb: STRUCTS.STARTUPINFOW.size,
        dwFlags: Win.STARTF_USESTDHANDLES,
        hStdInput: input,
        hStdOutput: output,
        hStdError: output,
      });
      const started = new Struct('PROCESS_INFORMATION');
      const usual =
        Win.CREATE_NO_WINDOW | Win.CREATE_NEW_PROCESS_GROUP | Win.CREATE_UNICODE_ENVIRONMENT | Win.CREATE_SUSPENDED;
      const create = (flags: number): number =>
        api.CreateProcessW(
          null,
          toWide(line),
          null,
          null,
          1,
          flags,
          environmentBlock(command.env),
          command.cwd,
          startup.bytes,
          started.bytes,
        );
      // A client may have put the server in a job that ends with it, and may forbid leaving that job.
      if ((outlivesServer && create(usual | Win.CREATE_BREAKAWAY_FROM_JOB)) || create(usual)) return started;
      throw startFailure(command.argv[0], api.GetLastError());
    } finally {
      api.CloseHandle(input);
      api.CloseHandle(output);
    }
  }

  /** Its programs end when its one handle closes, with the server. */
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
