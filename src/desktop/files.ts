import { lstat, realpath, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { DaError, messageOf, quote, systemCodeOf } from '../base/errors.ts';

/** Models write `~/…`, and there is no shell to expand it. */
export function expandHome(path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** The path with every link resolved. Only its last part may be missing. */
async function realTarget(path: string): Promise<string> {
  const exists = await lstat(path).then(
    () => true,
    () => false,
  );
  return exists ? realpath(path) : join(await realpath(dirname(path)), basename(path));
}

async function isInside(root: string, path: string): Promise<boolean> {
  const way = relative(await realpath(expandHome(root)).catch(() => root), path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Writes a file for a client, inside `roots` if there are any, and returns its real path. */
export async function saveFile(
  path: string,
  data: Uint8Array,
  roots: readonly string[],
  overwrite: boolean,
): Promise<string> {
  try {
    const target = await realTarget(resolve(expandHome(path)));
    const allowed = await Promise.all(roots.map((root) => isInside(root, target)));
    if (roots.length > 0 && !allowed.includes(true)) {
      throw new DaError(
        'PERMISSION_DENIED',
        `${quote(path)} is outside DA_MCP_FILE_ROOTS`,
        `Use a path inside ${roots.join(' or ')}.`,
      );
    }
    const { default: writeFileAtomic } = await import('write-file-atomic');
    await (overwrite ? writeFileAtomic(target, Buffer.from(data)) : writeFile(target, data, { flag: 'wx' }));
    return target;
  } catch (error) {
    throw error instanceof DaError ? error : saveFailure(path, error);
  }
}

function saveFailure(path: string, error: unknown): DaError {
  switch (systemCodeOf(error)) {
    case 'EEXIST':
      return new DaError(
        'INVALID_ARGUMENT',
        `${quote(path)} exists already`,
        'Choose another name, or pass overwrite: true.',
      );
    case 'ENOENT':
    case 'ENOTDIR':
      return new DaError('NOT_FOUND', `the folder of ${quote(path)} does not exist`, 'Use a folder that does.');
    default:
      return new DaError(
        'PERMISSION_DENIED',
        `${quote(path)} cannot be written (${messageOf(error)})`,
        'Choose another path.',
      );
  }
}
