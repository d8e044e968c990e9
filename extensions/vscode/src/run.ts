import { execFile } from 'node:child_process';

/** Runs a command of the binary. Gives what it printed, or fails with what it complained of. */
export function run(binary: string, args: readonly string[]): Promise<{ output: string; warnings: string }> {
  return new Promise((resolve, reject) =>
    execFile(binary, args, { windowsHide: true }, (error, stdout, stderr) =>
      error
        ? reject(new Error(`${stderr || error.message}${stdout}`.trim()))
        : resolve({ output: stdout.trim(), warnings: stderr.trim() }),
    ),
  );
}
