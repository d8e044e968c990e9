// Tells controls apart by what is drawn around their text, never by the words.
import { centerOf, contains, type Rect, right } from '../../base/geometry.ts';
import type { DrawnField } from '../forms/fields.ts';
import { insideOf, isSlice, surfaceOf } from '../forms/frames.ts';
import type { Gray } from '../gray.ts';
import type { Phrase } from '../phrases.ts';
import { enclosureOf } from './enclosure.ts';
import { hasIconAbove, sideBarItems } from './icon-labels.ts';
import { menuBarItems, openMenuItems } from './menus.ts';
import { type Cell, findCells } from './tables.ts';
import { findTabs } from './tabs.ts';
import { type Toggle, toggleBeside } from './toggles.ts';

const KINDS = ['button', 'input', 'label', 'checkbox', 'radio', 'menu', 'menu-item', 'icon'] as const;
export type Kind = (typeof KINDS)[number];

export interface Classified {
  readonly phrase: Phrase;
  readonly kind: Kind;
  readonly toggle?: Toggle;
  readonly tab?: { readonly isSelected: boolean };
  readonly cell?: Cell;
}

function enclosedKind(gray: Gray, phrase: Phrase, all: readonly Phrase[]): 'button' | 'input' | undefined {
  const enclosure = enclosureOf(gray, phrase);
  if (!enclosure || enclosure.isCell) return undefined;
  const { box, hasBorder, lift } = enclosure;
  const { size } = phrase;
  const inside = all.filter((other) => contains(box, centerOf(other.box)));
  if (inside.length > 2 || box.height < 1.3 * size) return undefined;
  const before = phrase.box.x - box.x;
  const after = right(box) - right(phrase.box);
  // An icon on one side shifts a button's text by about two of its heights.
  const isCentred = Math.abs(before - after) < 0.6 * size || (before > after && before - after < 2.6 * size);
  if (isCentred) return Math.min(before, after) < 10 * size ? 'button' : undefined;
  if (before > 4.5 * size || inside.length > 1 || isSlice(gray, box)) return undefined;
  if (hasBorder && !surfaceOf(gray, box, insideOf(gray, box)).isFlat && box.width < 20 * size) return 'button';
  // A highlighted row of a list has the shape of a field, but neither its border nor its pale well.
  return hasBorder ||
    (lift > 0 && phrase.background > 235) ||
    (Math.abs(lift) < 40 && box.width > 25 * size && box.width < 70 * size)
    ? 'input'
    : undefined;
}

/** The items of the open menus and drop-down lists. */
function itemsOf(
  gray: Gray,
  phrases: readonly Phrase[],
  enclosed: ReadonlySet<Phrase>,
  lists: readonly Rect[],
): Set<Phrase> {
  const items = openMenuItems(gray, phrases);
  // A stack of fields or buttons lines up as a menu does; in a menu, only the highlighted item is enclosed.
  const isStack = items.filter((item) => enclosed.has(item)).length > items.length / 2;
  const options = phrases.filter(({ box }) => lists.some((list) => contains(list, centerOf(box))));
  return new Set([...(isStack ? [] : items), ...options]);
}

export function classify(
  gray: Gray,
  phrases: readonly Phrase[],
  outlines: readonly Rect[],
  fields: readonly DrawnField[],
  icons: readonly Rect[],
): Classified[] {
  const labels = new Set(fields.map(({ label }) => label));
  const first = phrases.map((phrase): Classified => {
    const toggle = toggleBeside(gray, phrase);
    return { phrase, toggle, kind: toggle?.kind ?? enclosedKind(gray, phrase, phrases) ?? 'label' };
  });
  const enclosed = new Set(
    first.filter(({ kind }) => kind === 'button' || kind === 'input').map(({ phrase }) => phrase),
  );
  const toggled = new Set(first.filter(({ toggle }) => toggle).map(({ phrase }) => phrase));
  const isProse = ({ box }: Phrase): boolean => fields.some(({ frame }) => contains(frame, centerOf(box)));
  const unpaired = phrases.filter((phrase) => !labels.has(phrase) && !isProse(phrase));
  const lists = fields.flatMap(({ list }) => list ?? []);
  const items = itemsOf(gray, unpaired, enclosed, lists);
  const free = unpaired.filter((phrase) => !items.has(phrase) && !toggled.has(phrase));
  const sideBar = new Set(sideBarItems(free, icons));
  const captions = new Set(free.filter((phrase) => hasIconAbove(phrase, icons)));
  const tabs = findTabs(gray, free);
  const untabbed = free.filter((phrase) => !tabs.has(phrase) && !captions.has(phrase));
  const titles = new Set(menuBarItems(untabbed, phrases));
  const isButtonRow = (phrase: Phrase): boolean =>
    [...titles].filter((title) => enclosed.has(title) && Math.abs(title.box.y - phrase.box.y) < phrase.size).length > 1;
  const isMenu = (phrase: Phrase): boolean => titles.has(phrase) && !isButtonRow(phrase);
  const cells = findCells(
    untabbed.filter((phrase) => !isMenu(phrase)),
    outlines,
  );
  // A tick in its box may have been read as a character.
  const boxes = first.flatMap(({ toggle }) => toggle?.box ?? []);
  const texts = first.filter(({ phrase }) => !boxes.some((box) => contains(box, centerOf(phrase.box))));
  return texts.map((classified): Classified => {
    const { phrase, kind, toggle } = classified;
    const isSelected = tabs.get(phrase);
    const cell = cells.get(phrase);
    if (toggle) return classified;
    if (items.has(phrase)) return { phrase, kind: 'menu-item' };
    if (isSelected !== undefined) return { phrase, kind: 'label', tab: { isSelected } };
    if (captions.has(phrase)) return { phrase, kind: 'button' };
    if (sideBar.has(phrase) && !cell) return { phrase, kind: 'menu-item' };
    if (isMenu(phrase)) return { phrase, kind: 'menu' };
    return { phrase, cell, kind: kind === 'input' && (cell || isProse(phrase)) ? 'label' : kind };
  });
}
