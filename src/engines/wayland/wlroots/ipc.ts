// What the compositors' own control sockets have in common.
import { DaError, messageOf } from '../../../base/errors.ts';
import type { Point, Rect } from '../../../base/geometry.ts';
import type { WindowChange, WindowInfo } from '../../../desktop/engine.ts';
import { DescriptorSocket } from '../client/socket.ts';

const ANSWER_LIMIT_MS = 5000;

/** In logical units. */
export type IpcWindow = Omit<WindowInfo, 'content' | 'isShell'> & { readonly content: Rect };

/** Only numbers and the compositor's own words ever go into a command. */
export interface Ipc {
  /** Topmost first. */
  list(): Promise<IpcWindow[]>;
  activate(id: number): Promise<void>;
  place(id: number, area: Rect): Promise<void>;
  change(id: number, change: WindowChange): Promise<void>;
  pointer?(): Promise<Point>;
}

/** The socket that this very compositor listens on. A variable may name that of another, around a nested one. */
export function socketOf(pid: number, candidates: readonly (string | undefined)[]): string | undefined {
  return candidates.find((path) => {
    try {
      const socket = new DescriptorSocket(path ?? '');
      const isSame = socket.peerPid() === pid;
      socket.destroy();
      return isSame;
    } catch {
      return false;
    }
  });
}

/** Sends one request, and reads until the answer is whole or the compositor hangs up. */
export function exchange(path: string, request: Buffer, isWhole: (answer: Buffer) => boolean): Promise<Buffer> {
  return new Promise<Buffer>((resolve, reject) => {
    const socket = new DescriptorSocket(path);
    const timer = setTimeout(() => socket.destroy(new Error('it took too long')), ANSWER_LIMIT_MS);
    let answer = Buffer.alloc(0);
    socket.on('data', (bytes: Buffer) => {
      answer = Buffer.concat([answer, bytes]);
      if (isWhole(answer)) socket.destroy();
    });
    socket.on('error', reject).on('close', () => {
      clearTimeout(timer);
      resolve(answer);
    });
    socket.write(request);
  }).catch((error: unknown) => {
    throw new DaError('NO_DISPLAY', `the compositor does not answer at ${path} (${messageOf(error)})`, 'Call again.');
  });
}
