// The dispatcher: picks a subcommand and loads only that.
import { Command, CommanderError } from 'commander';
import type { ReadAsset } from './base/assets.ts';
import { messageOf, quote, UsageError } from './base/errors.ts';
import { DESCRIPTION, NAME, VERSION } from './base/product.ts';
import { readSettings, SETTINGS, type Setting, type Settings } from './base/settings.ts';

function withSettings(command: Command): Command {
  for (const { flag, meaning, variable, shownDefault } of Object.values<Setting>(SETTINGS)) {
    command.option(flag, `${meaning} (${variable}; default: ${shownDefault})`);
  }
  return command;
}

async function dispatch(argv: readonly string[], readAsset: ReadAsset): Promise<number> {
  let exitCode = 0;
  const program = withSettings(new Command(NAME))
    .description(DESCRIPTION)
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const settingsOf = (command: Command): Settings => readSettings(process.env, command.optsWithGlobals());

  withSettings(program.command('serve', { isDefault: true }))
    .description('Serve MCP over stdio (the default)')
    .allowExcessArguments()
    .action(async (_, command: Command) => {
      if (command.args.length > 0)
        throw new UsageError(`${quote(command.args[0])} is not a command. See \`${NAME} help\`.`);
      exitCode = await (await import('./cli/serve.ts')).serve(settingsOf(command), readAsset);
    });

  withSettings(program.command('call'))
    .description('Run one tool and print its result as JSON')
    .argument('<tool>', 'such as da_click')
    .argument('[arguments...]', '--name value, with arrays and objects as JSON; settings go before the tool')
    .passThroughOptions()
    .action(async (tool: string, words: string[], _, command: Command) => {
      exitCode = await (await import('./cli/call.ts')).call(tool, words, settingsOf(command), readAsset);
    });

  program
    .command('licenses')
    .description('Print the licences of all that is built in')
    .action(() => void process.stdout.write(readAsset('notices.txt')));

  // The size after --headless is optional, so a command or a tool in its place must not be taken for one.
  const isName = (word = ''): boolean =>
    word.startsWith('da_') || program.commands.some((command) => command.name() === word);
  const words = argv.map((word, at) => (word === '--headless' && isName(argv[at + 1]) ? '--headless=on' : word));
  await program.parseAsync(words, { from: 'user' });
  return exitCode;
}

function exitCodeFor(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  console.error(`${NAME}: ${messageOf(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

export async function main(argv: readonly string[], readAsset: ReadAsset): Promise<void> {
  const exitCode = await dispatch(argv, readAsset).catch(exitCodeFor);
  process.stdout.on('error', () => process.exit(exitCode));
  // Output to a pipe may still be on its way.
  process.stdout.write('', () => process.exit(exitCode));
}
