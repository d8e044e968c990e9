// A lock between a user's processes that the system frees when its holder dies.

import { closeSync, constants, mkdirSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { systemCodeOf } from './errors.ts';
import { userFolders } from './folders.ts';

export type Unlock = () => void;

const MAX_NAME_LENGTH = 90;
/** The flag that opens a file for one process alone: libuv's on Windows, and the system's on macOS. */
const O_EXLOCK = process.platform === 'win32' ? 0x10000000 : 0x20;

function lockFile(name: string): Unlock {
  // Clients do not pass on the temporary folder, so two servers could see different ones.
  const { cache } = userFolders();
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  const fd = openSync(
    join(cache, `${name}.lock`),
    constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK,
    0o600,
  );
  return () => closeSync(fd);
}

/** An abstract socket's name belongs to its one listener, and needs no writable folder. */
function lockSocket(name: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy());
  return new Promise((resolve, reject) =>
    server.once('error', reject).listen({ path: `\0${name}`, exclusive: true }, () => resolve(() => server.close())),
  );
}

/** Takes the lock and returns the function that frees it, or undefined if another process holds it. */
export async function tryLock(subject: string): Promise<Unlock | undefined> {
  const name = `da-mcp-${process.getuid?.() ?? ''}-${subject.replace(/\W/g, '_')}`.slice(0, MAX_NAME_LENGTH);
  try {
    return process.platform === 'linux' ? await lockSocket(name) : lockFile(name);
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN', 'EBUSY'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}
