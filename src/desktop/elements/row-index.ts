import { bottom, type Rect, sharedRows } from '../../base/geometry.ts';

const BAND_SHIFT = 5;
/** A control that is out of view can be very far away and very tall. */
const MAX_BANDS = 256;

function bandsOf(box: Rect): number[] {
  const first = box.y >> BAND_SHIFT;
  const count = Math.min((bottom(box) >> BAND_SHIFT) - first + 1, MAX_BANDS);
  return Array.from({ length: count }, (_, step) => first + step);
}

export const isSameLine = (a: Rect, b: Rect): boolean => sharedRows(a, b) > Math.min(a.height, b.height) / 2;

/** Finds things by their height on the screen, so that comparing each with its neighbours takes linear time. */
export class RowIndex<Thing extends { readonly box: Rect }> {
  readonly #bands = new Map<number, Thing[]>();

  constructor(things: Iterable<Thing>) {
    for (const thing of things) {
      for (const band of bandsOf(thing.box)) {
        const members = this.#bands.get(band);
        if (members) members.push(thing);
        else this.#bands.set(band, [thing]);
      }
    }
  }

  /** Those that share at least one row of pixels with the box. */
  across(box: Rect): Thing[] {
    const near = new Set(bandsOf(box).flatMap((band) => this.#bands.get(band) ?? []));
    return [...near].filter((thing) => sharedRows(thing.box, box) > 0);
  }
}
