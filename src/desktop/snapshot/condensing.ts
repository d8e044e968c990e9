// Says the same in fewer lines.
import { bottom, centerOf, contains, right } from '../../base/geometry.ts';
import type { Role } from '../accessibility.ts';
import { folded, type Item, isEditableCell, LONGEST_SHOWN } from './item.ts';

const FIELDS: ReadonlySet<Role> = new Set(['input', 'password', 'select', 'slider', 'checkbox', 'radio', 'toggle']);
/** In heights of the field. */
const FARTHEST_LABEL = 10;

const isField = ({ kind, control, value }: Item): boolean => FIELDS.has(kind) && (control ?? value) !== undefined;

/** A field without a name goes by the label to its left. What OCR reads in one is then its value. */
export function withLabelsAsNames(items: readonly Item[]): Item[] {
  return items.map((field) => {
    const isRead = field.kind === 'input' && !field.control;
    if (!isRead && (field.name !== '' || !isField(field) || field.states.includes('multiline'))) return field;
    const { x, height } = field.box;
    const [nearest] = items
      .filter(({ box }) => right(box) <= x + 2 && contains(field.box, { x, y: centerOf(box).y }))
      .sort((a, b) => right(b.box) - right(a.box));
    const isLabel =
      nearest?.kind === 'label' &&
      folded(nearest.name).length > 1 &&
      x - right(nearest.box) < FARTHEST_LABEL * Math.min(height, 40);
    return isLabel ? { ...field, name: nearest.name, value: isRead ? field.name : field.value } : field;
  });
}

/** Leaves out a label that only repeats the name of the field beside or below it. */
export function withoutCaptions(items: readonly Item[]): Item[] {
  const fields = Map.groupBy(
    items.filter((item) => isField(item) && item.name !== ''),
    ({ name }) => folded(name),
  );
  const isCaption = ({ kind, name, box, sighting }: Item): boolean =>
    (kind === 'label' || sighting !== undefined) &&
    (fields.get(folded(name)) ?? []).some(
      (field) => field.box.y < bottom(box) + 2 * box.height && box.y < bottom(field.box),
    );
  return items.filter((item) => isField(item) || !isCaption(item));
}

/** A row of a list is one line: its first cell, with the others as its value. */
export function inRows(items: readonly Item[]): Item[] {
  const isPlainCell = (item: Item): boolean => item.kind === 'cell' && !isEditableCell(item);
  const rows: Item[] = [];
  for (const item of items) {
    const first = rows.at(-1);
    const value = first?.value ? `${first.value} | ${item.name}` : item.name;
    const isSameRow =
      first &&
      isPlainCell(first) &&
      isPlainCell(item) &&
      contains(first.box, { x: first.box.x, y: centerOf(item.box).y });
    if (isSameRow && value.length <= LONGEST_SHOWN) rows[rows.length - 1] = { ...first, value };
    else rows.push(item);
  }
  return rows;
}
