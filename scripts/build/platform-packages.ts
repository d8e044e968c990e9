import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, relative, sep } from 'node:path';
import { spawnSync } from 'cross-spawn';

interface Manifest {
  readonly version: string;
  readonly bin?: Readonly<Record<string, string>>;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
}

const readManifest = (folder: string): Manifest => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

/** Where Node finds a package, written as esbuild writes its inputs. Throws if it is not installed. */
export const packageFolder = (name: string): string =>
  relative('.', dirname(findPackageJSON(name, import.meta.url) ?? '')).replaceAll(sep, '/');

export const manifestOf = (name: string): Manifest => readManifest(packageFolder(name));

function isInstalled(name: string, version: string): boolean {
  try {
    return manifestOf(name).version === version;
  } catch {
    return false;
  }
}

/** The folder of a package that is made for one platform. npm installs only this machine's, so others are fetched. */
export function platformPackage(name: string, version: string): string {
  if (isInstalled(name, version)) return packageFolder(name);
  const folder = `build/node_modules/${name}`;
  if (existsSync(`${folder}/package.json`) && readManifest(folder).version === version) return folder;
  console.error(`Fetching ${name} ${version}.`);
  const work = 'build/fetch';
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
