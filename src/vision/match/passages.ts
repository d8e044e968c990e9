// A passage is an element's text and what follows it, beside or below, in which a phrase can be looked for.
import { bottom, centerOf, type Rect, right, sharedColumns, sharedRows, union } from '../../base/geometry.ts';
import type { Element } from '../elements.ts';
import type { PlacedWord } from '../phrases.ts';
import { fold, type Glyph, unitsOf } from './folding.ts';

export interface Passage {
  readonly characters: readonly string[];
  /** Where each character is. */
  readonly places: readonly { element: number; word: PlacedWord; offset: number }[];
  readonly glyphs: readonly Glyph[];
  readonly folded: string;
}

/** Narrower than this, in heights of the text, a gap between digits is one that OCR made up. */
const REAL_GAP = 0.28;

export function passageOf(readings: readonly (readonly PlacedWord[])[]): Passage {
  const characters: string[] = [];
  const places: Passage['places'][number][] = [];
  for (const [element, words] of readings.entries()) {
    for (const [index, word] of words.entries()) {
      const before = words[index - 1];
      const isOneNumber =
        before &&
        /\d$/.test(before.text) &&
        /^\d/.test(word.text) &&
        word.box.x - right(before.box) < REAL_GAP * word.box.height;
      if (characters.length > 0 && !isOneNumber) {
        characters.push(' ');
        places.push({ element, word, offset: 0 });
      }
      let offset = 0;
      for (const character of word.text) {
        characters.push(character);
        places.push({ element, word, offset: offset++ });
      }
    }
  }
  const glyphs = fold(characters);
  return { characters, places, glyphs, folded: unitsOf(glyphs) };
}

const ownPassages = new WeakMap<Element['readings'], Passage[]>();

/** One for each reading of the element. */
export function passagesOf({ readings }: Element): Passage[] {
  const passages = ownPassages.get(readings) ?? readings.map((words) => passageOf([words]));
  ownPassages.set(readings, passages);
  return passages;
}

/** The elements in which a phrase may go on: the next in the row, and the line below. */
export function sequelsOf(element: Element, all: readonly Element[]): Element[] {
  const { box } = element;
  const sequels = all.filter(({ box: next, readings }) => {
    const height = Math.max(box.height, next.height);
    if (readings.length === 0 || next === box || Math.min(box.height, next.height) < 0.45 * height) return false;
    if (sharedRows(box, next) > 0.4 * height) return next.x > centerOf(box).x && next.x - right(box) < 2.5 * height;
    return centerOf(next).y > bottom(box) && next.y - bottom(box) < 1.15 * height && sharedColumns(box, next) > 0;
  });
  return sequels.slice(0, 3);
}

/** The boxes of the characters from `first` to `last`, one for each element that they lie in. */
export function boxesOf({ places }: Passage, first: number, last: number): Rect[] {
  const boxes = new Map<number, Rect[]>();
  for (const { element, word, offset } of places.slice(first, last + 1)) {
    const width = word.box.width / [...word.text].length;
    boxes.set(element, [...(boxes.get(element) ?? []), { ...word.box, x: word.box.x + offset * width, width }]);
  }
  return [...boxes.values()].map(union);
}
