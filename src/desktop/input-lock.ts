import { connect, createServer, type Socket } from 'node:net';
import { abortable, pause } from '../base/async.ts';
import { systemCodeOf } from '../base/errors.ts';

const LONGEST_ADDRESS = 100;

/** An abstract socket's name belongs to its listener until that closes or dies, so a crash cannot leave it held. */
function addressFor(desktopId: string): string {
  return `\0da-mcp input ${process.getuid?.()} ${desktopId}`.slice(0, LONGEST_ADDRESS);
}

/** Resolves to the release, which says whether another process was waiting, or to undefined if the lock is held. */
function tryLock(address: string): Promise<(() => boolean) | undefined> {
  const waiters: Socket[] = [];
  const server = createServer((waiter) => waiters.push(waiter.on('error', () => undefined)));
  const release = (): boolean => {
    server.close();
    for (const waiter of waiters) waiter.destroy();
    return waiters.length > 0;
  };
  return new Promise((resolve, reject) => {
    server.once('error', (error) => (systemCodeOf(error) === 'EADDRINUSE' ? resolve(undefined) : reject(error)));
    server.listen({ path: address, exclusive: true }, () => resolve(release));
  });
}

async function untilReleased(address: string, signal: AbortSignal): Promise<void> {
  const socket = connect(address)
    .on('error', () => undefined)
    .resume();
  await abortable(new Promise((resolve) => socket.once('close', resolve)), signal).finally(() => socket.destroy());
}

/** Keeps the input of this user's other servers on the same desktop out of an action. */
export class InputLock {
  #owesTurn = false;

  async run<T>(desktopId: string, signal: AbortSignal, action: () => Promise<T>): Promise<T> {
    const address = addressFor(desktopId);
    // Without this, a server with a full queue would take the lock back before a waiting one wakes.
    if (this.#owesTurn) await pause(2, signal);
    for (;;) {
      const release = await tryLock(address);
      if (release) {
        try {
          signal.throwIfAborted();
          return await action();
        } finally {
          this.#owesTurn = release();
        }
      }
      await untilReleased(address, signal);
    }
  }
}
