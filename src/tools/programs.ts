import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { expandHome } from '../base/folders.ts';
import { withoutSecrets } from '../base/secrets.ts';
import { desktopEnvironment } from '../desktop/launching.ts';
import { duration, path } from './arguments.ts';
import { defineTool } from './tool.ts';

/** Long enough to see a program refuse its arguments. */
const EARLY_EXIT_MS = 200;

export const launch = defineTool({
  name: 'da_launch',
  description:
    'Start a program or app, or open a file or URL, without a shell. ' +
    'Gives the exit code and last output if it ends in time. With observe, it waits for the new window.',
  effect: 'launches',
  schema: z.strictObject({
    argv: z.array(z.string().max(100_000)).min(1).max(1000).describe('The program, then each argument'),
    cwd: path.optional(),
    env: z.object({}).catchall(z.string()).optional().describe('Extra variables'),
    timeoutMs: duration.default(EARLY_EXIT_MS).describe('How long to wait for it to end; it is never killed'),
    detached: z.boolean().default(true).describe('If false, it ends with the server'),
  }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run({ argv: [name, ...args], cwd: folder = '.', env = {}, timeoutMs, detached }, { desktop, secrets, signal }) {
    if (
      name.trim() === '' ||
      [name, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0')) ||
      Object.keys(env).some((key) => !/^[^=]+$/.test(key))
    ) {
      throw new DaError(
        'INVALID_ARGUMENT',
        'argv and env have an empty name, a NUL, or "=" in a name',
        'Correct that item.',
      );
    }
    const home = (await desktop.engine()).privateDesktop?.home;
    const expand = (path: string): string =>
      home && /^~($|\/)/.test(path) ? join(home, path.slice(1)) : expandHome(path);
    const cwd = resolve(home ?? '.', expand(folder));
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
      throw new DaError('NOT_FOUND', `the folder ${quote(cwd)} does not exist`, 'Give an existing cwd, or none.');
    }
    const programs = await desktop.need('programs');
    const command = {
      argv: [expand(name), ...args],
      cwd,
      // A private desktop's environment has only what the user has passed on to it.
      env: { ...(home ? withoutSecrets : desktopEnvironment)(programs.environment), ...env },
    };
    signal.throwIfAborted();
    const launched = await programs.launch(command, {
      watchMs: Math.max(timeoutMs, EARLY_EXIT_MS / 4),
      outlivesServer: detached,
      signal,
    });
    // The cut may lie inside a secret, whose end is found only after an ellipsis.
    return {
      data: launched.outputCut ? { ...launched, output: secrets.mask(`…${launched.output}`).slice(1) } : launched,
    };
  },
});
