// The editor that the extension is tested in. No system's package manager has it.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { run } from './packages.mjs';

const VERSION = '4.114.0';
const FOLDER = resolve(`build/code-server-${VERSION}`);
const PROGRAMS = join(FOLDER, 'bin');

const hasCodeServer = (path) => path.split(delimiter).some((folder) => existsSync(join(folder, 'code-server')));

/** A PATH with code-server on it: the user's own, or else the installed one with the Node that it was built for. */
export function pathWithCodeServer() {
  const path = process.env.PATH ?? '';
  return hasCodeServer(path) ? path : [PROGRAMS, path].join(delimiter);
}

export function installCodeServer() {
  if (process.platform !== 'linux' || hasCodeServer(pathWithCodeServer())) return;
  if (spawnSync('micromamba', ['--version']).error) {
    console.error(
      `The VS Code extension is tested in code-server. Put code-server ${VERSION} or later on your PATH, or install micromamba, with which this command fetches it. Then run this again.`,
    );
    process.exit(1);
  }
  console.error(`Installing code-server ${VERSION} from conda-forge into ${FOLDER}.`);
  rmSync(FOLDER, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', FOLDER, ...channel, `code-server=${VERSION}`]);
}
