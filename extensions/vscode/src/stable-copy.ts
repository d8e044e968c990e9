// The extension's folder goes away with each update, so other clients are given a copy of the binary.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import isAtLeast from 'semver/functions/gte.js';
import { userFolders } from '../../../src/base/folders.ts';
import { tryLock } from '../../../src/base/lock.ts';
import { VERSION } from '../../../src/base/product.ts';
import { createWholeFile } from '../../../src/base/whole-file.ts';
import { Slot } from '../../../src/install/upgrade/slot.ts';
import { run } from './run.ts';

const copyPathOf = (binary: string): string => join(userFolders().data, 'vscode', basename(binary));

/** Replaces a copy that is older than the extension, or does not start. Servers that run from it keep working. */
export async function refreshStableCopy(binary: string): Promise<void> {
  const copy = copyPathOf(binary);
  // Each window tries this as it opens.
  const unlock = existsSync(copy) && (await tryLock('vscode copy'));
  if (!unlock) return;
  const slot = new Slot(copy);
  try {
    const isCurrent = await run(copy, ['--version'])
      .then(({ output }) => isAtLeast(output, VERSION))
      .catch(() => false);
    if (!isCurrent) slot.swapIn(slot.stageCopyOf(binary), false);
  } finally {
    slot.clearLeftovers();
    unlock();
  }
}

export async function stableCopy(binary: string): Promise<string> {
  const copy = copyPathOf(binary);
  if (existsSync(copy)) return copy;
  await mkdir(dirname(copy), { recursive: true });
  await createWholeFile(copy, await readFile(binary), 0o755);
  return copy;
}
