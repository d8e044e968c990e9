// Other programs that the installers run. No shell reads their arguments.
import { spawnSync } from 'cross-spawn';
import { messageOf } from '../base/errors.ts';
import { withoutSecrets } from '../base/secrets.ts';

export type Say = (line: string) => void;

export const shown = (argv: readonly string[]): string =>
  argv.map((word) => (/^[\w@+=:,./\\-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');

/** Returns the program's output, or throws with it. */
export function capture([program, ...args]: readonly string[], cwd?: string): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: withoutSecrets(process.env),
    encoding: 'utf8',
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  if (status === 0) return stdout.trim();
  throw new Error(`\`${shown([program, ...args])}\` failed: ${error ? messageOf(error) : (stderr || stdout).trim()}`);
}

export function succeeds(argv: readonly string[], cwd?: string): boolean {
  try {
    capture(argv, cwd);
    return true;
  } catch {
    return false;
  }
}

/** Runs a program in view of the user, or into an open file, and returns its exit code. */
export function runInView(
  [program, ...args]: readonly string[],
  { cwd, fd }: { cwd?: string; fd?: number } = {},
): number {
  const { status, error } = spawnSync(program, args, {
    cwd,
    env: withoutSecrets(process.env),
    stdio: fd === undefined ? 'inherit' : ['ignore', fd, fd],
  });
  if (error) throw new Error(`${program} could not be run: ${messageOf(error)}`);
  return status ?? 1;
}
