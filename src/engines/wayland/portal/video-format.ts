// What is agreed with the compositor, and how its buffers are read. Numbers and offsets are those of PipeWire's headers.
import type { Size } from '../../../base/geometry.ts';
import { memoryAt } from '../client/libc.ts';
import { type Image, type PixelLayout, XBGR, XRGB } from '../image.ts';
import { pointerAt } from './pipewire.ts';
import { choice, id, int, object, propertiesOf } from './pod.ts';

export const PARAMS = { enumFormat: 3, format: 4, buffers: 5, meta: 6 } as const;
const OBJECTS = { format: 0x40003, buffers: 0x40004, meta: 0x40005 };
const FORMAT = { mediaType: 1, mediaSubtype: 2, pixels: 0x20001, size: 0x20003 };
const BUFFERS = { count: 1, dataType: 6 };
const META = { type: 1, size: 2 };
const VIDEO = 2;
const RAW = 1;
const BGRX = 8;
const BGRA = 12;
const RGBX = 7;
const RGBA = 11;
const MEMORY_OR_FILE = 0b110;
const HEADER_META = 1;
const HEADER_BYTES = 32;
const CORRUPTED = 1;

export interface VideoFormat extends Size {
  readonly layout: PixelLayout;
}

export const formatWishes = (): Buffer[] => [
  object(OBJECTS.format, PARAMS.enumFormat, {
    [FORMAT.mediaType]: id(VIDEO),
    [FORMAT.mediaSubtype]: id(RAW),
    [FORMAT.pixels]: choice('oneOf', 'id', BGRX, BGRX, BGRA, RGBX, RGBA),
  }),
];

export const bufferWishes = (): Buffer[] => [
  object(OBJECTS.buffers, PARAMS.buffers, {
    [BUFFERS.count]: choice('range', 'int', 8, 2, 8),
    [BUFFERS.dataType]: choice('flags', 'int', MEMORY_OR_FILE),
  }),
  object(OBJECTS.meta, PARAMS.meta, { [META.type]: id(HEADER_META), [META.size]: int(HEADER_BYTES) }),
];

export function formatAt(pod: bigint): VideoFormat {
  const properties = propertiesOf(memoryAt(pod, 8 + memoryAt(pod, 4).readUInt32LE()));
  const [width, height] = properties.get(FORMAT.size) ?? [0, 0];
  const [pixels] = properties.get(FORMAT.pixels) ?? [];
  return { width, height, layout: pixels === RGBX || pixels === RGBA ? XBGR : XRGB };
}

/** A `pw_buffer` starts with its `spa_buffer`: two counts, then the lists of metadata and of data. */
const headOf = (buffer: bigint): Buffer => memoryAt(pointerAt(buffer, 0), 24);

/** Undefined for a buffer without a picture. Its bytes are valid until the buffer is given back. */
export function imageIn(buffer: bigint, format: VideoFormat): Image | undefined {
  const data = memoryAt(headOf(buffer).readBigUInt64LE(16), 40);
  const capacity = data.readUInt32LE(20);
  const address = data.readBigUInt64LE(24);
  const chunk = memoryAt(data.readBigUInt64LE(32), 16);
  const [offset, size, stride, flags] = [0, 4, 8, 12].map((at) => chunk.readInt32LE(at));
  if (!address || size === 0 || flags & CORRUPTED) return undefined;
  const bytes = memoryAt(address, capacity).subarray(offset);
  return { ...format, bytes, stride: stride || format.width * 4, transform: 0, isBottomUp: false };
}

/** When the compositor filled the buffer, in nanoseconds. Zero if it does not say. */
export function timeOf(buffer: bigint): bigint {
  const head = headOf(buffer);
  for (let index = 0; index < head.readUInt32LE(0); index++) {
    const meta = memoryAt(head.readBigUInt64LE(8) + BigInt(index * 16), 16);
    if (meta.readUInt32LE(0) === HEADER_META) return memoryAt(meta.readBigUInt64LE(8), HEADER_BYTES).readBigInt64LE(8);
  }
  return 0n;
}
