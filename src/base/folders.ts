import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { NAME } from './product.ts';

/** Where programs keep their configuration. */
export function appsFolder(): string {
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.platform === 'darwin'
    ? join(homedir(), 'Library/Application Support')
    : process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

export const userFolders = (): { data: string; config: string; cache: string } => ({
  ...envPaths(NAME, { suffix: '' }),
  config: join(appsFolder(), NAME),
});

/** Models and configuration files write `~/…`, and there is no shell to expand it. */
export function expandHome(path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path;
}
