// The dispatcher: picks a subcommand and loads only that.
import { Argument, Command, CommanderError, Option } from 'commander';
import type { ReadAsset } from './base/assets.ts';
import { messageOf, quote, UsageError } from './base/errors.ts';
import { DESCRIPTION, NAME, VERSION } from './base/product.ts';
import { flagsFor, readSettings, SETTINGS, type Setting, type Settings } from './base/settings.ts';

type Run = (command: Command) => number | Promise<number>;

function withSettings(command: Command): Command {
  for (const { flag, meaning, variable, shownDefault } of Object.values<Setting>(SETTINGS)) {
    // Every command takes them, but only the main help lists them.
    command.addOption(
      new Option(flag, `${meaning} (${variable}; default: ${shownDefault})`).hideHelp(command.parent !== null),
    );
  }
  return command.addOption(new Option('--http', 'Short for --transport http').implies({ transport: 'http' }));
}

const settingsOf = (command: Command): Settings => readSettings(process.env, command.optsWithGlobals());

async function dispatch(argv: readonly string[], readAsset: ReadAsset): Promise<number> {
  let exitCode = 0;
  const program = withSettings(new Command(NAME))
    .description(DESCRIPTION)
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const add = (name: string, description: string, run: Run): Command =>
    withSettings(program.command(name, { isDefault: name === 'serve' }))
      .description(description)
      .action(async function (this: Command) {
        exitCode = await run(this);
      });
  const dryRun = ['--dry-run', 'Show what would be done'] as const;

  add('serve', 'Serve MCP over stdio or HTTP (the default)', async (command) => {
    if (command.args.length > 0)
      throw new UsageError(`${quote(command.args[0])} is not a command. See \`${NAME} help\`.`);
    const settings = settingsOf(command);
    const isStartedByHand = process.stdin.isTTY && settings.transport === 'stdio' && !argv.includes('serve');
    return isStartedByHand
      ? (await import('./cli/introduction.ts')).introduce()
      : (await import('./cli/serve.ts')).serve(settings, readAsset);
  }).allowExcessArguments();

  add('call', 'Run one tool and print its result as JSON', async (command) =>
    (await import('./cli/call.ts')).call(command.args[0], command.args.slice(1), settingsOf(command), readAsset),
  )
    .argument('<tool>', 'such as da_click')
    .argument('[arguments...]', '--name value, with arrays and objects as JSON; settings go before the tool')
    .passThroughOptions();

  add('doctor', 'Try the desktop, and say how to fix what fails', async (command) =>
    (await import('./cli/doctor.ts')).doctor(command.opts().json, settingsOf(command), readAsset),
  ).option('--json', 'Print JSON');

  add('install', "Add the server to MCP clients' configuration", async (command) => {
    const { install, installSkillFor } = await import('./cli/install.ts');
    const { skill, dryRun: isDryRun } = command.opts();
    return skill
      ? installSkillFor(command.args, isDryRun, readAsset)
      : install(command.args, isDryRun, settingsOf(command), flagsFor({}, command.optsWithGlobals()));
  })
    .option('--skill', 'Place the agent skill instead, for claude, agents or opencode; by default, for those found')
    .argument('[clients...]', 'by default, pick from those found')
    .option(...dryRun);

  add('uninstall', "Remove the server from MCP clients' configuration", async (command) =>
    (await import('./cli/install.ts')).uninstall(command.args, command.opts().dryRun),
  )
    .argument('[clients...]', 'by default, pick from those set up')
    .option(...dryRun);

  add('install-service', 'Run the HTTP server at each login, with the settings given now', async (command) =>
    (await import('./cli/service.ts')).installService(
      settingsOf(command),
      flagsFor(process.env, command.optsWithGlobals()),
    ),
  );

  add('uninstall-service', 'Stop and remove that service', async () =>
    (await import('./cli/service.ts')).uninstallService(),
  );

  add('token', "Print the HTTP server's address with its token", async (command) =>
    (await import('./cli/token.ts')).token(command.args.length > 0, settingsOf(command)),
  ).addArgument(new Argument('[action]', 'replace the token').choices(['regenerate']));

  add('install-tesseract', 'Install the optional Tesseract program, or a language pack', async (command) =>
    (await import('./cli/install-tesseract.ts')).installTesseract(command.opts(), settingsOf(command)),
  )
    .option('--lang <codes>', 'Download only these packs, such as deu or jpn+kor')
    .option(...dryRun)
    .addOption(new Option('--report-to <file>').hideHelp());

  add('upgrade', 'Move to the latest release', async (command) =>
    (await import('./cli/upgrade.ts')).upgrade(command.opts(), settingsOf(command)),
  )
    .option('--check', 'Only say whether there is one')
    .option('-f, --force', 'Install it even if it is not newer; in a checkout, stash changes')
    .addOption(new Option('--rollback', 'Go back to the previous version').conflicts('check'));

  add('licenses', 'Print the licences of all that is built in', () => {
    process.stdout.write(readAsset('notices.txt'));
    return 0;
  });

  // The size after --headless is optional, so a name in its place must not be taken for one.
  const isName = (word = ''): boolean => /^[a-z]/i.test(word) && !/^(on|off|true|false|yes|no)$/i.test(word);
  await program.parseAsync(
    argv.map((word, at) => (word === '--headless' && isName(argv[at + 1]) ? '--headless=on' : word)),
    { from: 'user' },
  );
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
