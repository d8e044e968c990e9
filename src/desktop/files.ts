// The files that clients name, kept inside the folders that the user allows.

import { createReadStream } from 'node:fs';
import { lstat, mkdir, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { controlFolder } from '../base/control-folder.ts';
import { DaError, messageOf, quote, systemCodeOf } from '../base/errors.ts';
import { expandHome, userFolders } from '../base/folders.ts';
import type { Secrets } from '../base/secrets.ts';

/** A secret as it may be spelt, escapes and all, fits into this many bytes. */
export const SECRET_MARGIN_BYTES = 65_536;

/** The path with every link resolved. Its last parts may be missing, but a link to nothing is an error. */
async function realTarget(path: string): Promise<string> {
  const exists = dirname(path) === path || (await lstat(path).catch(() => undefined));
  return exists ? realpath(path) : join(await realTarget(dirname(path)), basename(path));
}

async function isInside(root: string, path: string): Promise<boolean> {
  const way = relative(await realpath(root).catch(() => root), path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function failure(path: string, error: unknown): DaError {
  switch (systemCodeOf(error)) {
    case 'EEXIST':
      return new DaError(
        'INVALID_ARGUMENT',
        `${quote(path)} exists already`,
        'Choose another name, or pass overwrite: true.',
      );
    case 'ENOENT':
    case 'ENOTDIR':
      return new DaError('NOT_FOUND', `${quote(path)} leads to no such file or folder`, 'Check the path.');
    default:
      return new DaError(
        'PERMISSION_DENIED',
        `${quote(path)} cannot be used (${messageOf(error)})`,
        'Choose another path.',
      );
  }
}

/** Hands on the real path, if there are no roots or it is inside one. A relative path starts at the first root. */
export async function withAllowedPath<T>(
  path: string,
  roots: readonly string[],
  use: (real: string) => Promise<T>,
): Promise<T> {
  try {
    const real = await realTarget(resolve(roots[0] ?? '.', expandHome(path)));
    if (roots.length > 0 && !(await Promise.all(roots.map((root) => isInside(root, real)))).includes(true)) {
      throw new DaError(
        'PERMISSION_DENIED',
        `${quote(path)} is outside DA_MCP_FILE_ROOTS`,
        `Use a path inside ${roots.join(' or ')}.`,
      );
    }
    // These hold the stop, the addresses of live views and the token, which would lift the limits on the agent.
    for (const folder of [controlFolder(), userFolders().config]) {
      if (await isInside(await realTarget(folder).catch(() => folder), real))
        throw new DaError(
          'PERMISSION_DENIED',
          `${quote(path)} is among the server's own files`,
          'Choose another path.',
        );
    }
    return await use(real);
  } catch (error) {
    throw error instanceof DaError ? error : failure(path, error);
  }
}

/** The file appears whole or not at all. Returns its real path. */
export function saveFile(path: string, data: Buffer, roots: readonly string[], overwrite: boolean): Promise<string> {
  return withAllowedPath(path, roots, async (real) => {
    if ((await lstat(real).catch(() => undefined))?.isFile() === false)
      throw new DaError('INVALID_ARGUMENT', `${quote(path)} is not a plain file`, 'Choose another name.');
    await mkdir(dirname(real), { recursive: true });
    if (overwrite) await (await import('write-file-atomic')).default(real, data);
    else await (await import('../base/whole-file.ts')).createWholeFile(real, data);
    return real;
  });
}

/** Bytes cannot be masked without harm, so those that spell a secret in UTF-8 or UTF-16 are refused whole. */
export function refuseSecretBytes(path: string, bytes: Buffer, secrets: Secrets): void {
  if (secrets.isEmpty) return;
  const texts = [bytes.toString(), bytes.toString('utf16le'), bytes.subarray(1).toString('utf16le')];
  const [found] = texts.flatMap((text) => secrets.find(text));
  if (found)
    throw new DaError(
      'PERMISSION_DENIED',
      `${quote(path)} holds the secret ${found.name}, so its bytes are not given`,
      'Read it as text with da_read_file, which masks the secret.',
    );
}

/** As `refuseSecretBytes`, for a file of any size. */
export async function refuseSecretsIn(path: string, secrets: Secrets): Promise<void> {
  if (secrets.isEmpty) return;
  let bytes = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 16 * SECRET_MARGIN_BYTES })) {
    bytes = Buffer.concat([bytes.subarray(-SECRET_MARGIN_BYTES), chunk]);
    refuseSecretBytes(path, bytes, secrets);
  }
}
