// Joins a window's controls with what OCR read there, so that each thing is one element.
import { areaOf, centerOf, contains, grown, intersection } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import { parseQuery } from '../../vision/match/query.ts';
import { unlikeness } from '../../vision/match/search.ts';
import type { Role } from '../accessibility.ts';
import { CONTAINERS, type Element, has, MAX_SHOWN_LENGTH } from './element.ts';
import type { Draft } from './from-tree.ts';
import { pairLabels } from './labels.ts';
import { RowIndex } from './row-index.ts';

const USELESS_WITHOUT_TEXT: ReadonlySet<Role> = new Set(['label', 'heading', 'cell', 'item', 'group', 'menu']);
/** A tree with fewer controls is only the frame around something that has no tree. */
const MIN_TREE_SIZE = 3;
const MAX_UNLIKENESS = 0.34;
const MIN_KNOWN_SHARE = 0.6;
const MAX_COMPARED_LENGTH = 60;

const textOf = ({ ocr, name }: Element): string => ocr?.text ?? name;

/** Whether a reading by OCR is, give or take its slips, part of this name or value. */
export function resembles({ name, value = '' }: Pick<Element, 'name' | 'value'>, read: string): boolean {
  const known = foldText(`${name.slice(0, MAX_SHOWN_LENGTH)} ${value.slice(0, MAX_SHOWN_LENGTH)}`);
  const part = read.slice(0, MAX_COMPARED_LENGTH);
  return foldText(part) !== '' && known !== '' && unlikeness(known, parseQuery(part)) <= MAX_UNLIKENESS;
}

/** A field whose program does not tell what it holds, as one in a PDF form. */
const isSilentField = ({ kind, value }: Element): boolean => kind === 'input' && value === undefined;

/** Whether the tree already tells of what OCR saw. A control without a name takes the text that is on it. */
function isKnown(seen: Element, beside: readonly Draft[], hasTree: boolean): boolean {
  const text = textOf(seen);
  const spots = [centerOf(seen.box), seen.point];
  const under = beside
    .filter(({ box }) => spots.some((spot) => contains(grown(box, 1), spot)))
    .sort((a, b) => areaOf(a.box) - areaOf(b.box));
  const holder = under.find(({ kind }) => !CONTAINERS.has(kind));
  // OCR may take the frame around some controls for a field.
  const isFramed = ({ kind, box }: Element): boolean => !CONTAINERS.has(kind) && contains(seen.box, centerOf(box));
  if (seen.ocr?.field && beside.some(isFramed)) {
    if (holder && isSilentField(holder) && seen.kind === 'input' && isFramed(holder)) holder.value = seen.value;
    return true;
  }
  // A drawing that is on no control may still be clicked, but the tree would have told of a field.
  if (text === '') return holder !== undefined || (hasTree && seen.kind !== 'icon' && under[0]?.kind !== 'canvas');
  if (under.some((control) => control.kind === 'password' || resembles(control, text))) return true;
  if (!holder) return hasTree && under.length === 0 && foldText(text).length < 2;
  if (holder.kind === 'input' && holder.value && holder.value.length <= MAX_SHOWN_LENGTH) return true;
  // A sentence is more than the link in its middle.
  const knownWidth = beside
    .filter(({ kind }) => !CONTAINERS.has(kind))
    .reduce((sum, { box }) => sum + (intersection(box, seen.box)?.width ?? 0), 0);
  if (knownWidth < seen.box.width * MIN_KNOWN_SHARE) return false;
  if (holder.kind === 'input' && holder.value === undefined) return false;
  const isOneLine = holder.box.height < 3.5 * Math.max(seen.box.height, 12);
  if (holder.name === '' && !holder.value && isOneLine && /[\p{L}\p{N}]{2}/u.test(text))
    Object.assign(holder, { name: text, source: 'ocr' });
  return isOneLine;
}

/** Some programs draw their own title bar. */
function isTitle({ kind, name, window, box }: Element): boolean {
  return (
    kind === 'label' &&
    window !== undefined &&
    box.y - window.area.y < 2 * box.height &&
    resembles({ name: window.title }, name)
  );
}

function saysNothing(element: Element): boolean {
  const { kind, name, value } = element;
  return (
    USELESS_WITHOUT_TEXT.has(kind) && (value ?? name) === '' && !has(element, 'focused') && !has(element, 'checked')
  );
}

/** The controls in the document's order, then what only OCR saw, in reading order. */
export function merge(fromTree: readonly Draft[], fromPixels: readonly Element[]): Element[] {
  const index = new RowIndex(fromPixels.length > 0 ? fromTree : []);
  const hasTree = fromTree.length >= MIN_TREE_SIZE;
  const isNews = (seen: Element): boolean => {
    const { visible = [], covered = [] } = Object.groupBy(index.across(seen.box), ({ visibility }) => visibility);
    // The text under a dimming overlay still shows through it.
    const showsThrough = !seen.isInPopup && covered.some((control) => resembles(control, textOf(seen)));
    const reachable = visible.filter(({ isInPopup }) => !seen.isInPopup || isInPopup);
    return !isTitle(seen) && !showsThrough && !isKnown(seen, reachable, hasTree);
  };
  // A row of names below a real menu bar is content, such as the files of a folder.
  const hasMenuBar = fromTree.some(({ kind, isInPopup }) => kind.startsWith('menu') && !isInPopup);
  const draftOf = (seen: Element): Draft => ({
    ...seen,
    kind: hasMenuBar && seen.kind === 'menu' ? 'label' : seen.kind,
  });
  const all: Draft[] = [...fromTree, ...fromPixels.filter(isNews).map(draftOf)];
  for (const element of all) if (saysNothing(element)) element.isUnlisted = true;
  const elements = all.filter((element) => element.name !== '' || !element.isUnlisted);
  pairLabels(elements);
  return elements;
}
