// The clipboard as Wayland has it: its owner offers several types, and writes one into a pipe when asked.
import { Socket } from 'node:net';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';

/** The bytes for each type. */
export type Contents = ReadonlyMap<string, Buffer>;

export interface Selection {
  types(): Promise<readonly string[]>;
  receive(type: string): Promise<Buffer>;
  /** Takes the clipboard over, or empties it. `onSent` is called each time that a program has taken the contents. */
  offer(contents: Contents, onSent?: () => void): Promise<void>;
}

/** Password managers offer this type too, and clipboard managers keep what has it out of their history. */
export const SECRET_TYPE = 'x-kde-passwordManagerHint';

const TEXT_TYPES = ['text/plain;charset=utf-8', 'UTF8_STRING', 'text/plain'];
const SILENCE_LIMIT_MS = 3000;
const MAX_BYTES = 128 * 2 ** 20;

export const textContents = (text: string): Contents => {
  const bytes = Buffer.from(text);
  return new Map(TEXT_TYPES.map((type) => [type, bytes]));
};

/** Reads a pipe to its end, and closes it. */
export async function readPipe(fd: number): Promise<Buffer> {
  const pipe = new Socket({ fd, readable: true, writable: false });
  pipe.setTimeout(SILENCE_LIMIT_MS, () =>
    pipe.destroy(new DaError('TIMEOUT', 'the program that owns the clipboard does not answer', 'Copy again.')),
  );
  const chunks: Buffer[] = [];
  for await (const chunk of pipe) {
    chunks.push(chunk);
    if (pipe.bytesRead > MAX_BYTES)
      throw new DaError('INPUT_TOO_LARGE', 'the clipboard holds more than 128 MB', 'Copy something smaller.');
  }
  return Buffer.concat(chunks);
}

/** Writes to a pipe and closes it. The reader may leave at any time. */
export function writePipe(fd: number, bytes: Buffer = Buffer.alloc(0)): Promise<void> {
  return new Promise((resolve) => {
    const pipe = new Socket({ fd, readable: false, writable: true });
    const close = (): void => void pipe.destroy();
    pipe
      .setTimeout(SILENCE_LIMIT_MS, close)
      .on('error', close)
      .on('close', () => resolve());
    pipe.write(bytes, close);
  });
}

export function textClipboard(selection: Selection): Required<Clipboard> {
  return {
    async read() {
      const types = await selection.types();
      const type = TEXT_TYPES.find((wanted) => types.includes(wanted));
      return type && (await selection.receive(type)).toString();
    },
    isSecret: async () => (await selection.types()).includes(SECRET_TYPE),
    write: (text) => selection.offer(textContents(text)),
  };
}
