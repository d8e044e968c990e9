import type { ReadAsset } from '../../base/assets.ts';
import { type AddCommand, settingsOf } from './command.ts';

export function addShellCommands(add: AddCommand, readAsset: ReadAsset): void {
  add('call', 'Run one tool and print its result as JSON', async (command) =>
    (await import('../call.ts')).call(command.args[0], command.args.slice(1), settingsOf(command), readAsset),
  )
    .argument('<tool>', 'such as da_click')
    .argument('[arguments...]', '--name value, with arrays and objects as JSON; settings go before the tool')
    .passThroughOptions();
}
