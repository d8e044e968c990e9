// The dispatcher: picks a subcommand and loads only that.
import { Command, CommanderError, Help, Option } from 'commander';
import type { ReadAsset } from './base/assets.ts';
import { exitCodeOf, messageOf } from './base/errors.ts';
import { DESCRIPTION, NAME, VERSION } from './base/product.ts';
import { SETTINGS, type Setting } from './base/settings.ts';
import type { AddCommand } from './cli/commands/command.ts';
import { addControlCommands } from './cli/commands/control.ts';
import { addDoctorCommand } from './cli/commands/doctor.ts';
import { addInstallingCommands } from './cli/commands/installing.ts';
import { addServingCommands } from './cli/commands/serving.ts';
import { addShellCommands } from './cli/commands/shell.ts';

function withSettings(command: Command): Command {
  for (const { flag, meaning, variable, shownDefault } of Object.values<Setting>(SETTINGS)) {
    // Every command takes them, but only the main help lists them.
    command.addOption(
      new Option(flag, `${meaning} (${variable}; default: ${shownDefault})`).hideHelp(command.parent !== null),
    );
  }
  return command.addOption(new Option('--http', 'Short for --transport http').implies({ transport: 'http' }));
}

const EXAMPLES = `Examples:
  ${NAME} install                          Add it to your MCP clients
  ${NAME} call --session job da_snapshot   Outline the focused window
  ${NAME} run enter.js --rows vendors.csv  Run a script for each row`;

/** Commander lists the options first, and there are so many that the commands would scroll out of sight. */
function commandsFirst(this: Help, command: Command, helper: Help): string {
  const [usage, description, ...sections] = Help.prototype.formatHelp
    .call(this, command, helper)
    .trimEnd()
    .split('\n\n');
  const isCommands = (section: string): boolean => section.startsWith('Commands:');
  const rest = sections.filter((section) => !isCommands(section));
  const examples = command.parent ? [] : [EXAMPLES];
  return `${[usage, description, ...sections.filter(isCommands), ...examples, ...rest].join('\n\n')}\n`;
}

async function dispatch(argv: readonly string[], readAsset: ReadAsset): Promise<number> {
  let exitCode = 0;
  const program = withSettings(new Command(NAME))
    .description(DESCRIPTION)
    .version(VERSION)
    .configureHelp({ formatHelp: commandsFirst, subcommandTerm: (command) => command.name() })
    .enablePositionalOptions()
    .exitOverride();
  const add: AddCommand = (name, description, run) =>
    withSettings(program.command(name, { isDefault: name === 'serve' }))
      .description(description)
      .action(async function (this: Command) {
        exitCode = await run(this);
      });
  addServingCommands(add, readAsset, argv);
  addShellCommands(add, readAsset);
  addControlCommands(add);
  addDoctorCommand(add, readAsset);
  addInstallingCommands(add, readAsset);

  // The size after --headless is optional, so a tool's or a file's name in its place must not be taken for one.
  const isName = (word = ''): boolean => !/^(-.*|\d*|\d+[x×]\d*|on|off|true|false|yes|no)$/i.test(word);
  await program.parseAsync(
    argv.map((word, at) => (word === '--headless' && isName(argv[at + 1]) ? '--headless=on' : word)),
    { from: 'user' },
  );
  return exitCode;
}

function reportFailure(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  console.error(`${NAME}: ${messageOf(error)}`);
  return exitCodeOf(error);
}

export async function main(argv: readonly string[], readAsset: ReadAsset): Promise<void> {
  const exitCode = await dispatch(argv, readAsset).catch(reportFailure);
  process.stdout.on('error', () => process.exit(exitCode));
  // Output to a pipe may still be on its way.
  process.stdout.write('', () => process.exit(exitCode));
}
