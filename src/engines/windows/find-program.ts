// Finds what a name means, in the places where the Run dialog and the Start menu look.
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { ComScope, guid, type Ref } from './com/scope.ts';
import { Handles, Win } from './constants.ts';
import { itemsOf, variableOf } from './environment.ts';
import { fromWide, textOf } from './structs.ts';
import type { Win32 } from './win32.ts';

const APP_PATHS_KEY = 'Software\\Microsoft\\Windows\\CurrentVersion\\App Paths';
/** The shell's folder of all apps. Those from the Store have no shortcut file, and are only here. */
const APPS_FOLDER = 'shell:AppsFolder';
const DEFAULT_EXTENSIONS = '.COM;.EXE;.BAT;.CMD';

export interface ShellItem {
  /** As Explorer shows it, in the user's language. */
  readonly name: string;
  /** Its name in a path. For an app, that is its application user model id. */
  readonly id: string;
}

/** Node's `stat` fails on a Store app's execution alias, such as wt.exe, so this asks only for the attributes. */
function isFile(api: Win32, path: string): boolean {
  // The answer for a missing file has every bit set.
  return (api.GetFileAttributesW(path) & Win.FILE_ATTRIBUTE_DIRECTORY) === 0;
}

/** The file at a path, or the first on PATH with that name. The extension may be left out. */
export function findExecutable(api: Win32, name: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const extensions = itemsOf(variableOf(env, 'PATHEXT') || DEFAULT_EXTENSIONS);
  const hasExtension = extensions.some((extension) => name.toUpperCase().endsWith(extension.toUpperCase()));
  const names = hasExtension ? [name] : extensions.map((extension) => name + extension.toLowerCase());
  const isPath = /[\\/]/.test(name);
  const folders = isPath ? [] : itemsOf(variableOf(env, 'PATH')?.replaceAll('"', ''));
  // A bare word is never looked for in the working folder, where a download could stand in for a program.
  return [...(isPath || hasExtension ? [cwd] : []), ...folders]
    .flatMap((folder) => names.map((each) => resolve(folder, each)))
    .find((path) => isFile(api, path));
}

/** The program that is registered under a name, such as `chrome` or `excel`. */
export function findRegisteredApp(api: Win32, name: string): string | undefined {
  const key = `${APP_PATHS_KEY}\\${name.replace(/(\.exe)?$/i, '.exe')}`;
  const value = Buffer.alloc(4096);
  const isFound = [Handles.HKEY_CURRENT_USER, Handles.HKEY_LOCAL_MACHINE].some(
    (root) => api.RegGetValueW(root, key, null, Win.RRF_RT_REG_SZ, null, value, Uint32Array.of(value.length)) === 0,
  );
  return isFound ? fromWide(value).replaceAll('"', '') : undefined;
}

/** The shortcut with this name in the user's Start menu, or in that of all users. */
export async function findShortcut(api: Win32, name: string): Promise<string | undefined> {
  for (const folder of [Win.CSIDL_PROGRAMS, Win.CSIDL_COMMON_PROGRAMS]) {
    const menu = textOf((memory) => api.SHGetFolderPathW(0, folder, 0, 0, memory));
    const files = await readdir(menu, { recursive: true }).catch(() => []);
    const found = files.find((file) => basename(file).toLowerCase() === `${name.toLowerCase()}.lnk`);
    if (found) return join(menu, found);
  }
  return undefined;
}

/** Lists a folder of the shell. Its objects belong to the thread that made them, so all calls are made on this one. */
async function listShellFolder(api: Win32, path: string): Promise<ShellItem[]> {
  api.CoInitializeEx(null, Win.COINIT_APARTMENTTHREADED);
  const com = new ComScope(api);
  async function nameOf(item: Ref<'IShellItem'>, form: number): Promise<string> {
    const address = (await com.receive((out) => com.callSync(item, 'GetDisplayName', form, out))).readBigUInt64LE();
    const name = address ? api.textAt(address) : '';
    api.CoTaskMemFree(address);
    return name;
  }
  try {
    const folder = await com.object('IShellItem', (out) =>
      api.SHCreateItemFromParsingName(path, 0, guid('IID_IShellItem'), out),
    );
    const list =
      folder &&
      (await com.object('IEnumShellItems', (out) =>
        com.callSync(folder, 'BindToHandler', 0, guid('BHID_EnumItems'), guid('IID_IEnumShellItems'), out),
      ));
    const items: ShellItem[] = [];
    while (list) {
      const item = await com.object('IShellItem', (out) => com.callSync(list, 'Next', 1, out, Buffer.alloc(4)));
      if (!item) break;
      items.push({
        name: await nameOf(item, Win.SIGDN_NORMALDISPLAY),
        id: await nameOf(item, Win.SIGDN_PARENTRELATIVEPARSING),
      });
    }
    return items;
  } finally {
    com.releaseSync();
  }
}

/**
 * The app with this name or id. Windows' own apps are also found by their English names in any language: the package of
 * "Rechner" is Microsoft.WindowsCalculator.
 */
export function chooseApp(apps: readonly ShellItem[], wanted: string): ShellItem | undefined {
  const isWanted = (text: string | undefined): boolean => text?.toLowerCase() === wanted.toLowerCase();
  return (
    apps.find(({ name, id }) => isWanted(name) || isWanted(id)) ??
    apps.find(({ id }) => isWanted(/^Microsoft\.(?:Windows\.?)?(\w+)_\w+!App$/.exec(id)?.[1]))
  );
}

/** The path by which the shell opens an app of the Start menu. */
export async function findApp(api: Win32, name: string): Promise<string | undefined> {
  const app = chooseApp(await listShellFolder(api, APPS_FOLDER), name);
  return app && `${APPS_FOLDER}\\${app.id}`;
}
