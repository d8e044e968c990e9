// How far the compositor's clients have fallen behind, from the kernel's socket diagnostics (sock_diag(7)).
import { closeSync, readSync, writeSync } from 'node:fs';
import { CLOSE_ON_EXEC, systemCall } from './libc.ts';

const AF_UNIX = 1;
const AF_NETLINK = 16;
const SOCK_DGRAM = 2;
const NETLINK_SOCK_DIAG = 4;
const SOCK_DIAG_BY_FAMILY = 20;
const DUMP_REQUEST = 0x301;
const ESTABLISHED = 1 << 1;
const SHOW_NAME_AND_QUEUES = 0x11;
const ATTRIBUTES = { name: 0, queues: 4 };
/** `struct nlmsghdr`, then `struct unix_diag_req`. */
const REQUEST = Uint32Array.of(
  40,
  SOCK_DIAG_BY_FAMILY | (DUMP_REQUEST << 16),
  0,
  0,
  AF_UNIX,
  ESTABLISHED,
  0,
  SHOW_NAME_AND_QUEUES,
  0,
  0,
);
/** In an answer, `struct unix_diag_msg` follows the header, and the attributes follow that. */
const INODE_AT = 20;
const ATTRIBUTES_AT = 32;

const socket = systemCall('socket', 'int', ['int', 'int', 'int']);
const aligned = (length: number): number => (length + 3) & ~3;

function attributesOf(message: Buffer): Map<number, Buffer> {
  const attributes = new Map<number, Buffer>();
  for (let at = ATTRIBUTES_AT; at < message.length; at += aligned(message.readUInt16LE(at)))
    attributes.set(message.readUInt16LE(at + 2), message.subarray(at + 4, at + message.readUInt16LE(at)));
  return attributes;
}

function* answersOn(fd: number): Generator<Buffer> {
  const bytes = Buffer.allocUnsafe(32_768);
  for (;;) {
    const length = readSync(fd, bytes);
    for (let at = 0; at < length; at += aligned(bytes.readUInt32LE(at))) {
      // Any other type ends the list, or says that this kernel has none.
      if (bytes.readUInt16LE(at + 4) !== SOCK_DIAG_BY_FAMILY) return;
      yield bytes.subarray(at, at + bytes.readUInt32LE(at));
    }
  }
}

/** The memory that unread events take up, for each connection to a socket. Empty where the kernel does not tell. */
export function backlogsAt(socketPath: string): Map<number, number> {
  const backlogs = new Map<number, number>();
  let fd: number | undefined;
  try {
    fd = socket(AF_NETLINK, SOCK_DGRAM | CLOSE_ON_EXEC, NETLINK_SOCK_DIAG);
    writeSync(fd, REQUEST);
    for (const message of answersOn(fd)) {
      const attributes = attributesOf(message);
      if (attributes.get(ATTRIBUTES.name)?.toString().replace(/\0$/, '') === socketPath)
        backlogs.set(message.readUInt32LE(INODE_AT), attributes.get(ATTRIBUTES.queues)?.readUInt32LE(4) ?? 0);
    }
  } catch {
    // A sandbox may forbid the question.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return backlogs;
}
