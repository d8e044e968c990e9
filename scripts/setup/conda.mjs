// Programs that the systems' package managers lack. They come from conda-forge where micromamba is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { run } from './packages.mjs';

/** Each program's package and version. */
const PACKAGES = {
  'code-server': ['code-server', '4.114.0'],
  'kube-apiserver': ['kubernetes-server', '1.34.3'],
  kubectl: ['kubernetes-client', '1.34.3'],
  etcd: ['etcd', '3.4.16'],
  helm: ['kubernetes-helm', '4.2.0'],
};

const NEEDS = { test: ['code-server'], deploy: ['kube-apiserver', 'kubectl', 'etcd', 'helm'] };

const folderOf = (program) => resolve('build', PACKAGES[program].join('-'));
const isOn = (path, program) => path.split(delimiter).some((folder) => existsSync(join(folder, program)));

/** A PATH with these programs on it: the user's own copies, or else those that the set-up installed. */
export function pathWith(...programs) {
  const path = process.env.PATH ?? '';
  const missing = programs.filter((program) => !isOn(path, program));
  return [...missing.map((program) => join(folderOf(program), 'bin')), path].join(delimiter);
}

/** What a skipped test tells the user. */
export const howToGet = (program) =>
  `Put ${PACKAGES[program].join(' ')} or later on your PATH, or install micromamba, with which the set-up fetches it.`;

export function installCondaPackages(purpose) {
  const missing = (NEEDS[purpose] ?? []).filter((program) => !isOn(pathWith(program), program));
  if (process.platform !== 'linux' || missing.length === 0 || spawnSync('micromamba', ['--version']).error) return;
  for (const program of missing) {
    const folder = folderOf(program);
    console.error(`Installing ${PACKAGES[program].join(' ')} from conda-forge into ${folder}.`);
    rmSync(folder, { recursive: true, force: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...channel, PACKAGES[program].join('=')]);
  }
}
