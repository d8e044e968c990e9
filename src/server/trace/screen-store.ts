// Most steps change a field or a button, so a trace stores a whole screen rarely, and otherwise only the changed bands.
import { hash } from 'node:crypto';
import { copyArea, type Frame } from '../../base/frame.ts';
import { areaOf, fromEdges, moved, type Rect, sameRect } from '../../base/geometry.ts';
import { type EncodedImage, encode } from '../../vision/encoding.ts';
import { toPicture } from '../../vision/picture.ts';
import type { Layer, Screen } from './format.ts';

const WHOLE_SCREEN_QUALITY = 70;
/** Changed rows that lie closer than this are one band. */
const MIN_GAP_ROWS = 6;
const MAX_BANDS = 12;
/** Once the new bands add up to this share of the screen, a whole picture is cheaper than further ones. */
const MAX_BAND_SHARE = 0.4;

const bytesOf = ({ buffer, byteOffset, byteLength }: Uint32Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

/** The boxes around the runs of rows in which two frames of one area differ. */
export function changedBands({ area, pixels }: Frame, before: Uint32Array): Rect[] {
  const { width, height } = area;
  const [now, then] = [pixels, before].map(bytesOf);
  const bands: { left: number; top: number; right: number; bottom: number }[] = [];
  for (let y = 0; y < height; y++) {
    const start = y * width;
    if (now.compare(then, start * 4, (start + width) * 4, start * 4, (start + width) * 4) === 0) continue;
    const last = bands.at(-1);
    const band = last && y - last.bottom < MIN_GAP_ROWS ? last : { left: width, top: y, right: 0, bottom: y };
    if (band !== last) bands.push(band);
    let left = 0;
    while (left < band.left && pixels[start + left] === before[start + left]) left++;
    let right = width;
    while (right > band.right && pixels[start + right - 1] === before[start + right - 1]) right--;
    Object.assign(band, { left, right, bottom: y + 1 });
  }
  return bands.map(({ left, top, right, bottom }) => moved(fromEdges(left, top, right, bottom), area.x, area.y));
}

export class ScreenStore {
  readonly #save: (file: string, image: Promise<EncodedImage>) => void;
  /** The layers that are stored, by their place and content. */
  readonly #layers = new Map<string, Layer>();
  #base: { readonly layer: Layer; readonly pixels: Uint32Array } | undefined;
  #bandPixels = 0;

  /** `save` is called once for each new file. */
  constructor(save: (file: string, image: Promise<EncodedImage>) => void) {
    this.#save = save;
  }

  /** The frame is not used after this returns. */
  add(frame: Frame): Screen {
    const base = this.#base;
    const bands = base && sameRect(base.layer, frame.area) ? changedBands(frame, base.pixels) : undefined;
    if (base && bands && bands.length <= MAX_BANDS) {
      const pieces = bands.map((area) => {
        const piece = { area, pixels: new Uint32Array(areaOf(area)) };
        copyArea(frame, piece, area);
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
    this.#base = { layer: this.#layerOf(frame, keyOf(frame), 'jpeg'), pixels: frame.pixels.slice() };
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
