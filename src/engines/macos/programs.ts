import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import which from 'which';
import { DaError, hasCode, quote } from '../../base/errors.ts';
import type { Command, Launched, LaunchOptions, Programs } from '../../desktop/engine.ts';
import { isUrl, programNotFound, takesNoArguments } from '../../desktop/launching.ts';
import type { Children } from '../posix/children.ts';
import type { Frameworks } from './frameworks.ts';
import { allPids, ancestorPids, namesOf, programPath } from './processes.ts';

/** A client that was started from the Dock has only the system's folders on its PATH. */
const PACKAGE_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin'];
/** `open` ends once the app has started. It waits longer only for a prompt. */
const OPEN_LIMIT_MS = 10_000;

async function isProgram({ argv: [name], cwd, env }: Command): Promise<boolean> {
  if (name.includes('/')) return Boolean(await which(resolve(cwd, name), { nothrow: true }));
  const found = await which(name, { path: env.PATH, nothrow: true });
  // The disk ignores case, but "Mail" and "Calendar" mean the apps, not /usr/bin/mail and /usr/bin/calendar.
  return Boolean(found && readdirSync(dirname(found)).includes(name));
}

/** What `open` can hand over as a document. Neither form can be taken for an option. */
function documentOf(name: string, cwd: string): string | undefined {
  const path = resolve(cwd, name);
  if (name !== '' && existsSync(path)) return path;
  return isUrl(name) ? name : undefined;
}

function appArguments(app: string, args: readonly string[], cwd: string): string[] {
  const documents = args.flatMap((name) => documentOf(name, cwd) ?? []);
  // An app that is running would never see arguments, so they need a new instance.
  return documents.length === args.length ? ['-a', app, ...documents] : ['-n', '-a', app, '--args', ...args];
}

export function macPrograms(api: Frameworks, children: Children): Programs {
  const ancestors = ancestorPids(api);

  function pidsOf(app: string): number[] {
    const folder = `/${basename(app, '.app')}.app/Contents/MacOS`.toLowerCase();
    return allPids(api).filter((pid) => dirname(programPath(api, pid)).toLowerCase().endsWith(folder));
  }

  async function open(args: readonly string[], command: Command, { signal }: LaunchOptions): Promise<void> {
    const { exitCode, output = '' } = await children.launch(
      { ...command, argv: ['/usr/bin/open', ...args], cwd: '/' },
      { watchMs: OPEN_LIMIT_MS, outlivesServer: true, signal },
    );
    if (!exitCode) return;
    const [name] = command.argv;
    if (output.includes('Unable to find application')) throw programNotFound(name);
    throw new DaError(
      'NOT_FOUND',
      `macOS could not open ${quote(name)} (${output.trim()})`,
      'Put the app that should open it first in argv.',
    );
  }

  async function launchApp(app: string, command: Command, options: LaunchOptions): Promise<Launched> {
    if (!options.outlivesServer) {
      throw new DaError(
        'UNSUPPORTED',
        `${quote(app)} is not a program, and an app that macOS starts cannot end with the server`,
        "Leave out detached, or give the path of the program in the app's Contents/MacOS.",
      );
    }
    const before = pidsOf(app);
    await open(appArguments(app, command.argv.slice(1), command.cwd), command, options);
    const now = pidsOf(app);
    return { pid: now.find((pid) => !before.includes(pid)) ?? now.at(0) ?? null };
  }

  const folders = new Set([...(process.env.PATH?.split(delimiter) ?? ['/usr/bin', '/bin']), ...PACKAGE_FOLDERS]);
  return {
    environment: { ...process.env, PATH: [...folders].join(delimiter) },
    ancestors: () => ancestors,
    namesOf: (pid) => namesOf(api, pid),
    async launch(command, options) {
      if (await isProgram(command)) return children.launch(command, options);
      const [name, ...args] = command.argv;
      const document = documentOf(name, command.cwd);
      if (!document) {
        if (name.includes('/')) throw programNotFound(name);
        return launchApp(name, command, options);
      }
      if (!isUrl(document) && document.endsWith('.app')) return launchApp(document, command, options);
      // A bare name is an app's even where a folder has it too, as Music does in every home.
      if (/^[^/.:]+$/.test(name)) {
        try {
          return await launchApp(name, command, options);
        } catch (error) {
          if (!hasCode(error, 'NOT_FOUND')) throw error;
        }
      }
      if (args.length > 0) throw takesNoArguments(name);
      await open([document], command, options);
      return { pid: null };
    },
  };
}
