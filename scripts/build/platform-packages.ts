import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { spawnSync } from 'cross-spawn';

const versionIn = (folder: string): string | undefined =>
  existsSync(`${folder}/package.json`) ? JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')).version : undefined;

/** The folder of a package that is made for one platform. npm installs only this machine's, so others are fetched. */
export function platformPackage(name: string, version: string): string {
  const found = [`node_modules/${name}`, `build/node_modules/${name}`].find((folder) => versionIn(folder) === version);
  if (found) return found;
  console.error(`Fetching ${name} ${version}.`);
  const [work, folder] = ['build/fetch', `build/node_modules/${name}`];
  for (const stale of [work, folder]) rmSync(stale, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  mkdirSync(dirname(folder), { recursive: true });
  const archive = spawnSync('npm', ['pack', '--silent', `${name}@${version}`], {
    cwd: work,
    encoding: 'utf8',
  }).stdout.trim();
  if (!archive) throw new Error(`npm could not fetch ${name}@${version}.`);
  execFileSync('tar', ['-xzf', archive], { cwd: work });
  renameSync(`${work}/package`, folder);
  return folder;
}
