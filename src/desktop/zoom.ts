import { clamp, type Size } from '../base/geometry.ts';

/** A small region is enlarged up to about this long a side. Models read a picture in patches, and miss tiny text. */
const ZOOM_SIDE = 768;
const MAX_ENLARGEMENT = 4;

/** The factor is whole, so that every pixel of the screen is the same size in the picture. */
export function enlarged({ width, height }: Size): Size {
  const factor = clamp(Math.floor(ZOOM_SIDE / Math.max(width, height)), 1, MAX_ENLARGEMENT);
  return { width: width * factor, height: height * factor };
}
