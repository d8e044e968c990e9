// The set-up scripts run before anything is installed, so they are plain JavaScript for any Node from 18 on.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

export const PINNED_NODE = `node_modules/node/bin/node${process.platform === 'win32' ? '.exe' : ''}`;

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});

export const installedVersion = (name, project = '.') =>
  readJson(`${project}/node_modules/${name}/package.json`).version;

/** Runs a program with its output on stderr, and ends the set-up if it fails. */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { stdio: ['inherit', 2, 2] });
  if (status === 0) return;
  console.error(`\`${program} ${args.join(' ')}\` failed${error ? `: ${error.message}` : '.'}`);
  process.exit(1);
}

/** Runs the npm that started this script. The settings of an outer `npm install --global` must not carry over. */
export function npm(command, project, flags) {
  const common = ['--global=false', `--prefix=${project}`, '--no-audit', '--no-fund', '--loglevel=error'];
  run(process.execPath, [process.env.npm_execpath, command, ...common, ...flags]);
}

/** Installs the npm packages, among them the pinned Node, unless all are there. Says whether it did. */
export function installPackages() {
  const { dependencies, devDependencies } = readJson('package.json');
  const isInstalled = ([name, version]) => installedVersion(name) === version;
  if (Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled) && existsSync(PINNED_NODE))
    return false;
  console.error(`Installing the npm packages, with Node ${devDependencies.node}, into node_modules.`);
  // Node itself arrives through an install script.
  npm('ci', process.cwd(), ['--include=dev', '--ignore-scripts=false']);
  return true;
}
