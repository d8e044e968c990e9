import { homedir } from 'node:os';
import { join } from 'node:path';
import { NAME } from './product.ts';

/** Where programs keep their configuration. */
export function appsFolder(): string {
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.platform === 'darwin'
    ? join(homedir(), 'Library/Application Support')
    : process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

export function userFolders(): { data: string; config: string; cache: string } {
  const { LOCALAPPDATA, XDG_DATA_HOME, XDG_CACHE_HOME } = process.env;
  const own = (given: string | undefined, fallback: string): string => join(given || join(homedir(), fallback), NAME);
  const config = join(appsFolder(), NAME);
  if (process.platform === 'win32')
    return {
      config,
      data: own(LOCALAPPDATA, 'AppData/Local'),
      cache: join(own(LOCALAPPDATA, 'AppData/Local'), 'cache'),
    };
  if (process.platform === 'darwin') return { config, data: config, cache: own(undefined, 'Library/Caches') };
  return { config, data: own(XDG_DATA_HOME, '.local/share'), cache: own(XDG_CACHE_HOME, '.cache') };
}

/** Models and configuration files write `~/…`, and there is no shell to expand it. */
export function expandHome(path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path;
}
