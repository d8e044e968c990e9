// Chooses the lines of an outline, so that it says all that shows in few of them.
import { areaOf, centerOf, contains, type Rect } from '../../base/geometry.ts';
import type { Role, State } from '../accessibility.ts';
import { CONTAINERS, type Element, has, isOperable, isSheetCell, MAX_SHOWN_LENGTH } from '../elements/element.ts';
import { isSameLine, RowIndex } from '../elements/row-index.ts';
import type { Survey } from '../elements/survey.ts';

/** One line of an outline. Its ref stands for `element`, though the line may also tell of those that follow it. */
export interface Entry {
  readonly element: Element;
  /** A `row` is a row of a sheet. Its name is its first cell's address, and its value has all its cells. */
  readonly kind: Role | 'row';
  readonly name: string;
  readonly value?: string;
  readonly states: readonly State[];
}

const MAX_ROW_LENGTH = 2 * MAX_SHOWN_LENGTH;
/** Less than this share of a text's height is a line that its pane has cut through. */
const MIN_SHOWN_SHARE = 0.4;
/** A larger picture is an illustration, and a smaller one a bullet. */
const ICON_SIDES = { min: 10, max: 100 };

const entryOf = (element: Element): Entry => {
  const { kind, name, value, states } = element;
  return { element, kind, name, value, states };
};

const paragraphOf = ({ control }: Element): string | undefined =>
  control?.ancestors?.findLast(({ kind }) => kind === 'paragraph')?.id;

const isIconSized = ({ width, height }: Rect): boolean =>
  Math.min(width, height) >= ICON_SIDES.min && Math.max(width, height) <= ICON_SIDES.max;

function isWorthALine(element: Element, neighbours: RowIndex<Element>): boolean {
  const { kind, name, box, control } = element;
  if (isSheetCell(element)) return true;
  if (element.isUnlisted) return false;
  // A sheet's own lines have the numbers of its rows.
  if (!control && /^\d+$/.test(name) && neighbours.across(box).some(isSheetCell)) return false;
  if (kind === 'label' && control && box.height < MIN_SHOWN_SHARE * Math.min(control.area.height, 20)) return false;
  // OCR gives the lines of a text area both as its value and one by one.
  const isInTextArea = (other: Element): boolean =>
    other.ocr?.field?.type === 'multiline' && contains(other.box, centerOf(box));
  if (
    kind === 'label' &&
    !control &&
    neighbours.across(box).some((other) => isInTextArea(other) && (other.value ?? '').length <= MAX_SHOWN_LENGTH)
  )
    return false;
  if (kind !== 'icon' || name !== '' || has(element, 'focused')) return true;
  const isDecoration = (other: Element): boolean =>
    other !== element &&
    contains(other.box, centerOf(box)) &&
    (isOperable(other) || (other.kind === 'icon' && areaOf(other.box) > areaOf(box)));
  return (!control || isIconSized(box)) && !neighbours.across(box).some(isDecoration);
}

function isContinuedBy(first: Element, last: Element, next: Element): boolean {
  if (first.window?.id !== next.window?.id || first.kind !== next.kind) return false;
  if (next.kind === 'label') return paragraphOf(next) !== undefined && paragraphOf(next) === paragraphOf(last);
  const isSameSource = !first.control === !next.control && isSheetCell(first) === isSheetCell(next);
  return next.kind === 'cell' && isSameSource && isSameLine(first.box, next.box) && next.box.x > last.box.x;
}

function sheetRow(cells: readonly Element[]): Entry[] {
  const filled = cells.flatMap((cell, at) => (cell.value ? at : []));
  const shown = cells.slice(filled[0], (filled.at(-1) ?? -1) + 1);
  const focused = cells.filter((cell) => has(cell, 'focused')).map(entryOf);
  if (shown.length <= 1) return [...shown.filter((cell) => !has(cell, 'focused')).map(entryOf), ...focused];
  const value = shown.map((cell) => (cell.value ?? '').replaceAll('|', '¦')).join(' | ');
  const row: Entry = { element: shown[0], kind: 'row', name: shown[0].name, value, states: [] };
  const holdsFocus = has(shown[0], 'focused');
  return holdsFocus ? [{ ...row, states: ['focused'] }] : [row, ...focused];
}

function entriesOfRun(run: readonly Element[]): Entry[] {
  const [first, ...rest] = run;
  if (isSheetCell(first)) return sheetRow(run);
  if (rest.length === 0) return [entryOf(first)];
  if (first.kind === 'cell') return [{ ...entryOf(first), value: rest.map(({ name }) => name).join(' | ') }];
  const sentence = run.map(({ name }) => name).join(' ');
  return [{ ...entryOf(first), name: sentence.replace(/ (?=[.,;:!?)](?: |$))/g, '') }];
}

/** A row of a list or a sheet is one line, and so is a sentence although a word in it is bold. */
export function entriesOf({ visible }: Survey): Entry[] {
  const neighbours = new RowIndex(visible.filter(({ kind }) => !CONTAINERS.has(kind)));
  const runs: Element[][] = [];
  let length = 0;
  for (const element of visible.filter((one) => isWorthALine(one, neighbours))) {
    const run = runs.at(-1);
    const added = (isSheetCell(element) ? (element.value ?? '') : element.name).length + 3;
    const limit = element.kind === 'label' ? MAX_SHOWN_LENGTH : MAX_ROW_LENGTH;
    if (run && length + added <= limit && isContinuedBy(run[0], run[run.length - 1], element)) {
      run.push(element);
      length += added;
    } else {
      runs.push([element]);
      length = added;
    }
  }
  return runs.flatMap(entriesOfRun);
}
