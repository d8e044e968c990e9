// How this copy of da-mcp is installed.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isSea } from 'node:sea';

export type Installation =
  { readonly kind: 'binary'; readonly file: string } | { readonly kind: 'checkout' | 'npm'; readonly folder: string };

const script = (): string => realpathSync(process.argv[1]);

export function installation(): Installation {
  if (isSea()) return { kind: 'binary', file: realpathSync(process.execPath) };
  const folder = resolve(dirname(script()), '../..');
  return { kind: existsSync(join(folder, '.git')) ? 'checkout' : 'npm', folder };
}

/** Starts this copy from any folder, with any environment. */
export const ownCommand = (): string[] => (isSea() ? [process.execPath] : [process.execPath, script()]);
