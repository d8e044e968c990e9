import { availableParallelism } from 'node:os';
import type { Sharp, SharpOptions } from 'sharp';
import type { Frame } from '../base/frame.ts';
import type { Rect, Size } from '../base/geometry.ts';

/** Three bytes a pixel: the only layout that the encoder resizes quickly. */
export interface Picture extends Size {
  readonly rgb: Uint8Array;
}

/** Twice a 16K screen. */
const MAX_PIXELS = 2 ** 28;

let loading: Promise<(input: Uint8Array, options: SharpOptions) => Sharp> | undefined;

async function open(input: Uint8Array, options: SharpOptions): Promise<Sharp> {
  loading ??= import('sharp').then(({ default: sharp }) => {
    // Its cache would keep old screens in memory, and under glibc it defaults to one thread.
    sharp.cache(false);
    sharp.concurrency(Math.min(availableParallelism(), 4));
    return sharp;
  });
  return (await loading)(input, { limitInputPixels: MAX_PIXELS, ...options });
}

/** An encoder for the picture at a size. */
export async function resized({ rgb, width, height }: Picture, size: Size): Promise<Sharp> {
  const image = await open(rgb, { raw: { width, height, channels: 3 } });
  return size.width === width && size.height === height
    ? image
    : image.resize({ ...size, fit: 'fill', kernel: 'cubic' });
}

export async function shrink(picture: Picture, size: Size): Promise<Picture> {
  return { ...size, rgb: await (await resized(picture, size)).raw().toBuffer() };
}

export async function sizeOfFile(file: Uint8Array): Promise<Size> {
  const { width, height } = await (await open(file, {})).metadata();
  return { width, height };
}

export async function decodePicture(file: Uint8Array): Promise<Picture> {
  const image = (await open(file, { autoOrient: true }))
    .flatten({ background: '#fff' })
    .toColourspace('srgb')
    .raw({ depth: 'uchar' });
  const { data, info } = await image.toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

export function toPicture({ area: { width, height }, pixels }: Frame): Picture {
  const memory = Buffer.allocUnsafeSlow(pixels.length * 3 + 9);
  const view = new DataView(memory.buffer);
  // Four pixels make three big-endian words. The last four may run past the end, into the spare bytes.
  for (let index = 0, at = 0; index < pixels.length; index += 4, at += 12) {
    const second = pixels[index + 1];
    const third = pixels[index + 2];
    view.setInt32(at, (pixels[index] << 8) | ((second >> 16) & 0xff));
    view.setInt32(at + 4, (second << 16) | ((third >> 8) & 0xffff));
    view.setInt32(at + 8, (third << 24) | (pixels[index + 3] & 0xffffff));
  }
  return { width, height, rgb: memory.subarray(0, pixels.length * 3) };
}

export function toFrame({ rgb }: Picture, area: Rect): Frame {
  const pixels = new Uint32Array(rgb.length / 3);
  for (let index = 0, at = 0; at < rgb.length; index++, at += 3)
    pixels[index] = (rgb[at] << 16) | (rgb[at + 1] << 8) | rgb[at + 2];
  return { area, pixels };
}
