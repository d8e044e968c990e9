import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import which from 'which';
import { DaError } from '../../base/errors.ts';
import type { Command, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound, takesNoArguments } from '../../desktop/launching.ts';
import type { Children } from '../posix/children.ts';
import { withAccessibilityOn, withJavaAccessibility } from './accessibility.ts';
import { clientProcesses } from './client-processes.ts';
import { expandExec, findAppCommand } from './desktop-entries.ts';

const OPENERS = [['xdg-open'], ['gio', 'open']];
/** Programs that run a script or an archive, which is the app as its user knows it. */
const INTERPRETER = /^(python|perl|ruby|node|electron|mono|dotnet|java|gjs|wish|tclsh)[\d.]*(-sgen|-console)?$/;

function findProgram(name: string, { cwd, env }: Command): Promise<string | null> {
  return which(name.includes('/') ? resolve(cwd, name) : name, { path: env.PATH, nothrow: true });
}

async function realProgram(name: string, command: Command): Promise<string> {
  const program = await findProgram(name, command);
  return program ? realpath(program) : name;
}

function namesOf(pid: number): string[] {
  const names: string[] = [];
  try {
    const [program, ...args] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const script = INTERPRETER.test(basename(program)) && args.find((arg) => !arg.startsWith('-'));
    // Chromium and Electron overwrite their command line with one string.
    names.push(program.split(' -')[0], ...(script && /^\S+$/.test(script) ? [script] : []));
    names.push(readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ''));
  } catch {
    // The process has ended, or hides its executable, as password managers do.
  }
  return names;
}

async function resolveArgv(command: Command): Promise<string[]> {
  const { argv, cwd, env } = command;
  const [name, ...args] = argv;
  const path = resolve(cwd, name);
  if (await findProgram(name, command)) return [name, ...args];

  if (!isUrl(name) && !existsSync(path)) {
    const exec = await findAppCommand(name, env);
    if (exec) return expandExec(exec, args);
    throw programNotFound(name);
  }
  if (args.length > 0) throw takesNoArguments(name);
  for (const opener of OPENERS)
    if (await findProgram(opener[0], command)) return [...opener, existsSync(path) ? path : name];
  throw new DaError(
    'UNSUPPORTED',
    'nothing here opens files and URLs',
    'Install xdg-utils, or put the program first in argv.',
  );
}

export function linuxPrograms(environment: NodeJS.ProcessEnv, children: Children): Programs {
  return {
    environment: withAccessibilityOn(environment),
    async launch(command, options) {
      const argv = await resolveArgv(command);
      return children.launch(
        { ...command, argv: withJavaAccessibility(argv, await realProgram(argv[0], command)) },
        options,
      );
    },
    async resolve(command) {
      const [name, ...args] = await resolveArgv(command);
      return [await realProgram(name, command), ...args];
    },
    namesOf,
    ancestors: clientProcesses(),
  };
}
