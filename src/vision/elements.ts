import { centerOf, contains, intersection, moved, type Point, type Rect } from '../base/geometry.ts';
import type { Run } from './detect/runs.ts';
import type { Gray } from './gray.ts';
import { classify, type Kind } from './kinds/classify.ts';
import { textOf } from './ocr/transcript.ts';
import { type Line, type PlacedWord, sortOut } from './phrases.ts';

export interface Element {
  readonly kind: Kind;
  /** Empty for an icon. */
  readonly text: string;
  readonly confidence: number;
  readonly box: Rect;
  /** Its words, the likeliest reading first. */
  readonly readings: readonly (readonly PlacedWord[])[];
  /** For a checkbox or a radio: whether it is set, and where its box or ring is. */
  readonly toggle?: { readonly isChecked: boolean; readonly box: Rect };
  /** For a form's field, whose `text` is what it holds. An empty field has no text, and its `box` is its frame. */
  readonly field?: Field;
  /** For a tab of a tab bar. */
  readonly tab?: { readonly isSelected: boolean };
  /** For a cell: the area of its table, and its place there among the rows and columns that show. */
  readonly cell?: { readonly table: Rect; readonly row: number; readonly column: number };
}

export interface Field {
  readonly type: 'text' | 'multiline' | 'password' | 'select' | 'spin';
  /** Its drawn outline, with any arrow buttons. */
  readonly frame: Rect;
  /** The text to its left or above it that names it. */
  readonly label?: { readonly text: string; readonly box: Rect };
}

const SMALLEST_ICON = 8;
const LARGEST_ICON = 100;
const FAINTEST_ICON = 40;
/** Nothing is recognised in an icon, so there is no measure of how sure it is. */
const ICON_CONFIDENCE = 0.5;

function isIcon({ box: { width, height }, ink, background, isAmidClutter }: Run): boolean {
  const [shorter, longer] = [Math.min(width, height), Math.max(width, height)];
  return (
    !isAmidClutter &&
    shorter >= SMALLEST_ICON &&
    longer <= LARGEST_ICON &&
    longer < 2.2 * shorter &&
    Math.abs(ink - background) >= FAINTEST_ICON
  );
}

/** Rows from the top, each from the left. */
function inReadingOrder<Item extends { box: Rect }>(items: readonly Item[]): Item[] {
  const rows: Item[][] = [];
  for (const item of items.toSorted((a, b) => centerOf(a.box).y - centerOf(b.box).y)) {
    const first = rows.at(-1)?.[0].box;
    const isSameRow = first && centerOf(item.box).y - centerOf(first).y <= Math.min(first.height, item.box.height) / 2;
    if (isSameRow) rows[rows.length - 1].push(item);
    else rows.push([item]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x));
}

export function elementsOf(gray: Gray, lines: readonly Line[], origin: Point): Element[] {
  const { phrases, pictures } = sortOut(gray, lines);
  const place = (box: Rect): Rect => moved(box, origin.x, origin.y);
  const texts = classify(gray, phrases).map(
    ({ phrase, kind, toggle }): Element => ({
      kind,
      text: textOf(phrase.readings[0]),
      confidence: phrase.confidence,
      box: place(phrase.box),
      readings: phrase.readings.map((words) => words.map(({ text, box }) => ({ text, box: place(box) }))),
      toggle: toggle && { ...toggle, box: place(toggle.box) },
    }),
  );
  const isFree = (box: Rect): boolean =>
    !texts.some(
      (text) =>
        contains(box, centerOf(text.box)) ||
        contains(text.box, centerOf(box)) ||
        (text.toggle && intersection(text.toggle.box, box)),
    );
  const icons = pictures
    .filter(isIcon)
    .map(({ box }) => place(box))
    .filter(isFree);
  return inReadingOrder([
    ...texts,
    ...icons.map((box): Element => ({ kind: 'icon', text: '', confidence: ICON_CONFIDENCE, box, readings: [] })),
  ]);
}
