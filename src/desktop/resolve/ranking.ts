// The one order of matches, for every tool.
import { contains } from '../../base/geometry.ts';
import type { Role } from '../accessibility.ts';
import { CONTAINERS, type Element, isOperable, isSheetCell } from '../elements/element.ts';
import { CLOSENESS } from '../elements/names.ts';
import type { Survey } from '../elements/survey.ts';
import { EXTENTS, type Match } from './matching.ts';

/** What the match is wanted for. `look` is finding or waiting for a text, and `read` is reading an element. */
export type Purpose = 'look' | 'read' | 'press' | 'set' | 'focus' | 'toggle' | 'select' | 'scroll_into_view' | 'menu';

export interface Ranked extends Match {
  /** Compared from the left. Matches with the same rank are equally good. */
  readonly rank: readonly number[];
}

const FIELDS: readonly Role[] = ['input', 'password', 'select', 'cell'];
/** For each purpose, the kinds that are preferred among elements with the same name. */
const SUITED_KINDS: Partial<Record<Purpose, readonly Role[]>> = {
  set: [...FIELDS, 'slider'],
  focus: FIELDS,
  menu: ['menu', 'menu-item'],
  toggle: ['checkbox', 'toggle', 'radio'],
  select: ['item', 'tab', 'radio', 'cell', 'select'],
};
const TOLERANCE = 3;

export const LAYERS = { menu: 0, front: 1, rest: 2, blocked: 3 } as const;

/** The open menu comes first, then the modal dialog or else the focused window, then the rest. */
export function layerOf(element: Element, { view: { stack }, elements }: Survey): number {
  const popup = element.isInPopup && stack.popupAt(element.point);
  // A popup with a single text is a tooltip, which repeats the name of the control below it.
  const isTooltip =
    popup &&
    (!element.control || !isOperable(element)) &&
    !elements.some((other) => other !== element && stack.popupAt(other.point) === popup);
  if (isTooltip) return LAYERS.blocked;
  if (element.isInPopup) return LAYERS.menu;
  if (element.window && stack.blockerOf(element.window)) return LAYERS.blocked;
  return !stack.front || element.window?.id === stack.front.id ? LAYERS.front : LAYERS.rest;
}

/** OCR may take one of a column of like buttons for a label, and it must still tie with the others. */
function isOperableOrAlike({ element }: Match, all: readonly Match[]): boolean {
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= TOLERANCE;
  const isAlike = ({ box, control }: Element): boolean =>
    !control && isNear(box.width, element.box.width) && isNear(box.x, element.box.x);
  return (
    isOperable(element) ||
    (!element.control && all.some((other) => isOperable(other.element) && isAlike(other.element)))
  );
}

/** A select that can be typed in has the same name as its field. */
const holdsField = ({ kind, box }: Element, all: readonly Match[]): boolean =>
  kind === 'select' && all.some(({ element }) => element.kind === 'input' && contains(box, element.point));

function rankOf(match: Match, all: readonly Match[], survey: Survey, purpose: Purpose): number[] {
  const { element, extent, closeness, shown, isStray } = match;
  const suited = SUITED_KINDS[purpose];
  const isSuited =
    !suited ||
    (suited.includes(element.kind) && (element.kind !== 'cell' || purpose === 'select' || isSheetCell(element)));
  // A field's name shows as its label, and a look is after the text itself.
  const isHidden = survey.readings.length > 0 && !shown && !(purpose !== 'look' && element.labelBox);
  const isInDialog = element.control?.ancestors?.some(({ kind }) => kind === 'dialog') ?? false;
  const preferences = [
    layerOf(element, survey),
    extent === 'value',
    !isSuited,
    purpose === 'look' && isHidden,
    CONTAINERS.has(element.kind) ? 2 : isOperableOrAlike(match, all) ? 0 : 1,
    purpose === 'press' && element.labelBox !== undefined,
    !isInDialog,
    !suited && isHidden,
    closeness,
    holdsField(element, all),
  ];
  const wholeness = extent === 'value' ? 0 : EXTENTS.indexOf(extent);
  return [wholeness, closeness === CLOSENESS.fuzzy, isStray ?? false, ...preferences].map(Number);
}

export function compareRanks(a: Ranked, b: Ranked): number {
  const at = a.rank.findIndex((value, index) => value !== b.rank[index]);
  return at < 0 ? 0 : a.rank[at] - b.rank[at];
}

/** Best first, and among equals in the order given. */
export function ranked(matches: readonly Match[], survey: Survey, purpose: Purpose): Ranked[] {
  return matches.map((match) => ({ ...match, rank: rankOf(match, matches, survey, purpose) })).sort(compareRanks);
}

export const bestOf = (matches: readonly Ranked[]): Ranked[] =>
  matches.filter((match) => compareRanks(match, matches[0]) === 0);
