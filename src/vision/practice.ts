// Until the compiler has seen the reader at work, a screen takes twice as long. So new workers practise while idle.
import type { Frame } from '../base/frame.ts';

/** The width of practice.png, a piece of a generated page that the build embeds as one byte a pixel. */
const TILE_WIDTH = 480;
export const PRACTICE_TEXT = 'Default comment';
const WIDTH = 1920;

/** The piece over and over, so that there is much to detect and little to recognise. */
export function practiceFrame(tile: Uint8Array): Frame {
  const height = tile.length / TILE_WIDTH;
  const pixels = new Uint32Array(WIDTH * height);
  const colours = new Uint32Array(tile).map((tone) => tone * 0x010101);
  for (let at = 0; at < pixels.length; at += TILE_WIDTH) {
    const from = Math.floor(at / WIDTH) * TILE_WIDTH;
    pixels.set(colours.subarray(from, from + TILE_WIDTH), at);
  }
  return { area: { x: 0, y: 0, width: WIDTH, height }, pixels };
}
