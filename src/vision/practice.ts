// Until the compiler has seen the reader at work, a screen takes twice as long. So new workers practise while idle.
import type { Frame } from '../base/frame.ts';

/** The width of practice.png, a generated page that the build embeds as one byte a pixel. */
const WIDTH = 1280;

/** Tall enough for each worker to get a share. Its copies are the same, so their text is recognised once. */
export function practiceFrame(tones: Uint8Array, copies: number): Frame {
  const pixels = new Uint32Array(tones.length * copies);
  for (let at = 0; at < pixels.length; at++) pixels[at] = tones[at % tones.length] * 0x010101;
  return { area: { x: 0, y: 0, width: WIDTH, height: pixels.length / WIDTH }, pixels };
}
