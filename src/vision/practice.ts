// Until the compiler has seen the reader at work, a screen takes twice as long. So new workers practise while idle.
import type { Frame } from '../base/frame.ts';

/** The width of practice.png, a piece of a generated page that the build embeds as one byte a pixel. */
const TILE_WIDTH = 480;
const WIDTH = 1920;

/** The piece over and over, so that there is much to detect and little to recognise. */
export function practiceFrame(tile: Uint8Array, height: number): Frame {
  const pixels = new Uint32Array(WIDTH * height);
  const colours = Uint32Array.from(tile, (tone) => tone * 0x010101);
  for (let at = 0; at < pixels.length; at += TILE_WIDTH) {
    const from = (Math.floor(at / WIDTH) * TILE_WIDTH) % tile.length;
    pixels.set(colours.subarray(from, from + TILE_WIDTH), at);
  }
  return { area: { x: 0, y: 0, width: WIDTH, height }, pixels };
}
