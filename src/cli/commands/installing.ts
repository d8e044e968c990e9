import { Option } from 'commander';
import type { ReadAsset } from '../../base/assets.ts';
import { flagsFor } from '../../base/settings.ts';
import { type AddCommand, settingsOf } from './command.ts';

export function addInstallingCommands(add: AddCommand, readAsset: ReadAsset): void {
  const dryRun = ['--dry-run', 'Show what would be done'] as const;

  add('install', "Add the server to MCP clients' configuration", async (command) => {
    const { install, installSkillFor } = await import('../install.ts');
    const { skill, dryRun: isDryRun } = command.opts();
    return skill
      ? installSkillFor(command.args, isDryRun, readAsset)
      : install(command.args, command.opts(), settingsOf(command), flagsFor({}, command.optsWithGlobals()));
  })
    .option('--skill', 'Place the agent skill instead, by default for the clients found')
    .argument('[clients...]', 'by default, pick from those found')
    .addOption(new Option('--server-limits <flags>').hideHelp())
    .option(...dryRun);

  add('uninstall', "Remove the server from MCP clients' configuration", async (command) =>
    (await import('../install.ts')).uninstall(command.args, command.opts().dryRun),
  )
    .argument('[clients...]', 'by default, pick from those set up')
    .option(...dryRun);

  add('install-service', 'Run the HTTP server at each login, with the settings given now', async (command) =>
    (await import('../service.ts')).installService(
      settingsOf(command),
      flagsFor(process.env, command.optsWithGlobals()),
    ),
  );

  add('uninstall-service', 'Stop and remove that service', async () =>
    (await import('../service.ts')).uninstallService(),
  );

  add('install-tesseract', 'Install the optional Tesseract program, or a language pack', async (command) =>
    (await import('../install-tesseract.ts')).installTesseract(command.opts(), settingsOf(command)),
  )
    .option('--lang <codes>', 'Download only these packs, such as deu or jpn+kor')
    .option(...dryRun)
    .addOption(new Option('--report-to <file>').hideHelp());

  add('upgrade', 'Move to the latest release', async (command) =>
    (await import('../upgrade.ts')).upgrade(command.opts(), settingsOf(command)),
  )
    .option('--check', 'Only say whether there is one')
    .option('-f, --force', 'Install it even if it is not newer; in a checkout, stash changes')
    .addOption(new Option('--rollback', 'Go back to the previous version').conflicts('check'));

  add('licenses', 'Print the licences of all that is built in', () => {
    process.stdout.write(readAsset('notices.txt'));
    return 0;
  });
}
