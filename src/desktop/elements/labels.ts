// Pairs fields with their labels, so that a label stands for its field.
import { bottom, right, sharedColumns } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { Control } from '../accessibility.ts';
import { CONTAINERS, type Element, FIELDS, has } from './element.ts';
import type { Draft } from './from-tree.ts';
import { isSameLine, RowIndex } from './row-index.ts';

/** In heights of the field. */
const MAX_LABEL_DISTANCE = 10;
const MAX_FIELD_HEIGHT = 40;
const MAX_INDENT = 12;

const canName = (label: Element | undefined): label is Element =>
  label?.kind === 'label' && foldText(label.name).length > 1;

function labelToTheLeft({ box, kind }: Element, neighbours: RowIndex<Draft>): Element | undefined {
  const [nearest] = neighbours
    .across(box)
    .filter((other) => right(other.box) <= box.x + 2 && isSameLine(other.box, box))
    .sort((a, b) => right(b.box) - right(a.box));
  const reach = MAX_LABEL_DISTANCE * Math.min(box.height, MAX_FIELD_HEIGHT);
  // A box such as "Limit the history to" names the field that it switches on.
  const isSwitch =
    kind === 'input' && nearest?.control && nearest.name !== '' && ['checkbox', 'radio'].includes(nearest.kind);
  return (isSwitch || canName(nearest)) && box.x - right(nearest.box) < reach ? nearest : undefined;
}

function labelAbove({ box }: Element, neighbours: RowIndex<Draft>): Element | undefined {
  const reach = Math.min(box.height, MAX_FIELD_HEIGHT) / 2;
  const [nearest] = neighbours
    .across({ ...box, y: box.y - reach, height: reach })
    .filter((other) => bottom(other.box) <= box.y + 2 && sharedColumns(other.box, box) > 0)
    .sort((a, b) => bottom(b.box) - bottom(a.box));
  return canName(nearest) && Math.abs(nearest.box.x - box.x) <= MAX_INDENT ? nearest : undefined;
}

/** A checkbox in a list goes by the first text of its row. */
function firstCellOfRow({ box, control }: Element, neighbours: RowIndex<Draft>): Draft | undefined {
  const tableOf = (one?: Control): string | undefined => one?.ancestors?.findLast(({ kind }) => kind === 'table')?.id;
  const isInRow = ({ control: other }: Element): boolean =>
    other?.cell?.row === control?.cell?.row && tableOf(other) === tableOf(control);
  return neighbours
    .across(box)
    .filter((other) => other.kind === 'cell' && /\p{L}/u.test(other.name) && isInRow(other))
    .sort((a, b) => a.box.x - b.box.x)[0];
}

/** Names each unnamed field after its label, and takes the labels that only repeat a field's name out of outlines. */
export function pairLabels(elements: readonly Draft[]): void {
  const fields = elements.filter(({ kind }) => FIELDS.has(kind));
  if (fields.length === 0) return;
  const neighbours = new RowIndex(elements.filter(({ kind }) => !CONTAINERS.has(kind)));
  for (const field of fields) {
    // OCR pairs the fields whose frames it has found, and a checkbox's label is to its right.
    if (field.name !== '' || field.ocr?.field || field.ocr?.toggle) continue;
    const isBox = field.kind === 'checkbox' || field.kind === 'radio' || field.kind === 'toggle';
    const cell = isBox && field.control?.cell ? firstCellOfRow(field, neighbours) : undefined;
    // A cell before the checkbox would have a line of its own, which says nothing more.
    if (cell && cell.box.x < field.box.x) cell.isUnlisted = true;
    const label =
      cell ??
      (has(field, 'multiline') ? undefined : labelToTheLeft(field, neighbours)) ??
      (isBox || has(field, 'multiline') ? undefined : labelAbove(field, neighbours));
    if (label) Object.assign(field, { name: label.name, source: label.source, labelBox: label.box });
  }
  const byName = Map.groupBy(fields, ({ name }) => foldText(name));
  byName.delete('');
  for (const label of elements) {
    if (FIELDS.has(label.kind) || (label.kind !== 'label' && label.control)) continue;
    const { box } = label;
    const field = byName
      .get(foldText(label.name))
      ?.find((one) => one.box.y < bottom(box) + 2 * box.height && box.y < bottom(one.box));
    // OCR may take a label for something else, but a button with the field's name is a thing of its own.
    if (!field || (label.kind === 'button' && !field.control)) continue;
    field.labelBox ??= box;
    label.isUnlisted = true;
  }
}
