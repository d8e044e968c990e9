// What a page tells of where a control belongs: its row, its place in a table, and how much more there is to scroll to.
import type { Ancestor, Control } from '../../../desktop/accessibility.ts';
import type { Container } from '../requests.ts';
import { idOf } from './identity.ts';
import { is, parentOf } from './nodes.ts';

/** Borders and rounding make content a few pixels larger than its box without making it scroll. */
const MIN_OVERFLOW = 4;
const KINDS: [Ancestor['kind'], string][] = [
  ['row', 'tr, li, [role=row], [role=listitem], [role=option], [role=treeitem]'],
  ['paragraph', 'p, h1, h2, h3, h4, h5, h6, [role=heading]'],
  ['dialog', 'dialog, [role=dialog], [role=alertdialog]'],
  ['table', 'table, [role=table], [role=grid], [role=treegrid]'],
  ['page', 'html'],
];

const kindOf = (element: Element): Ancestor['kind'] => KINDS.find(([, selector]) => element.matches(selector))?.[0];

/** The elements that hold controls. Each is listed once and after its parent, so that an answer stays small. */
export class Containers {
  readonly list: Container[] = [];
  readonly #indexes = new Map<Element, number>();

  /** The index of the innermost one around a node, or -1. */
  around(node: Node): number {
    const parent = parentOf(node);
    if (!parent) return -1;
    const index = this.#indexes.get(parent) ?? this.#add(parent);
    this.#indexes.set(parent, index);
    return index;
  }

  #add(element: Element): number {
    const parent = this.around(element);
    // An inline element that only styles a part of a sentence is no container.
    if (getComputedStyle(element).display === 'inline' && !is(element, 'a') && !is(element, 'iframe')) return parent;
    const kind = kindOf(element);
    return this.list.push({ id: idOf(element), parent, ...(kind && { kind }) }) - 1;
  }
}

const numberIn = (element: Element | null, attribute: string): number => Number(element?.getAttribute(attribute) ?? 0);

/** `rowIndex` counts through the whole table each time, which would take quadratic time in a long one. */
export class RowNumbers {
  readonly #numbers = new Map<Element, number>();

  of(row: HTMLTableRowElement): number | undefined {
    if (!this.#numbers.has(row))
      for (const [index, each] of [...(row.closest('table')?.rows ?? [])].entries()) this.#numbers.set(each, index);
    return this.#numbers.get(row);
  }
}

export function cellOf(element: Element, rowNumbers: RowNumbers): Control['cell'] {
  const holder = element.parentElement;
  if (!holder) return undefined;
  const row = numberIn(holder, 'aria-rowindex') > 0 ? numberIn(holder, 'aria-rowindex') - 1 : undefined;
  const known = row ?? (is(holder, 'tr') ? rowNumbers.of(holder) : undefined);
  const column = (numberIn(element, 'aria-colindex') || [...holder.children].indexOf(element) + 1) - 1;
  return known === undefined ? undefined : { row: known, column };
}

export function rowCountOf(element: Element): number | undefined {
  if (kindOf(element) !== 'table') return undefined;
  const declared = numberIn(element, 'aria-rowcount');
  if (declared > 0) return declared;
  return is(element, 'table') ? element.rows.length : element.querySelectorAll('[role=row]').length;
}

export function scrollOf(element: Element): Control['scroll'] {
  const isPage = element === document.documentElement;
  const scroller = isPage ? (document.scrollingElement ?? element) : element;
  if (scroller.scrollHeight <= scroller.clientHeight + MIN_OVERFLOW) return undefined;
  if (!isPage && (scroller === document.scrollingElement || !/auto|scroll/.test(getComputedStyle(element).overflowY)))
    return undefined;
  return {
    contentHeight: Math.round(scroller.scrollHeight * devicePixelRatio),
    top: Math.round(scroller.scrollTop * devicePixelRatio),
  };
}

export function levelOf(heading: Element): number | undefined {
  return numberIn(heading, 'aria-level') || Number(/^h(\d)$/.exec(heading.localName)?.[1]) || undefined;
}
