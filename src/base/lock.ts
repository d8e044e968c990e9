// A lock between a user's processes that the system frees when its holder dies.
import { closeSync, constants, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemCodeOf } from './errors.ts';

export type Unlock = () => void;

const LONGEST_NAME = 90;
/** macOS: take an exclusive lock while opening. */
const O_EXLOCK = 0x20;

function lockFile(name: string): Unlock {
  const fd = openSync(join(tmpdir(), name), constants.O_CREAT | constants.O_NONBLOCK | O_EXLOCK, 0o600);
  return () => closeSync(fd);
}

/** The name of an abstract socket or a named pipe belongs to its one listener. */
function lockAddress(path: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy());
  return new Promise((resolve, reject) =>
    server.once('error', reject).listen({ path, exclusive: true }, () => resolve(() => server.close())),
  );
}

/** Undefined if another process holds it. */
export async function tryLock(subject: string): Promise<Unlock | undefined> {
  const name = `da-mcp-${process.getuid?.() ?? ''}-${subject.replace(/\W/g, '_')}`.slice(0, LONGEST_NAME);
  try {
    if (process.platform === 'darwin') return lockFile(name);
    return await lockAddress(process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : `\0${name}`);
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}
