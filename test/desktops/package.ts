// The npm package, as users get it.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import packageJson from '../../package.json' with { type: 'json' };

const BUILT = resolve(import.meta.dirname, '../../dist/package');

/** For the engines that the binary lacks. */
export const PACKAGE_SERVER = [process.execPath, join(BUILT, 'da-mcp.js')];

const npm = async (cwd: string, ...args: string[]) => (await promisify(execFile)('npm', args, { cwd })).stdout;

export const install = (project: string, ...args: string[]) =>
  npm(project, 'install', '--prefix', project, '--prefer-offline', '--no-audit', ...args);

/** Leaves the archive in the folder. */
export async function pack(folder: string) {
  // The build has just run, and running it again would pull its output from under the other tests.
  const { scripts, ...manifest } = packageJson;
  const copy = mkdtempSync(join(folder, 'package-'));
  cpSync(BUILT, join(copy, 'dist/package'), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const archive = await npm(copy, 'pack', '--silent', '--pack-destination', folder);
  rmSync(copy, { recursive: true });
  return join(folder, archive.trim());
}
