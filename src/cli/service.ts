import type { Settings } from '../base/settings.ts';
import { ownCommand } from '../install/self.ts';
import { Service } from '../install/service/service.ts';
import { originOf } from '../server/address.ts';
import { TokenFile } from '../server/token.ts';

/** A service inherits no environment, so the settings that were given travel as flags. */
export async function installService(settings: Settings, flags: readonly string[]): Promise<number> {
  const service = new Service();
  await new TokenFile(settings.tokenPath).obtain();
  service.install([...ownCommand(), 'serve', ...flags, '--http']);
  console.log(
    `The server runs at ${originOf(settings)}/mcp, now and at each login (${service.file}).\nConnect clients with \`da-mcp install --http\`.`,
  );
  return 0;
}

export function uninstallService(): number {
  const service = new Service();
  const { isInstalled } = service;
  if (isInstalled) service.uninstall();
  console.log(isInstalled ? 'The service is stopped and removed. The token is kept.' : 'No service is installed.');
  return 0;
}
