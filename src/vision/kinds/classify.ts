// Tells controls apart by what is drawn around their text, never by the words.
import { centerOf, contains, right } from '../../base/geometry.ts';
import type { Gray } from '../gray.ts';
import type { Phrase } from '../phrases.ts';
import { enclosureOf } from './enclosure.ts';
import { menuBarItems, openMenuItems } from './menus.ts';
import { type Toggle, toggleBeside } from './toggles.ts';

export const KINDS = ['button', 'input', 'label', 'checkbox', 'radio', 'menu', 'menu-item', 'icon'] as const;
export type Kind = (typeof KINDS)[number];

export interface Classified {
  readonly phrase: Phrase;
  readonly kind: Kind;
  readonly toggle?: Toggle;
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
  if (before > 4.5 * size || inside.length > 1) return undefined;
  // A highlighted row of a list has the shape of a field, but neither its border nor its pale well.
  return hasBorder ||
    (lift > 0 && phrase.background > 235) ||
    (Math.abs(lift) < 40 && box.width > 25 * size && box.width < 70 * size)
    ? 'input'
    : undefined;
}

export function classify(gray: Gray, phrases: readonly Phrase[]): Classified[] {
  const first = phrases.map((phrase): Classified => {
    const toggle = toggleBeside(gray, phrase);
    return { phrase, toggle, kind: toggle?.kind ?? enclosedKind(gray, phrase, phrases) ?? 'label' };
  });
  const having = (...kinds: Kind[]): Phrase[] =>
    first.filter(({ kind }) => kinds.includes(kind)).map(({ phrase }) => phrase);
  const items = openMenuItems(gray, phrases);
  // A stack of fields or buttons lines up as a menu does; in a menu, only the highlighted item is enclosed.
  const enclosed = new Set(having('button', 'input'));
  const menuItems = new Set(items.filter((item) => enclosed.has(item)).length > items.length / 2 ? [] : items);
  const titles = new Set(
    menuBarItems(
      having('label', 'button').filter((phrase) => !menuItems.has(phrase)),
      phrases,
    ),
  );
  const isButtonRow = (phrase: Phrase): boolean =>
    [...titles].filter((title) => enclosed.has(title) && Math.abs(title.box.y - phrase.box.y) < phrase.size).length > 1;
  return first.map((classified) => {
    if (classified.toggle) return classified;
    if (menuItems.has(classified.phrase)) return { ...classified, kind: 'menu-item' };
    return titles.has(classified.phrase) && !isButtonRow(classified.phrase)
      ? { ...classified, kind: 'menu' }
      : classified;
  });
}
