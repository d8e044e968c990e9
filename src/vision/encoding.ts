import type { Size } from '../base/geometry.ts';
import { type Picture, resized } from './picture.ts';

export const IMAGE_FORMATS = ['png', 'jpeg'] as const;
export type ImageFormat = (typeof IMAGE_FORMATS)[number];

export interface EncodedImage {
  readonly format: ImageFormat;
  readonly data: Buffer;
}

/** 700 KB once it is base64. */
const BUDGET_BYTES = 525_000;
const DEFAULT_QUALITY = 85;
const FALLING_QUALITIES = [DEFAULT_QUALITY, 70, 50, 30, 15];
/** Measured on screens of programs and wallpapers: what PNG spends on a pixel that differs from its neighbour. */
const PNG_BYTES_PER_BUSY_PIXEL = 2.6;
const SAMPLE_STEP = 211;

export async function encode(
  picture: Picture,
  size: Size,
  format: ImageFormat,
  quality = DEFAULT_QUALITY,
): Promise<EncodedImage> {
  const image = await resized(picture, size);
  // Full colour resolution keeps small coloured text legible.
  const chromaSubsampling = quality >= 70 ? '4:4:4' : '4:2:0';
  const encoder =
    format === 'png'
      ? image.png({ compressionLevel: 2 })
      : image.jpeg({ quality, chromaSubsampling, optimiseCoding: false });
  return { format, data: await encoder.toBuffer() };
}

/** Resizing spreads each edge over about three of the new pixels. */
function busyShare({ rgb, width }: Picture, size: Size): number {
  const apart = 3 * (size.width < width ? Math.round((3 * width) / size.width) : 1);
  let busy = 0;
  let samples = 0;
  for (let at = 1 + apart; at < rgb.length; at += 3 * SAMPLE_STEP, samples++) if (rgb[at] !== rgb[at - apart]) busy++;
  return busy / Math.max(1, samples);
}

/** PNG where it fits the budget, or else the best JPEG that does. */
export async function encodeWithinBudget(picture: Picture, size: Size): Promise<EncodedImage> {
  if (busyShare(picture, size) * size.width * size.height * PNG_BYTES_PER_BUSY_PIXEL <= BUDGET_BYTES) {
    const png = await encode(picture, size, 'png');
    if (png.data.length <= BUDGET_BYTES) return png;
  }
  for (let step = 0; ; step++) {
    const jpeg = await encode(picture, size, 'jpeg', FALLING_QUALITIES[step]);
    if (jpeg.data.length <= BUDGET_BYTES || step === FALLING_QUALITIES.length - 1) return jpeg;
  }
}
