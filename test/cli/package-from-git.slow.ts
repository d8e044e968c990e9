import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test } from 'vitest';
import { scratchFolder } from '../desktops/fixtures.ts';
import { expectWorkingPackage } from './installed-package.ts';

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout;

/** A repository with the work tree as it is now, committed or not. */
async function repositoryCopy() {
  const folder = scratchFolder();
  const files = (await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(folder, file));
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'All');
  return folder;
}

test('installed from a git URL, the package reads and captures', { timeout: 400_000 }, async () => {
  await expectWorkingPackage(`git+file://${await repositoryCopy()}`);
});
