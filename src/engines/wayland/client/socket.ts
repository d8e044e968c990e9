import { closeSync } from 'node:fs';
import { Duplex } from 'node:stream';
import koffi from 'koffi';
import { systemCodeOf } from '../../../base/errors.ts';
import { CLOSE_ON_EXEC, systemCall, whileReadable } from './libc.ts';

const AF_UNIX = 1;
const SOCK_STREAM = 1;
const SOCK_NONBLOCK = 0o4000;
const SOL_SOCKET = 1;
const SO_PEERCRED = 17;
const SCM_RIGHTS = 1;
const MSG_NOSIGNAL = 0x4000;
const MSG_CMSG_CLOEXEC = 0x40000000;
/** The size of `struct cmsghdr`, after which the descriptors follow. */
const CONTROL_HEADER = 16;
/** Where `struct msghdr` has the length of its control data. */
const CONTROL_LENGTH_AT = 40;
const MAX_DESCRIPTORS = 253;

const socket = systemCall('socket', 'int', ['int', 'int', 'int']);
const connect = systemCall('connect', 'int', ['int', 'void *', 'uint']);
const getsockopt = systemCall('getsockopt', 'int', ['int', 'int', 'int', 'void *', 'void *']);
const sendmsg = systemCall('sendmsg', 'long', ['int', 'void *', 'int']);
const recvmsg = systemCall('recvmsg', 'long', ['int', 'void *', 'int']);

/** A `struct msghdr`, followed by its one `struct iovec`. The caller keeps both buffers alive. */
function messageHeader(data: Buffer, control: Buffer): Buffer {
  const header = Buffer.alloc(72);
  const controlAddress = control.length > 0 ? koffi.address(control) : 0;
  const fields = [
    0,
    0,
    koffi.address(header) + 56n,
    1,
    controlAddress,
    control.length,
    0,
    koffi.address(data),
    data.length,
  ];
  for (const [index, field] of fields.entries()) header.writeBigUInt64LE(BigInt(field), index * 8);
  return header;
}

function rightsTo(fds: readonly number[]): Buffer {
  if (fds.length === 0) return Buffer.alloc(0);
  const words = Int32Array.of(CONTROL_HEADER + 4 * fds.length, 0, SOL_SOCKET, SCM_RIGHTS, ...fds);
  return Buffer.from(words.buffer);
}

interface Outgoing {
  readonly bytes: Buffer;
  readonly fds: readonly number[];
}

/**
 * A Unix socket that carries file descriptors, which Node's own cannot. Those that arrive come in an `fds` event
 * before their bytes. This is also the shape that dbus-native asks of a stream.
 */
export class DescriptorSocket extends Duplex {
  readonly #fd: number;
  readonly #stopReading: () => void;
  readonly #data = Buffer.alloc(65_536);
  readonly #control = Buffer.alloc(CONTROL_HEADER + 4 * MAX_DESCRIPTORS);
  #sending: Buffer | undefined;

  /** A path that starts with `\0` is an abstract name. */
  constructor(path: string) {
    super({ writableObjectMode: true, allowHalfOpen: false });
    this.#fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | CLOSE_ON_EXEC, 0);
    try {
      const address = Buffer.concat([Buffer.of(AF_UNIX, 0), Buffer.from(path)]);
      connect(this.#fd, address, address.length);
    } catch (error) {
      closeSync(this.#fd);
      throw error;
    }
    this.#stopReading = whileReadable(this.#fd, () => this.#receive());
  }

  /** The process that listens at the other end. */
  peerPid(): number {
    const credentials = new Int32Array(3);
    getsockopt(this.#fd, SOL_SOCKET, SO_PEERCRED, credentials, Uint32Array.of(credentials.byteLength));
    return credentials[0];
  }

  /** The descriptors must stay open until the peer has answered. */
  writeWithFds(bytes: Buffer, fds: readonly number[]): boolean {
    return this.write({ bytes, fds });
  }

  override _write(chunk: Outgoing | Buffer | string, encoding: BufferEncoding, done: (error?: Error) => void): void {
    const whole = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    let { bytes, fds } = Buffer.isBuffer(whole) ? { bytes: whole, fds: [] } : whole;
    try {
      while (bytes.length > 0 && !this.destroyed) {
        this.#sending = rightsTo(fds);
        bytes = bytes.subarray(sendmsg(this.#fd, messageHeader(bytes, this.#sending), MSG_NOSIGNAL));
        fds = [];
      }
    } catch (error) {
      if (systemCodeOf(error) === 'EAGAIN') setTimeout(() => this._write({ bytes, fds }, encoding, done), 1);
      else done(error as Error);
      return;
    }
    done();
  }

  override _read(): void {}

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#stopReading();
    closeSync(this.#fd);
    done(error);
  }

  #receive(): void {
    const header = messageHeader(this.#data, this.#control);
    let length = 0;
    try {
      length = recvmsg(this.#fd, header, MSG_CMSG_CLOEXEC);
    } catch (error) {
      if (systemCodeOf(error) === 'EAGAIN') return;
    }
    if (length === 0) return void this.destroy();
    if (header.readUInt32LE(CONTROL_LENGTH_AT) > 0) {
      const count = (this.#control.readUInt32LE(0) - CONTROL_HEADER) / 4;
      this.emit('fds', [...new Int32Array(this.#control.buffer, CONTROL_HEADER, count)]);
    }
    this.push(Buffer.from(this.#data.subarray(0, length)));
  }
}
