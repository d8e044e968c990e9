import type { ZippableFile } from 'fflate';

const UNIX = 3;

/** An entry that is still a program once it is unpacked. */
export const executableEntry = (content: Uint8Array, isCompressed = true): ZippableFile => [
  content,
  { os: UNIX, attrs: (0o100755 << 16) >>> 0, level: isCompressed ? 4 : 0 },
];
