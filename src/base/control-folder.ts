import { homedir } from 'node:os';
import { join } from 'node:path';
import { NAME } from './product.ts';

/**
 * Where a user's servers and commands meet. It depends on the home folder alone, because clients pass few variables on,
 * and a server that saw no XDG variable must still agree with a terminal that has one.
 */
export function controlFolder(): string {
  return join(homedir(), process.platform === 'win32' ? 'AppData/Local' : '.local/state', NAME, 'control');
}
