import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { DaError } from '../../base/errors.ts';
import type { Command, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound, takesNoArguments } from '../../desktop/launching.ts';
import type { Children } from '../posix/children.ts';
import { withAccessibilityOn } from './accessibility.ts';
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
  if (args.length > 0) throw takesNoArguments(name);
  for (const opener of OPENERS) if (await find(opener[0])) return [...opener, existsSync(path) ? path : name];
  throw new DaError(
    'UNSUPPORTED',
    'nothing here opens files and URLs',
    'Install xdg-utils, or put the program first in argv.',
  );
}

export function linuxPrograms(environment: NodeJS.ProcessEnv, children: Children): Programs {
  const ancestors = ancestorPids();
  return {
    environment: withAccessibilityOn(environment),
    launch: async (command, options) => children.launch({ ...command, argv: await resolveArgv(command) }, options),
    ancestors: () => ancestors,
  };
}
