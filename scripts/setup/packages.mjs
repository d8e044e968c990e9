// The set-up scripts run before anything is installed, so they are plain JavaScript for any Node from 18 on.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

export const PINNED_NODE = `node_modules/node/bin/node${process.platform === 'win32' ? '.exe' : ''}`;

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});

export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, { stdio: ['inherit', 2, 2], env: { ...process.env, ...env } });
  if (status === 0) return;
  console.error(`\`${program} ${args.join(' ')}\` failed${error ? `: ${error.message}` : '.'}`);
  process.exit(1);
}

/** Installs the npm packages, among them the pinned Node, unless all are there. Says whether it did. */
export function installPackages() {
  const { dependencies, devDependencies } = readJson('package.json');
  const isInstalled = ([name, version]) => readJson(`node_modules/${name}/package.json`).version === version;
  if (Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled) && existsSync(PINNED_NODE))
    return false;
  console.error(`Installing the npm packages, with Node ${devDependencies.node}, into node_modules.`);
  // Node itself arrives through an install script, and an outer `npm install --global` must not carry over.
  const flags = [
    '--include=dev',
    '--ignore-scripts=false',
    '--global=false',
    `--prefix=${process.cwd()}`,
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  run(process.execPath, [process.env.npm_execpath, 'ci', ...flags]);
  return true;
}
