import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import type { Extensions } from 'x11';
import { Serial } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import { bytesOf, type Frame } from '../../base/frame.ts';
import type { Rect } from '../../base/geometry.ts';
import { type Connection, RequestError } from './connection.ts';
import { type PixelFormat, pixelFormatOf } from './pixel-format.ts';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
/** Taller areas come in strips, which stay in the processor's cache between the server's copy and ours. */
const SEGMENT_BYTES = 8.5 * 2 ** 20;

interface Segment {
  readonly shm: Extensions['shm'];
  readonly id: number;
  readonly fd: number;
}

/** Memory shared with the server, or undefined where it is remote or refuses. */
async function attachSegment(x: Connection): Promise<Segment | undefined> {
  const shm = await x.extension('shm');
  if (!shm) return undefined;
  let fd: number | undefined;
  try {
    const path = `/dev/shm/da-mcp-${randomUUID()}`;
    const opened = openSync(path, 'wx+', 0o600);
    fd = opened;
    unlinkSync(path);
    // Written in full, so that a full /dev/shm shows now and not as a fault in the X server.
    writeFileSync(opened, Buffer.alloc(SEGMENT_BYTES));
    const id = x.client.AllocID();
    await x.ask<void>((callback) => shm.AttachFd(id, opened, false, callback));
    return { shm, id, fd };
  } catch {
    if (fd !== undefined) closeSync(fd);
    return undefined;
  }
}

export class Capturer {
  readonly #x: Connection;
  readonly #turns = new Serial();
  #format: PixelFormat | undefined;
  #segment: Promise<Segment | undefined> | undefined;

  constructor(x: Connection) {
    this.#x = x;
  }

  capture(frame: Frame): Promise<void> {
    return this.#turns.run(async () => {
      this.#format ??= pixelFormatOf(this.#x.display, this.#x.screen);
      const rowBytes = this.#format.rowBytes(frame.area.width);
      const image = this.#format.isNative ? bytesOf(frame.pixels) : Buffer.allocUnsafe(rowBytes * frame.area.height);
      try {
        await this.#read(frame.area, rowBytes, image);
      } catch (error) {
        if (error instanceof RequestError)
          throw new DaError('STALE', 'the screen changed its size during the capture', 'Call again.');
        throw error;
      }
      if (!this.#format.isNative) this.#format.convert(image, frame);
    });
  }

  close(): Promise<void> {
    return this.#turns.run(async () => {
      const segment = await this.#segment?.catch(() => undefined);
      this.#segment = Promise.resolve(undefined);
      if (segment) closeSync(segment.fd);
    });
  }

  async #read({ x: left, y: top, width, height }: Rect, rowBytes: number, image: Buffer): Promise<void> {
    const x = this.#x;
    this.#segment ??= attachSegment(x);
    const segment = await this.#segment;
    const stripRows = Math.floor(SEGMENT_BYTES / rowBytes);
    for (let row = 0; row < height; row += stripRows) {
      const rows = Math.min(stripRows, height - row);
      if (segment) {
        await x.ask((callback) =>
          segment.shm.GetImage(x.root, left, top + row, width, rows, ALL_PLANES, Z_PIXMAP, segment.id, 0, callback),
        );
        readSync(segment.fd, image, row * rowBytes, rows * rowBytes, 0);
      } else {
        const { data } = await x.ask<{ data: Buffer }>((callback) =>
          x.client.GetImage(Z_PIXMAP, x.root, left, top + row, width, rows, ALL_PLANES, callback),
        );
        data.copy(image, row * rowBytes, 0, rows * rowBytes);
      }
    }
  }
}
