import { UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { describeAccess, limitsIn } from '../install/limits.ts';
import { ownCommand } from '../install/self.ts';
import { Service } from '../install/service/service.ts';
import { originOf, requireSafeTransport } from '../server/address.ts';
import { tokenFileOf } from '../server/token.ts';

/** A service inherits no environment, so the settings that were given travel as flags. */
export async function installService(settings: Settings, flags: readonly string[]): Promise<number> {
  requireSafeTransport(settings);
  const service = new Service();
  const limits = limitsIn(flags);
  const lost = service.limits.filter((name) => !limits.includes(name)).join(' and ');
  if (lost)
    throw new UsageError(
      `The installed service has ${lost}, which this would drop. Give that again, or run \`da-mcp uninstall-service\` first.`,
    );
  await (await tokenFileOf(settings)).obtain();
  await service.install([...ownCommand(), 'serve', ...flags, '--http']);
  console.log(`The server runs at ${originOf(settings)}/mcp, now and at each login (${service.file}).`);
  console.log(`${describeAccess(limits)}\nConnect clients with \`da-mcp install --http\`.`);
  return 0;
}

export function uninstallService(): number {
  const service = new Service();
  const { isInstalled } = service;
  if (isInstalled) service.uninstall();
  console.log(isInstalled ? 'The service is stopped and removed. The token is kept.' : 'No service is installed.');
  return 0;
}
