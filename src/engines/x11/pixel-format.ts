import type { XDisplay, XScreen } from 'x11';
import { DaError } from '../../base/errors.ts';
import type { Frame } from '../../base/frame.ts';

const TRUE_COLOUR = 4;

export interface PixelFormat {
  /** The server's images are laid out as frames are. */
  readonly isNative: boolean;
  rowBytes(width: number): number;
  convert(image: Buffer, frame: Frame): void;
}

/** Every value that a channel's bits can have, widened to 8 bits at its place in a frame's pixel. */
function channel(mask: number, place: number): { shift: number; top: number; values: Uint32Array } {
  const shift = 31 - Math.clz32(mask & -mask);
  const top = mask >>> shift;
  return {
    shift,
    top,
    values: Uint32Array.from({ length: top + 1 }, (_, value) => Math.round((value * 255) / top) << place),
  };
}

export function pixelFormatOf(display: XDisplay, screen: XScreen): PixelFormat {
  const visual = screen.depths[screen.root_depth][screen.root_visual];
  const { bits_per_pixel: bits, scanline_pad: pad } = display.format[screen.root_depth];
  if (visual.class < TRUE_COLOUR) {
    throw new DaError('UNSUPPORTED', 'the display uses a colour palette', 'Run it at a depth of 16 or 24 bits.');
  }
  const [red, green, blue] = [
    channel(visual.red_mask, 16),
    channel(visual.green_mask, 8),
    channel(visual.blue_mask, 0),
  ];
  const rowBytes = (width: number): number => (Math.ceil((width * bits) / pad) * pad) / 8;
  const bytes = bits / 8;
  return {
    isNative: bits === 32 && visual.red_mask === 0xff0000 && visual.blue_mask === 0xff,
    rowBytes,
    convert(image, { area: { width, height }, pixels }) {
      for (let y = 0, to = 0; y < height; y++) {
        for (let x = 0, from = y * rowBytes(width); x < width; x++, from += bytes) {
          let pixel = 0;
          for (let byte = 0; byte < bytes; byte++) pixel |= image[from + byte] << (8 * byte);
          pixels[to++] =
            red.values[(pixel >>> red.shift) & red.top] |
            green.values[(pixel >>> green.shift) & green.top] |
            blue.values[(pixel >>> blue.shift) & blue.top];
        }
      }
    },
  };
}
