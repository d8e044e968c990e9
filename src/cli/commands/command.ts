import type { Command } from 'commander';
import { readSettings, type Settings } from '../../base/settings.ts';

/** Declares a subcommand that takes all the settings. `run` gives the exit code. */
export type AddCommand = (
  name: string,
  description: string,
  run: (command: Command) => number | Promise<number>,
) => Command;

export const settingsOf = (command: Command): Settings => readSettings(process.env, command.optsWithGlobals());
