import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isSea } from 'node:sea';
import { DaError, quote } from '../../base/errors.ts';
import type { Command, Launched, LaunchOptions, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound, takesNoArguments } from '../../desktop/launching.ts';
import { Children } from './children.ts';
import { SHELL_OPEN_COMMAND } from './command-line.ts';
import { Win } from './constants.ts';
import { shellPid } from './create-process.ts';
import { completeEnvironment, withEnvironment } from './environment.ts';
import { findApp, findExecutable, findRegisteredApp, findShortcut } from './find-program.ts';
import { ancestorPids, pidOf, programName } from './processes.ts';
import { type Opened, openWithShell } from './shell.ts';
import { windowsOfClass } from './surfaces.ts';
import type { Win32 } from './win32.ts';

const RUNNABLE = /\.(exe|com|bat|cmd)$/i;
/** The shell answers at once, unless it is asking the user something about the file. */
const OPEN_TIMEOUT_MS = 20_000;

/**
 * The server's ancestors, each followed by the terminal that shows it. Windows Terminal is no ancestor of a shell that
 * was opened from Start, but it owns that shell's pseudo console window.
 */
function ancestorsAndTerminals(api: Win32): number[] {
  const terminals = new Map(
    windowsOfClass(api, 'PseudoConsoleWindow').map((id) => [
      pidOf(api, id),
      pidOf(api, api.GetWindow(id, Win.GW_OWNER)),
    ]),
  );
  const pids = [process.pid, ...ancestorPids(api)].flatMap((pid) => [pid, terminals.get(pid) ?? 0]);
  return [...new Set(pids)].filter((pid) => pid !== 0 && pid !== process.pid);
}

export class WindowsPrograms implements Programs {
  readonly #api: Win32;
  readonly #children: Children;
  readonly #ancestors: readonly number[];

  constructor(api: Win32) {
    this.#api = api;
    this.#children = new Children(api);
    this.#ancestors = ancestorsAndTerminals(api);
  }

  /** It is read anew each time, so that a program installed a moment ago is on PATH. */
  get environment(): NodeJS.ProcessEnv {
    return completeEnvironment(this.#api, process.env);
  }

  ancestors(): readonly number[] {
    return this.#ancestors;
  }

  namesOf(pid: number): readonly string[] {
    return [programName(this.#api, pid)].filter(Boolean);
  }

  async launch(command: Command, options: LaunchOptions): Promise<Launched> {
    const [name, ...args] = command.argv;
    const file = isUrl(name) ? name : await this.#find(name, command);
    if (!file) throw programNotFound(name);
    if (!isUrl(file) && RUNNABLE.test(file))
      return this.#children.launch({ ...command, argv: [file, ...args] }, options);
    // The shell would hand them to whatever the file's type names, which may be a script host.
    if (args.length > 0) throw takesNoArguments(name);
    const opened = await this.#open(file, command, options);
    // What opens a file may hold the user's other documents too, so it is never tied to the server.
    if ('pid' in opened) return { ...opened, ...(!options.outlivesServer && { detached: true }) };
    throw new DaError(
      'NOT_FOUND',
      `Windows could not open ${quote(file)} (error ${opened.error})`,
      'Put the program that should open it first in argv.',
    );
  }

  async #find(name: string, { cwd, env }: Command): Promise<string | undefined> {
    const api = this.#api;
    const path = resolve(cwd, name);
    if (existsSync(path)) return findExecutable(api, path, cwd, env) ?? path;
    const executable = findExecutable(api, name, cwd, env);
    if (/[\\/]/.test(name) || (executable && RUNNABLE.test(executable))) return executable;
    return findRegisteredApp(api, name) ?? executable ?? (await findShortcut(api, name)) ?? findApp(api, name);
  }

  /** What the shell starts is a child of its caller. So that it outlives the server, a detached copy of this exe calls. */
  async #open(file: string, command: Command, options: LaunchOptions): Promise<Opened> {
    const api = this.#api;
    if (!isSea() || !shellPid(api))
      return withEnvironment(api, command.env, () => openWithShell(api, file, command.cwd));
    const { output = '', exitCode } = await this.#children.launch(
      { ...command, argv: [process.execPath, SHELL_OPEN_COMMAND, '--', file] },
      { ...options, outlivesServer: true, watchMs: OPEN_TIMEOUT_MS },
    );
    const answer = /^\{"(?:pid|error)":\w+\}/m.exec(output);
    if (answer) return JSON.parse(answer[0]);
    if (exitCode !== undefined) throw new Error(`The helper that opens files ended with code ${exitCode}: ${output}`);
    throw new DaError('TIMEOUT', `Windows has not opened ${quote(file)} yet`, 'Look for a dialog about it.', {
      hasActed: true,
    });
  }
}
