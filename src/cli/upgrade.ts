import { hash } from 'node:crypto';
import { messageOf } from '../base/errors.ts';
import { tryLock } from '../base/lock.ts';
import { NAME } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { installation } from '../install/self.ts';
import { Service } from '../install/service/service.ts';
import { type UpgradeOptions, upgradeBinary } from '../install/upgrade/binary.ts';
import { upgradeCheckout } from '../install/upgrade/checkout.ts';
import { withTransfer } from './terminal.ts';

async function restartService(): Promise<void> {
  const service = new Service();
  if (!service.isInstalled) {
    console.log('Restart your MCP client to use it. Servers that are running keep working.');
    return;
  }
  try {
    await service.restart();
    console.log('The service has been restarted.');
  } catch (error) {
    console.error(
      `The service could not be restarted, and takes the new version at the next login: ${messageOf(error)}`,
    );
  }
}

export async function upgrade(options: UpgradeOptions, settings: Settings): Promise<number> {
  const installed = installation();
  if (installed.kind === 'npm') {
    console.log(
      `This copy was installed with npm. Run \`npm install --global ${NAME}@${options.rollback ? '<version>' : 'latest'}\`, without --global inside a project, and with its git URL or file if it came from one.`,
    );
    return 0;
  }
  const place = installed.kind === 'binary' ? installed.file : installed.folder;
  const unlock = await tryLock(`upgrade ${hash('sha256', place)}`);
  if (!unlock) throw new Error('Another upgrade is running. Wait for it to finish.');
  try {
    const hasChanged =
      installed.kind === 'binary'
        ? await withTransfer(settings, (transfer) =>
            upgradeBinary(place, settings.updateUrl, options, transfer, console.log),
          )
        : upgradeCheckout(place, options, console.log);
    if (hasChanged) await restartService();
    return 0;
  } finally {
    unlock();
  }
}
