// In a form that is laid out as a table, cells are the labels of the fields that have no name.
import { sharedColumns } from '../../base/geometry.ts';
import type { Ancestor } from '../accessibility.ts';
import { type Element, isSheetCell, isTextField } from '../elements/element.ts';
import type { Match } from './matching.ts';

const holderOf = ({ control }: Element, wanted: Ancestor['kind']): string | undefined =>
  control?.ancestors?.findLast(({ kind }) => kind === wanted)?.id;

const isUnnamedField = (element: Element): boolean =>
  element.name === '' && (isTextField(element) || element.kind === 'select');

/** Empty unless the cell is the first of its row. */
function fieldsInRow(cell: Element, row: readonly Element[]): Element[] {
  return row[0] === cell ? row.filter(isUnnamedField) : [];
}

/** Empty unless the cell is in the first row of its table, and that row holds only headings. */
function fieldsInColumn(cell: Element, row: readonly Element[], elements: readonly Element[]): Element[] {
  const table = holderOf(cell, 'table');
  const members = elements.filter((other) => holderOf(other, 'table') === table && holderOf(other, 'row'));
  if (table === undefined || members[0] !== row[0] || row.length < 2 || row.some(isUnnamedField)) return [];
  return members.filter((other) => isUnnamedField(other) && 2 * sharedColumns(other.box, cell.box) > other.box.width);
}

/** The fields that a matched cell heads. Undefined if it heads none. */
export function fieldsHeadedBy(match: Match, elements: readonly Element[]): Match[] | undefined {
  const { element, extent } = match;
  const rowId = element.kind === 'cell' && extent === 'name' && !isSheetCell(element) && holderOf(element, 'row');
  if (!rowId) return undefined;
  const row = elements.filter((other) => holderOf(other, 'row') === rowId);
  const fields = [...fieldsInRow(element, row), ...fieldsInColumn(element, row, elements)];
  return fields.length > 0 ? fields.map((field) => ({ ...match, element: field, shown: undefined })) : undefined;
}
