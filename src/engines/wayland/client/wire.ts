// Wayland's wire format. A signature has one letter for each argument.

interface Values {
  /** A signed and an unsigned integer, and a number in 256ths. */
  i: number;
  u: number;
  f: number;
  /** An object's id, or 0 for none. */
  o: number;
  s: string;
  a: Buffer;
  /** A file descriptor, which travels beside the bytes. */
  h: number;
}

export type Value = Values[keyof Values];
export type ArgumentsOf<Signature> = Signature extends `${infer First extends keyof Values}${infer Rest}`
  ? [Values[First], ...ArgumentsOf<Rest>]
  : [];

export interface Message {
  readonly object: number;
  readonly opcode: number;
  readonly body: Buffer;
}

const HEADER_BYTES = 8;
const padded = (length: number): number => (length + 3) & ~3;

export function encode(
  object: number,
  opcode: number,
  signature: string,
  values: readonly Value[],
): { bytes: Buffer; fds: number[] } {
  const words = [object, 0];
  const fds: number[] = [];
  for (const [index, given] of values.entries()) {
    const value = typeof given === 'string' ? Buffer.from(`${given}\0`) : given;
    if (typeof value !== 'number') {
      const whole = Buffer.concat([value], padded(value.length));
      words.push(value.length);
      for (let at = 0; at < whole.length; at += 4) words.push(whole.readUInt32LE(at));
    } else if (signature[index] === 'h') fds.push(value);
    else words.push(signature[index] === 'f' ? Math.round(value * 256) : value);
  }
  words[1] = ((words.length * 4) << 16) | opcode;
  return { bytes: Buffer.from(Uint32Array.from(words).buffer), fds };
}

/** The whole messages at the start of `bytes`, and what is left. */
export function split(bytes: Buffer): { messages: Message[]; rest: Buffer } {
  const messages: Message[] = [];
  let at = 0;
  while (at + HEADER_BYTES <= bytes.length) {
    const end = at + Math.max(HEADER_BYTES, bytes.readUInt16LE(at + 6));
    if (end > bytes.length) break;
    const body = bytes.subarray(at + HEADER_BYTES, end);
    messages.push({ object: bytes.readUInt32LE(at), opcode: bytes.readUInt16LE(at + 4), body });
    at = end;
  }
  return { messages, rest: bytes.subarray(at) };
}

/** Takes the message's descriptors from the front of `fds`. */
export function decode(signature: string, body: Buffer, fds: number[]): Value[] {
  let at = 0;
  return [...signature].map((kind) => {
    if (kind === 'h') return fds.shift() ?? -1;
    const word = body.readInt32LE(at);
    at += 4;
    if (kind === 'i') return word;
    if (kind === 'f') return word / 256;
    if (kind === 'u' || kind === 'o') return word >>> 0;
    const bytes = body.subarray(at, at + word);
    at += padded(word);
    return kind === 'a' ? bytes : bytes.subarray(0, -1).toString();
  });
}
