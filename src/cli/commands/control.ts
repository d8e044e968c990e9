import type { AddCommand } from './command.ts';

export function addControlCommands(add: AddCommand): void {
  const load = () => import('../control.ts');
  add('stop', 'Pause the actions of all your servers, until resume', async () => (await load()).stop());
  add('resume', 'Let your servers act again', async () => (await load()).resume());
  add('status', 'Show whether agents are stopped, who is connected and what they last did', async (command) =>
    (await load()).status(command.opts().json),
  ).option('--json', 'Print JSON');
}
