// Native libraries load only from disk, so they are unpacked once into a private folder named after their content.
import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getAsset, getRawAsset } from 'node:sea';
import { DaError, messageOf } from '../src/base/errors.ts';
import { userFolders } from '../src/base/folders.ts';

/** What the build records of each set of files, as the asset `<name>.json`. */
export interface Bundle {
  readonly hash: string;
  /** Sizes by path. The first is the addon. */
  readonly files: Readonly<Record<string, number>>;
}

function privateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = statSync(folder);
  const isOurs = !process.getuid || (uid === process.getuid() && lstatSync(folder).uid === uid && (mode & 0o022) === 0);
  if (!isOurs) throw new Error(`others can write to ${folder}`);
  return folder;
}

function unpackInto(parent: string, name: string, { hash, files }: Bundle): string {
  const folder = join(privateFolder(parent), `${name}-${hash}`);
  const isWhole = (): boolean =>
    Object.entries(files).every(
      ([path, size]) => statSync(join(folder, path), { throwIfNoEntry: false })?.size === size,
    );
  if (isWhole()) return folder;
  const staging = mkdtempSync(`${folder}.`);
  try {
    // File by file, so that a folder which a cleaner has half emptied is mended, even while another server uses it.
    for (const path of Object.keys(files).reverse()) {
      writeFileSync(join(staging, 'file'), new Uint8Array(getRawAsset(`${name}/${path}`) as ArrayBuffer), {
        mode: 0o700,
        flush: true,
      });
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      renameSync(join(staging, 'file'), join(folder, path));
    }
  } catch (error) {
    // Windows refuses to replace a library that another server has just unpacked and loaded.
    if (!isWhole()) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}

/** Unpacks a bundle and uses it, in the user's cache or, where that cannot be written or run from, the temporary folder. */
export function withUnpacked<T>(name: string, use: (firstFile: string) => T): T {
  const bundle: Bundle = JSON.parse(getAsset(`${name}.json`, 'utf8'));
  const failures: string[] = [];
  for (const parent of [userFolders().cache, join(tmpdir(), `da-mcp-${process.getuid?.() ?? 'cache'}`)]) {
    try {
      return use(join(unpackInto(parent, name, bundle), Object.keys(bundle.files)[0]));
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  throw new DaError(
    'PERMISSION_DENIED',
    `the ${name} library cannot be loaded (${failures.join('; ')})`,
    `Make ${userFolders().cache} writable for this user.`,
  );
}

export function loadAddon(name: string): unknown {
  return withUnpacked(name, (file) => {
    const addon = { exports: {} };
    process.dlopen(addon, file);
    return addon.exports;
  });
}
