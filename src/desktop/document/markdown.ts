// Writes the parts of a document as Markdown: a line for each paragraph, each row of a table and each item of a list.
import type { Ancestor, DocumentPart, Role } from '../accessibility.ts';

/** For these roles, the name or the value already holds all the text of the children. */
const WHOLE: ReadonlySet<Role> = new Set([
  'heading',
  'link',
  'button',
  'toggle',
  'checkbox',
  'radio',
  'tab',
  'input',
  'password',
  'select',
  'slider',
  'menu-item',
]);
/**
 * For these roles, the name repeats the children's text or is cut short, so it is used only if there are no children.
 */
const HOLDERS: ReadonlySet<Role> = new Set(['cell', 'item']);
const MAX_HEADING_LEVEL = 6;

interface Block {
  /** The id of the row or the paragraph. */
  readonly key: string | undefined;
  /** The id of its table, for a row of cells. */
  readonly table?: string;
  /** What starts its line, such as a list's dash. */
  readonly marker: string;
  /** The cells of a row. Any other block has a single cell. */
  readonly cells: string[];
  /** For a row of a sheet: its number, from 1. Its cells then stand at their columns. */
  readonly sheetRow?: number;
  /** The ids of the cell and the container that text was last added from. */
  cellId?: string;
  holderId?: string;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
const labelled = (name: string, value: string): string => (name ? `${name}: ${value}` : value);

/** Such as `AB` for column 27. */
const columnName = (column: number): string =>
  `${column >= 26 ? columnName(Math.floor(column / 26) - 1) : ''}${String.fromCharCode(65 + (column % 26))}`;

const isSheetCell = ({ cell, name, value }: DocumentPart): boolean =>
  cell !== undefined && value !== undefined && name === `${columnName(cell.column)}${cell.row + 1}`;

/** Outside a web page, a tab may have its whole page as its children, and an expander all that it reveals. */
const mayHoldContent = ({ role, states, ancestors = [] }: DocumentPart): boolean =>
  (role === 'tab' || (role === 'toggle' && states.includes('expanded'))) &&
  !ancestors.some(({ kind }) => kind === 'page');

const isTitleOf = (opener: DocumentPart, { role, name, ancestors = [] }: DocumentPart): boolean =>
  (role === 'label' || role === 'icon') &&
  opener.name.includes(name.trim()) &&
  ancestors.some(({ id }) => id === opener.id);

function textOf({ role, name, value, states }: DocumentPart): string {
  const mark = states.includes('mixed') ? '-' : states.includes('checked') ? 'x' : ' ';
  switch (role) {
    case 'checkbox':
    case 'toggle':
      return ` [${mark}] ${name} `;
    case 'radio':
      return ` (${mark}) ${name} `;
    case 'button':
    case 'tab':
      return name && ` [${name}] `;
    case 'password':
      return ` [${labelled(name, '(password)')}] `;
    case 'input':
    case 'select':
    case 'slider':
    case 'progress':
      if (role === 'input' && value === undefined) return ` [${labelled(name, '(not read)')}] `;
      // An editor's text is the document itself.
      if (states.includes('multiline')) return name && value ? `${name}:\n${value}` : (value ?? '');
      return name || value ? ` [${labelled(name, value ?? '')}] ` : '';
    case 'cell':
      return value ?? name;
    case 'icon':
      return name && ` ${name} `;
    case 'group':
    case 'canvas':
    case 'menu':
      return '';
    default:
      return name;
  }
}

/** Gathers parts into blocks, in one pass. */
class Blocks {
  readonly all: Block[] = [];
  readonly #said = new Set<string>();
  readonly #cells = new Set<string>();
  readonly #rowsOfCells = new Map<string, Block>();
  /** The tab or the expander that came last, for as long as only its own title has followed. */
  #opener: DocumentPart | undefined;

  add(part: DocumentPart, next: DocumentPart | undefined): void {
    const { id, role, ancestors = [] } = part;
    if (ancestors.some((ancestor) => this.#said.has(ancestor.id))) return;
    if (this.#opener && isTitleOf(this.#opener, part)) return;
    this.#opener = mayHoldContent(part) ? part : undefined;
    const hasParts = next?.ancestors?.some((ancestor) => ancestor.id === id) ?? false;
    // A link around a whole card may have no name, and a heading may be only its link.
    const isWhole = WHOLE.has(role) && (part.name !== '' || (role !== 'link' && role !== 'heading'));
    if (isWhole && !this.#opener) this.#said.add(id);
    const text = hasParts && (HOLDERS.has(role) || role === 'label') ? '' : textOf(part);
    if (role === 'cell') this.#addCell(part, text);
    else if (text !== '') this.#addText(part, text);
  }

  #addCell(part: DocumentPart, text: string): void {
    const { id, ancestors = [], cell } = part;
    // GTK splits a cell into one for its icon and one for its text.
    if (this.#cells.has(ancestors.at(-1)?.id ?? '')) {
      // It may also keep a second, hidden copy of the text, in another style.
      const isCopy = /\p{L}/u.test(text) && this.all.at(-1)?.cells.at(-1)?.trim() === text;
      if (text !== '' && !isCopy) this.#addText(part, ` ${text} `);
      return;
    }
    const at = ancestors.findLastIndex(({ kind }) => kind === 'row');
    const key = ancestors.at(at)?.id ?? id;
    const table = (ancestors.findLast(({ kind }) => kind === 'table') ?? ancestors[at - 1])?.id ?? '';
    const sheetRow = cell && isSheetCell(part) ? cell.row + 1 : undefined;
    const row = this.#rowsOfCells.get(key) ?? this.#start({ key, table, marker: '', cells: [], sheetRow });
    this.#rowsOfCells.set(key, row);
    this.#cells.add(id);
    row.cells[cell && sheetRow ? cell.column : row.cells.length] = text;
    row.cellId = id;
  }

  #addText(part: DocumentPart, text: string): void {
    const { id, role, level = 2, ancestors = [] } = part;
    const rows = ancestors.filter(({ kind }) => kind === 'row');
    const holderId = ancestors.at(-1)?.id;
    const inCells = rows.findLast((row) => this.#rowsOfCells.has(row.id));
    const row = inCells && this.#rowsOfCells.get(inCells.id);
    if (row) {
      // A checkbox can be a cell of its own.
      if (!ancestors.some((ancestor) => ancestor.id === row.cellId)) row.cells.push('');
      append(row, text, holderId);
      return;
    }
    const isItem = role === 'item' && !part.cell;
    const isRunning = ancestors.some(({ kind }) => kind === 'page' || kind === 'paragraph');
    const key = isItem || role === 'heading' ? id : (rows.at(-1)?.id ?? (isRunning ? holderId : id));
    const last = this.all.at(-1);
    const marker =
      role === 'heading' && rows.length === 0
        ? `${'#'.repeat(Math.min(level, MAX_HEADING_LEVEL))} `
        : markerOf(rows, isItem);
    append(last && last.key === key ? last : this.#start({ key, marker, cells: [''] }), text, holderId);
  }

  #start(block: Block): Block {
    this.all.push(block);
    return block;
  }
}

function markerOf(rows: readonly Ancestor[], isItem: boolean): string {
  const depth = rows.length + Number(isItem);
  return depth > 0 ? `${'  '.repeat(depth - 1)}- ` : '';
}

/** Text from another container is another word, even where neither has a space at its end. */
function append(block: Block, text: string, holderId: string | undefined): void {
  const last = block.cells.length - 1;
  block.cells[last] += block.holderId === holderId || block.cells[last] === '' ? text : ` ${text}`;
  block.holderId = holderId;
}

export const tableRow = (cells: readonly string[]): string =>
  `| ${Array.from(cells, (cell = '') => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;

const rule = (columns: number): string => `|${'---|'.repeat(columns)}`;

function lineOf({ marker, cells: [text] }: Block): string {
  // Spaces matter only in text that keeps its lines, such as code.
  if (marker === '' && text.includes('\n')) return text.replace(/^\s*\n/, '').trimEnd();
  const line = marker.endsWith('- ') ? oneLine(text).replace(/^[•◦▪■] /, '') : oneLine(text);
  return line && `${marker}${line}`;
}

export function markdownOf(parts: readonly DocumentPart[]): string {
  const blocks = new Blocks();
  for (const [index, part] of parts.entries()) blocks.add(part, parts[index + 1]);
  const widths = new Map<string | undefined, number>();
  for (const { table, cells } of blocks.all) widths.set(table, Math.max(widths.get(table) ?? 0, cells.length));
  const lines: string[] = [];
  let lastTable: string | undefined;
  for (const block of blocks.all) {
    const { table, cells, sheetRow } = block;
    const line = table === undefined ? lineOf(block) : tableRow(sheetRow ? [String(sheetRow), ...cells] : cells);
    if (line === '') continue;
    const width = widths.get(table) ?? 0;
    if (table !== lastTable && lines.length > 0) lines.push('');
    if (table === undefined || table === lastTable) lines.push(line);
    else if (!sheetRow) lines.push(line, rule(cells.length));
    else lines.push(tableRow(['', ...Array.from({ length: width }, (_, at) => columnName(at))]), rule(width + 1), line);
    lastTable = table;
  }
  return lines.join('\n');
}
