// The system calls that Node lacks. Constants and layouts are the same on x64 and arm64.
import { closeSync, ftruncateSync } from 'node:fs';
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

export const CLOSE_ON_EXEC = 0o2000000;
const MFD_CLOEXEC = 1;
const PROT_READ = 1;
const MAP_SHARED = 1;

const libc = koffi.load('libc.so.6');

type SystemCall = (...args: (number | bigint | string | ArrayBufferView | null)[]) => number;

/** The function throws as Node's own do, with the error's name as its `code`. */
export function systemCall(name: string, result: string, parameters: string[]): SystemCall {
  const call = libc.func(name, result, parameters);
  return (...args) => {
    const outcome = Number(call(...args));
    if (outcome !== -1) return outcome;
    const code = getSystemErrorName(-koffi.errno());
    throw Object.assign(new Error(`${name} failed with ${code}`), { code });
  };
}

const memfdCreate = systemCall('memfd_create', 'int', ['str', 'uint']);
const pipe2 = systemCall('pipe2', 'int', ['void *', 'int']);
const mmap = systemCall('mmap', 'intptr_t', ['void *', 'size_t', 'int', 'int', 'int', 'long']);
const munmap = systemCall('munmap', 'int', ['intptr_t', 'size_t']);

/** A file that has no name and lives in memory. */
export const memoryFile = (): number => memfdCreate('da-mcp', MFD_CLOEXEC);

export function pipe(): { readEnd: number; writeEnd: number } {
  const ends = new Int32Array(2);
  pipe2(ends, CLOSE_ON_EXEC);
  return { readEnd: ends[0], writeEnd: ends[1] };
}

/** Native memory, without a copy. */
export const memoryAt = (address: bigint, length: number): Buffer => Buffer.from(koffi.view(address, length));

export interface SharedMemory {
  readonly fd: number;
  /** Must not be touched after `close`. */
  readonly bytes: Buffer;
  close(): void;
}

/** Memory for another process to write to. */
export function sharedMemory(size: number): SharedMemory {
  const fd = memoryFile();
  ftruncateSync(fd, size);
  const address = mmap(null, size, PROT_READ, MAP_SHARED, fd, 0);
  return {
    fd,
    bytes: memoryAt(BigInt(address), size),
    close() {
      munmap(address, size);
      closeSync(fd);
    },
  };
}

/** Calls `read` for as long as there is something to read. Returns the way to stop. */
export function whileReadable(fd: number, read: () => void): () => void {
  let pending: NodeJS.Immediate | undefined;
  // koffi calls back outside Node's own scopes, where promises would not run.
  const handle = koffi.node.poll(fd, () => {
    pending = setImmediate(read);
  });
  return () => {
    clearImmediate(pending);
    handle.close();
  };
}
