// Most steps change a field or a button, so a trace stores a whole screen rarely, and otherwise only the changed bands.
import { hash } from 'node:crypto';
import { bytesOf, copyOf, cropFrame, type Frame } from '../../base/frame.ts';
import { changedAreas } from '../../base/frame-changes.ts';
import { areaOf, sameRect } from '../../base/geometry.ts';
import { type EncodedImage, encode } from '../../vision/encoding.ts';
import { toPicture } from '../../vision/picture.ts';
import type { Layer, Screen } from './format.ts';

const WHOLE_SCREEN_QUALITY = 70;
/** Changed rows that lie closer than this are one band. */
const MIN_GAP_ROWS = 6;
const MAX_BANDS = 12;
/** Once the new bands add up to this share of the screen, a whole picture is cheaper than further ones. */
const MAX_BAND_SHARE = 0.4;

export class ScreenStore {
  readonly #save: (file: string, image: Promise<EncodedImage>) => void;
  /** The layers that are stored, by their place and content. */
  readonly #layers = new Map<string, Layer>();
  #base: { readonly layer: Layer; readonly frame: Frame } | undefined;
  #bandPixels = 0;

  /** `save` is called once for each new file. */
  constructor(save: (file: string, image: Promise<EncodedImage>) => void) {
    this.#save = save;
  }

  /** The frame is not used after this returns. */
  add(frame: Frame): Screen {
    const base = this.#base;
    const bands = base && sameRect(base.layer, frame.area) ? changedAreas(base.frame, frame, MIN_GAP_ROWS) : undefined;
    if (base && bands && bands.length <= MAX_BANDS) {
      const pieces = bands.map((area) => {
        const piece = cropFrame(frame, area);
        return { piece, key: keyOf(piece) };
      });
      const newPixels = pieces.reduce(
        (sum, { piece, key }) => sum + (this.#layers.has(key) ? 0 : piece.pixels.length),
        0,
      );
      this.#bandPixels += newPixels;
      if (this.#bandPixels <= MAX_BAND_SHARE * areaOf(frame.area))
        return [base.layer, ...pieces.map(({ piece, key }) => this.#layerOf(piece, key, 'png'))];
    }
    this.#base = { layer: this.#layerOf(frame, keyOf(frame), 'jpeg'), frame: copyOf(frame) };
    this.#bandPixels = 0;
    return [this.#base.layer];
  }

  #layerOf(frame: Frame, key: string, format: EncodedImage['format']): Layer {
    const known = this.#layers.get(key);
    if (known) return known;
    const { x, y, width, height } = frame.area;
    const layer = { file: `screen-${this.#layers.size + 1}.${format}`, x, y, width, height };
    this.#layers.set(key, layer);
    this.#save(layer.file, encode(toPicture(frame), { width, height }, format, WHOLE_SCREEN_QUALITY));
    return layer;
  }
}

function keyOf({ area: { x, y, width }, pixels }: Frame): string {
  return `${x},${y},${width},${hash('sha1', bytesOf(pixels))}`;
}
