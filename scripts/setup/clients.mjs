// The MCP clients that `npm run test:clients` drives. They take a gigabyte, so they stay out of package.json.
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { installedVersion, npm } from './packages.mjs';

export const CLIENTS_FOLDER = resolve('build/clients');

const CLIENTS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.4',
  'opencode-ai': '1.19.5',
};

export function installClients() {
  if (Object.entries(CLIENTS).every(([name, version]) => installedVersion(name, CLIENTS_FOLDER) === version)) return;
  console.error(`Installing ${Object.keys(CLIENTS).join(', ')} into ${CLIENTS_FOLDER}.`);
  mkdirSync(CLIENTS_FOLDER, { recursive: true });
  writeFileSync(`${CLIENTS_FOLDER}/package.json`, JSON.stringify({ private: true, dependencies: CLIENTS }));
  // The tests run the programs in the packages for this platform, which need no install script.
  npm('install', CLIENTS_FOLDER, ['--ignore-scripts', '--include=optional']);
}
