import { centerOf, contains, intersection, moved, type Point, type Rect } from '../base/geometry.ts';
import type { Run } from './detect/runs.ts';
import { type Field, fieldElement, isPartOf, type ReadField } from './forms/field-element.ts';
import type { Gray } from './gray.ts';
import { classify, type Kind } from './kinds/classify.ts';
import { textOf } from './ocr/transcript.ts';
import { inRows } from './order.ts';
import type { Phrase, PlacedWord } from './phrases.ts';

export interface Element {
  readonly kind: Kind;
  /** Empty for an icon. */
  readonly text: string;
  readonly confidence: number;
  readonly box: Rect;
  /** Its words, the likeliest reading first. */
  readonly readings: readonly (readonly PlacedWord[])[];
  /** For a checkbox or a radio: whether it is set or shows a dash, and where its box or ring is. */
  readonly toggle?: { readonly isChecked: boolean; readonly isMixed?: true; readonly box: Rect };
  /** For a form's field, whose `text` is what it holds. Its `box` is its frame. */
  readonly field?: Field;
  /** For a tab of a tab bar. */
  readonly tab?: { readonly isSelected: boolean };
  /** For a cell: the area of its table, and its place there among the rows and columns that show. */
  readonly cell?: { readonly table: Rect; readonly row: number; readonly column: number };
}

export type { Field };

const MIN_ICON_SIDE = 8;
const MAX_ICON_SIDE = 100;
const MIN_ICON_CONTRAST = 40;
/** Nothing is recognised in an icon, so there is no measure of how sure it is. */
const ICON_CONFIDENCE = 0.5;

function isIcon({ box: { width, height }, ink, background, isAmidClutter }: Run): boolean {
  const shorter = Math.min(width, height);
  const longer = Math.max(width, height);
  return (
    !isAmidClutter &&
    shorter >= MIN_ICON_SIDE &&
    longer <= MAX_ICON_SIDE &&
    longer < 2.2 * shorter &&
    Math.abs(ink - background) >= MIN_ICON_CONTRAST
  );
}

/** What was found in a page, in its own coordinates. */
export interface Findings {
  readonly phrases: readonly Phrase[];
  readonly pictures: readonly Run[];
  readonly outlines: readonly Rect[];
  readonly fields: readonly ReadField[];
}

/** A phrase that has not changed keeps its readings, and with them what searches have worked out from those. */
const readingsByPhrase = new WeakMap<Phrase, Element['readings']>();

function placedReadings(phrase: Phrase, { x, y }: Point): Element['readings'] {
  const readings =
    readingsByPhrase.get(phrase) ??
    phrase.readings.map((words) => words.map(({ text, box }) => ({ text, box: moved(box, x, y) })));
  readingsByPhrase.set(phrase, readings);
  return readings;
}

export function elementsOf(
  gray: Gray,
  { phrases: all, pictures, outlines, fields }: Findings,
  origin: Point,
): Element[] {
  const place = (box: Rect): Rect => moved(box, origin.x, origin.y);
  const lineFields = fields.filter(({ type }) => type !== 'multiline');
  const isInField = (box: Rect): boolean => lineFields.some(({ frame }) => contains(frame, centerOf(box)));
  const phrases = all.filter(({ box }) => !isInField(box));
  const drawings = pictures
    .filter((run) => isIcon(run) && !lineFields.some((field) => isPartOf(field, run.box)))
    .map(({ box }) => box);
  const texts = classify(gray, phrases, outlines, fields, drawings).map(
    ({ phrase, kind, toggle, tab, cell }): Element => ({
      kind,
      text: textOf(phrase.readings[0]),
      confidence: phrase.confidence,
      box: place(phrase.box),
      readings: placedReadings(phrase, origin),
      toggle: toggle && { ...toggle, box: place(toggle.box) },
      tab,
      cell: cell && { ...cell, table: place(cell.table) },
    }),
  );
  const isFree = (box: Rect): boolean =>
    !texts.some(
      (text) =>
        contains(box, centerOf(text.box)) ||
        contains(text.box, centerOf(box)) ||
        (text.toggle && intersection(text.toggle.box, box)),
    );
  const icons = drawings.map(place).filter(isFree);
  return inRows([
    ...texts,
    ...fields.map((field) => fieldElement(field, phrases, origin)),
    ...icons.map((box): Element => ({ kind: 'icon', text: '', confidence: ICON_CONFIDENCE, box, readings: [] })),
  ]).flat();
}
