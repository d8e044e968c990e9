// Native libraries load only from disk, so they are unpacked once into a private folder named after their content.
import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getAsset, getRawAsset } from 'node:sea';
import { DaError, messageOf, systemCodeOf } from '../src/base/errors.ts';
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

function loadFailure(name: string, errors: readonly unknown[]): DaError {
  const reason = `the ${name} library cannot be loaded (${errors.map(messageOf).join('; ')})`;
  const wasWritten = errors.some((error) => systemCodeOf(error) === 'ERR_DLOPEN_FAILED');
  const { cache } = userFolders();
  if (!wasWritten) return new DaError('PERMISSION_DENIED', reason, `Make ${cache} writable for this user.`);
  // The system's words for a block are translated, so they cannot be told from other failures to load.
  const advice =
    process.platform === 'win32'
      ? `It was unpacked into ${cache}, but Windows would not load it. Smart App Control and App Control policies block unsigned libraries: use a signed release, or ask whoever manages that policy.`
      : `It was unpacked into ${cache}, but the system would not load it. Check that programs may run from there.`;
  return new DaError('PERMISSION_DENIED', reason, advice);
}

/** Unpacks an addon and loads it, in the user's cache or, where that cannot be written or run from, the temporary folder. */
export function loadAddon(name: string): unknown {
  const bundle: Bundle = JSON.parse(getAsset(`${name}.json`, 'utf8'));
  const errors: unknown[] = [];
  for (const parent of [userFolders().cache, join(tmpdir(), `da-mcp-${process.getuid?.() ?? 'cache'}`)]) {
    try {
      const addon = { exports: {} };
      process.dlopen(addon, join(unpackInto(parent, name, bundle), Object.keys(bundle.files)[0]));
      return addon.exports;
    } catch (error) {
      errors.push(error);
    }
  }
  throw loadFailure(name, errors);
}
