import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import manifest from '../../../package.json' with { type: 'json' };

/**
 * Installs the oldest robotjs that is allowed, and returns where modules are to be looked for. It is no development
 * dependency, as its install script wants a compiler on a machine without X libraries.
 */
export async function installRobot(folder) {
  const robot = `robotjs@${manifest.peerDependencies.robotjs.slice(1)}`;
  await promisify(execFile)('npm', [
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--prefer-offline',
    '--no-audit',
    robot,
  ]);
  return join(folder, 'node_modules');
}
