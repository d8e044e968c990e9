import { randomUUID } from 'node:crypto';
import { constants, copyFile, link, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemCodeOf } from './errors.ts';

/** Makes a file appear with all its content, and fails with EEXIST in place of replacing one. */
export async function createWholeFile(path: string, data: Uint8Array, mode?: number): Promise<void> {
  const staged = join(dirname(path), `.da-mcp-${randomUUID()}`);
  try {
    await writeFile(staged, data, { flag: 'wx', mode, flush: true });
    // FAT and some network drives have no links.
    await link(staged, path).catch((error) =>
      systemCodeOf(error) === 'EEXIST' ? Promise.reject(error) : copyFile(staged, path, constants.COPYFILE_EXCL),
    );
  } finally {
    await rm(staged, { force: true });
  }
}
