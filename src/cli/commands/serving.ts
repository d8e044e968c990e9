import { Argument } from 'commander';
import type { ReadAsset } from '../../base/assets.ts';
import { quote, UsageError } from '../../base/errors.ts';
import { NAME } from '../../base/product.ts';
import { type AddCommand, settingsOf } from './command.ts';

export function addServingCommands(add: AddCommand, readAsset: ReadAsset, argv: readonly string[]): void {
  add('serve', 'Serve MCP over stdio or HTTP (the default)', async (command) => {
    if (command.args.length > 0)
      throw new UsageError(`${quote(command.args[0])} is not a command. See \`${NAME} help\`.`);
    const settings = settingsOf(command);
    const isStartedByHand = process.stdin.isTTY && settings.transport === 'stdio' && !argv.includes('serve');
    return isStartedByHand
      ? (await import('../introduction.ts')).introduce()
      : (await import('../serve.ts')).serve(settings, readAsset);
  }).allowExcessArguments();

  add('watch', "Print the address of each private desktop's live view", async (command) =>
    (await import('../watch.ts')).watch(command.opts().viewOnly === true),
  ).option('--view-only', 'print addresses that show the desktop but cannot take it over');

  add('token', "Print the HTTP server's address with its token", async (command) =>
    (await import('../token.ts')).token(command.args.length > 0, settingsOf(command)),
  ).addArgument(new Argument('[action]', 'replace the token').choices(['regenerate']));
}
