// Decides which outlines are a form's fields, from their shape and from where their text lies.
import {
  areaOf,
  bottom,
  centerOf,
  contains,
  describeRect,
  grown,
  type Rect,
  right,
  sharedColumns,
  sharedRows,
  union,
} from '../../base/geometry.ts';
import { type Band, type Gray, median } from '../gray.ts';
import { toggleBeside } from '../kinds/toggles.ts';
import type { Phrase } from '../phrases.ts';
import { type Content, contentOf, countMasks, placeOf } from './content.ts';
import { insideOf, isSlice, openListOf, partsOf, surfaceOf } from './frames.ts';
import { hasColon, type Label, labelsOf } from './labels.ts';

export type FieldType = 'text' | 'multiline' | 'password' | 'select' | 'spin';

export interface DrawnField {
  readonly type: FieldType;
  readonly frame: Rect;
  readonly well: Rect;
  readonly arrow?: Rect;
  /** A drop-down's list, while it is open. */
  readonly list?: Rect;
  /** Absent for a multi-line field, whose lines are read as any others are. */
  readonly content?: Content;
  /** Where its text is in the content's picture. */
  readonly text?: Rect;
  /** The dots of a password. */
  readonly masks?: number;
  readonly label?: Phrase;
}

interface Candidate extends DrawnField {
  /** What it takes to set it apart from a panel, a bar or a row of a list. */
  readonly needs: 'nothing' | 'label' | 'label-to-left';
}

/** An outline with what is known of its surroundings. */
interface Site {
  readonly outline: Rect;
  readonly inside: readonly Phrase[];
  /** Of the text around it. */
  readonly size: number;
  readonly isSlice: boolean;
}

const DEFAULT_TEXT_SIZE = 13;
/** How far above and below an outline the pixels bear on what it is. */
const CONTEXT_ROWS = 12;
/** In sizes of the text. */
const MAX_LINE_FIELD_HEIGHT = 3.7;
/** In sizes of the text. Beyond it, there are two texts and so no field. */
const MAX_GAP_IN_TEXT = 2.5;

/** The text among a field's pieces of ink, less the icons at its ends. */
function textPieces(content: Content, { inside, size }: Site): Rect[] {
  const isWord = (piece: Rect): boolean =>
    inside.some(
      ({ box, confidence }) =>
        confidence > 0.6 && box.width > 1.2 * box.height && contains(box, centerOf(placeOf(content, piece))),
    );
  const isIcon = (piece: Rect, minHeight: number): boolean =>
    piece.width > 0.7 * piece.height && piece.width < 1.6 * piece.height && piece.height > minHeight && !isWord(piece);
  const { width } = content.picture;
  const pieces = [...content.pieces];
  for (let last = pieces.at(-1); last && last.x > width / 2 && width - right(last) < 5 * size; last = pieces.at(-1)) {
    const isApart = pieces.length > 1 && last.x - right(pieces[pieces.length - 2]) > MAX_GAP_IN_TEXT * size;
    // Whatever stands alone in the very end is a button, such as a bevelled arrow.
    const isInEnd = width - last.x < 2.4 * size && last.x - right(pieces[0]) > MAX_GAP_IN_TEXT * size && !isWord(last);
    if (!isInEnd && !isIcon(last, isApart ? 0 : 0.95 * size)) break;
    pieces.pop();
  }
  return pieces.length > 0 && isIcon(pieces[0], 0.95 * size) ? pieces.slice(1) : pieces;
}

function oneLineField(gray: Gray, site: Site): Candidate | undefined {
  const { size } = site;
  const { arrows, frame, well } = partsOf(gray, site.outline);
  if (well.width < 1.2 * size || well.height < 0.8 * size) return undefined;
  const { isWell, isColoured, isWhite, hasBorder, isFlat } = surfaceOf(gray, frame, well);
  if (!arrows && (!isFlat || (site.isSlice && !hasBorder))) return undefined;
  if (!arrows && isColoured && site.inside.length > 0) return undefined;
  const content = contentOf(gray, well, size);
  const pieces = textPieces(content, site);
  if (pieces.some((piece, at) => at > 0 && piece.x - right(pieces[at - 1]) > MAX_GAP_IN_TEXT * size)) return undefined;
  const text = pieces.length > 0 ? union(pieces) : undefined;
  if (text && text.height > Math.max(1.3 * size, Math.min(1.9 * size, 0.85 * well.height))) return undefined;
  const field = (type: FieldType, isClear: boolean): Candidate => {
    const needs = site.isSlice && !arrows ? 'label-to-left' : isClear ? 'nothing' : 'label';
    return { type, frame, well, content, text, arrow: arrows?.box, needs };
  };

  // Up and down arrows on a button's face open a list.
  if (arrows) return field(isFlat ? arrows.type : 'select', !isColoured && (isWell || text !== undefined));
  if (isColoured && !content.hasCaret) return undefined;
  const masks = text && countMasks(content, text, size);
  if (masks && (masks > 3 || text.x < size)) return { ...field('password', masks > 2), masks };
  if (!text) {
    const hasIconOnly = content.pieces.length > 0 && well.width < 6 * size;
    return hasIconOnly
      ? undefined
      : field('text', content.hasCaret || (isWell && hasBorder && well.width > 4 * well.height));
  }
  const before = content.pieces[0].x;
  const after = well.width - right(text);
  const isFlush = (before < 1.5 * size && after > before + 0.8 * size) || (after < 0.8 * size && before > after + size);
  const isFull =
    before < 0.8 * size &&
    isWell &&
    well.width > 5 * size &&
    pieces.every((piece, at) => at === 0 || piece.x - right(pieces[at - 1]) < 0.8 * size);
  if (!isFlush && !isFull && !content.hasCaret) return undefined;
  // A highlighted row of a list has the shape of a field, but neither its border nor its pale well.
  return field('text', content.hasCaret || (isFlush && isWell && (hasBorder || isWhite)));
}

function multilineField(gray: Gray, { outline: frame, inside, size, isSlice: isPart }: Site): Candidate | undefined {
  const well = insideOf(gray, frame);
  const { isWell, isColoured, hasBorder } = surfaceOf(gray, frame, well);
  // The grip in a corner may read as a letter.
  const lines = inside.filter(({ box }) => box.width > 1.5 * size || right(well) - right(box) > 1.5 * size);
  const isProse =
    lines.every(({ box }) => box.x - well.x < 1.3 * size) &&
    (lines.length === 0 || lines.some(({ box }) => box.y - well.y < 1.3 * size));
  const isField = isProse && !isPart && !isColoured && (isWell || hasBorder) && frame.width > 6 * size;
  return isField ? { type: 'multiline', frame, well, needs: 'label' } : undefined;
}

const touchesBeside = (a: Rect, b: Rect): boolean =>
  Math.abs(a.y - b.y) <= 2 && Math.abs(a.height - b.height) <= 2 && Math.abs(sharedColumns(a, b)) <= 3;
const touchesAbove = (a: Rect, b: Rect): boolean =>
  Math.abs(a.x - b.x) <= 2 && Math.abs(a.width - b.width) <= 3 && Math.abs(sharedRows(a, b)) <= 2;

/** A cell of a grid, one of its headings, or one of a row of tabs. A field has at most a button joined to it. */
function isInGrid(gray: Gray, outline: Rect, all: readonly Rect[]): boolean {
  const neighbour = all.find((other) => touchesBeside(outline, other));
  if (!neighbour) return false;
  const isStacked = all.some((other) => touchesAbove(outline, other));
  // Drop-downs may be joined in a row. Of a table's headings, only one has an arrow.
  if (isStacked || [outline, neighbour].every((one) => partsOf(gray, one).arrows)) return isStacked;
  return all.some(
    (third) =>
      third !== outline && third !== neighbour && (touchesBeside(outline, third) || touchesBeside(neighbour, third)),
  );
}

/** A toolkit may light up a checkbox with its text under the pointer, which then looks like a field that is full. */
function isAroundToggle(gray: Gray, { outline, inside, size }: Site): boolean {
  const last = inside.at(-1);
  const toggle = last && right(outline) - right(last.box) < size && toggleBeside(gray, last);
  return Boolean(toggle && contains(outline, centerOf(toggle.box)));
}

/** Leaves out a selection inside a field, a panel around one, an open list, and the page under a row of tabs. */
function distinctFields(candidates: readonly Candidate[], phrases: readonly Phrase[]): Candidate[] {
  const holds = (outer: Candidate, inner: Candidate): boolean =>
    areaOf(outer.frame) > areaOf(inner.frame) && contains(outer.frame, centerOf(inner.frame));
  const isPanel = (outer: Candidate): boolean =>
    candidates.some(
      (inner) =>
        holds(outer, inner) &&
        inner.needs === 'nothing' &&
        (outer.needs !== 'nothing' || outer.frame.height > 1.5 * inner.frame.height),
    );
  const isUnderRow = ({ type, frame }: Candidate): boolean =>
    type === 'multiline' &&
    phrases.filter(
      ({ box, size }) =>
        sharedColumns(box, frame) > 0 && frame.y - bottom(box) > -3 && frame.y - bottom(box) < 1.5 * size,
    ).length > 1;
  const kept = candidates.filter(
    (field) =>
      !isPanel(field) &&
      !isUnderRow(field) &&
      !candidates.some(({ list }) => list && contains(list, centerOf(field.frame))),
  );
  return kept.filter((field) => !kept.some((outer) => holds(outer, field)));
}

function isConfirmed({ needs }: Candidate, label: Label | undefined): boolean {
  if (needs === 'nothing') return true;
  return label !== undefined && !label.isWalledOff && (needs === 'label' || label.side === 'left');
}

/** Remembers what each outline was found to be, until the rows around it change. */
export class FieldCache {
  readonly #entries = new Map<string, { outline: Rect; field: Candidate | undefined }>();

  forget(changed: readonly Band[]): void {
    for (const [key, { outline }] of this.#entries) {
      const area = grown(outline, CONTEXT_ROWS);
      if (changed.some((band) => band.top < bottom(area) && band.bottom > area.y)) this.#entries.delete(key);
    }
  }

  fieldAt(gray: Gray, site: Site): Candidate | undefined {
    const key = `${describeRect(site.outline)} ${site.size} ${site.inside.length}`;
    const entry = this.#entries.get(key) ?? { outline: site.outline, field: oneLineField(gray, site) };
    this.#entries.set(key, entry);
    const { field } = entry;
    return field?.type === 'select' ? { ...field, list: openListOf(gray, field.frame) } : field;
  }
}

export function findFields(
  gray: Gray,
  outlines: readonly Rect[],
  phrases: readonly Phrase[],
  cache: FieldCache,
): DrawnField[] {
  const usualSize = phrases.length > 0 ? median(phrases.map(({ size }) => size)) : DEFAULT_TEXT_SIZE;
  const wide = outlines.filter(({ width, height }) => width > 1.3 * height);
  const centers = phrases.map(({ box }) => centerOf(box));
  const within = (area: Rect): Phrase[] => phrases.filter((_, at) => contains(area, centers[at]));
  const enclosed = new Set<Phrase>();
  const candidates = wide.flatMap((outline) => {
    if (isInGrid(gray, outline, wide)) return [];
    const near = within(grown(outline, 14 * usualSize));
    const size = near.length >= 3 ? median(near.map((phrase) => phrase.size)) : usualSize;
    const site = { outline, inside: within(outline), size, isSlice: isSlice(gray, outline) };
    if (outline.height > MAX_LINE_FIELD_HEIGHT * size) return multilineField(gray, site) ?? [];
    if (isAroundToggle(gray, site)) return [];
    // A button's text names no field.
    if (!site.isSlice)
      for (const phrase of site.inside)
        if (!hasColon(phrase) && outline.width < phrase.box.width + 12 * size) enclosed.add(phrase);
    const words = site.inside.filter(({ box }) => box.width > 1.6 * size);
    const isRow = words.some((a) => words.some((b) => b.box.x - right(a.box) > size));
    const isBar = site.isSlice && outline.width > 60 * size;
    return outline.height < size || isRow || isBar ? [] : (cache.fieldAt(gray, site) ?? []);
  });
  const fields = distinctFields(candidates, phrases);
  const held = new Set(fields.filter(({ needs }) => needs !== 'label-to-left').flatMap(({ frame }) => within(frame)));
  const labels = labelsOf(
    gray,
    fields.map(({ frame }) => frame),
    phrases.filter((phrase) => !enclosed.has(phrase) && !held.has(phrase)),
  );
  return fields.flatMap((field, at) => (isConfirmed(field, labels[at]) ? { ...field, label: labels[at]?.phrase } : []));
}
