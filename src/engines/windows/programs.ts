import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import which from 'which';
import { DaError, quote } from '../../base/errors.ts';
import type { Command, Launched, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound, takesNoArguments } from '../../desktop/launching.ts';
import { Children } from './children.ts';
import { Handles, Win } from './constants.ts';
import { withEnvironment } from './environment.ts';
import { ancestorPids } from './processes.ts';
import { shellExecute } from './shell.ts';
import { fromWide } from './structs.ts';
import type { Win32 } from './win32.ts';

const APP_PATHS = 'Software\\Microsoft\\Windows\\CurrentVersion\\App Paths';
const RUNNABLE = /\.(exe|com|bat|cmd)$/i;

const variable = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1];

/** The program that is registered under a name, as the Run dialog finds it. */
function registeredApp(api: Win32, name: string): string | undefined {
  const key = `${APP_PATHS}\\${name.replace(/(\.exe)?$/i, '.exe')}`;
  const value = Buffer.alloc(4096);
  const isFound = [Handles.HKEY_CURRENT_USER, Handles.HKEY_LOCAL_MACHINE].some(
    (root) => api.RegGetValueW(root, key, null, Win.RRF_RT_REG_SZ, null, value, Uint32Array.of(value.length)) === 0,
  );
  return isFound ? fromWide(value).replaceAll('"', '') : undefined;
}

async function startMenuShortcut(name: string): Promise<string | undefined> {
  for (const root of [process.env.APPDATA, process.env.ProgramData]) {
    const menu = join(root ?? '', 'Microsoft\\Windows\\Start Menu\\Programs');
    const files = await readdir(menu, { recursive: true }).catch(() => []);
    const found = files.find((file) => basename(file).toLowerCase() === `${name.toLowerCase()}.lnk`);
    if (found) return join(menu, found);
  }
  return undefined;
}

function open(api: Win32, file: string, { cwd, env }: Command): Launched {
  const opened = withEnvironment(api, env, () => shellExecute(api, { file, cwd }));
  if ('error' in opened) {
    throw new DaError(
      'NOT_FOUND',
      `Windows could not open ${quote(file)} (error ${opened.error})`,
      'Put the program that should open it first in argv.',
    );
  }
  if (!opened.process) return { pid: null };
  const pid = api.GetProcessId(opened.process);
  api.CloseHandle(opened.process);
  return { pid };
}

export function windowsPrograms(api: Win32): Programs {
  const ancestors = ancestorPids(api);
  const children = new Children(api);
  return {
    environment: { ...process.env },
    ancestors: () => ancestors,
    async launch(command, options) {
      const {
        argv: [name, ...args],
        cwd,
        env,
      } = command;
      const path = resolve(cwd, name);
      const isPath = /[\\/]/.test(name) || existsSync(path);
      const found = isUrl(name)
        ? null
        : await which(isPath ? path : name, {
            path: variable(env, 'PATH'),
            pathExt: variable(env, 'PATHEXT'),
            nothrow: true,
          });
      const program = found && RUNNABLE.test(found) ? resolve(found) : isPath ? undefined : registeredApp(api, name);
      if (program) return children.launch({ ...command, argv: [program, ...args] }, options);

      const file = isUrl(name) ? name : existsSync(path) ? path : (found ?? (await startMenuShortcut(name)));
      if (!file) throw programNotFound(name);
      // The shell would hand them to whatever the file's type names, which may be a script host.
      if (args.length > 0) throw takesNoArguments(name);
      return open(api, file, command);
    },
  };
}
