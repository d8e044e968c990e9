import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { DaError, quote } from '../../base/errors.ts';
import type { Command, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound } from '../../desktop/launcher.ts';
import { expandExec, findAppCommand } from './desktop-entries.ts';
import { ancestorPids } from './processes.ts';

const OPENERS = [['xdg-open'], ['gio', 'open']];

async function resolveArgv({ argv: [name, ...args], cwd, env }: Command): Promise<string[]> {
  const find = (program: string): Promise<string | null> => which(program, { path: env.PATH, nothrow: true });
  const path = resolve(cwd, name);
  if (await find(name.includes('/') ? path : name)) return [name, ...args];

  if (!isUrl(name) && !existsSync(path)) {
    const exec = await findAppCommand(name, env);
    if (exec) return expandExec(exec, args);
    throw programNotFound(name);
  }
  if (args.length > 0) {
    throw new DaError(
      'INVALID_ARGUMENT',
      `${quote(name)} is not executable, so it takes no arguments`,
      'Put the program that should run it first in argv.',
    );
  }
  for (const opener of OPENERS) if (await find(opener[0])) return [...opener, existsSync(path) ? path : name];
  throw new DaError(
    'UNSUPPORTED',
    'nothing here opens files and URLs',
    'Install xdg-utils, or put the program first in argv.',
  );
}

export function linuxPrograms(environment: NodeJS.ProcessEnv): Programs {
  const ancestors = ancestorPids();
  return {
    environment,
    resolve: async (command) => ({ ...command, argv: await resolveArgv(command) }),
    ancestors: () => ancestors,
  };
}
