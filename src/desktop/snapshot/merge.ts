// Joins a window's controls with what OCR read there, so that each thing is listed once.
import { areaOf, centerOf, contains, grown, intersection, type Rect, sharedRows } from '../../base/geometry.ts';
import { parseQuery } from '../../vision/match/query.ts';
import { unlikeness } from '../../vision/match/search.ts';
import type { Role } from '../accessibility.ts';
import type { PlacedControl, WindowTree } from '../reading/controls.ts';
import { inRows, withLabelsAsNames, withoutCaptions } from './condensing.ts';
import { folded, type Item, LONGEST_SHOWN } from './item.ts';

type Draft = { -readonly [Key in keyof Item]: Item[Key] };

const PASSIVE: ReadonlySet<Role> = new Set(['label', 'heading', 'icon']);
/** They hold other things, and their names do not show. */
const SURFACES: ReadonlySet<Role> = new Set(['canvas', 'dialog', 'group']);
const WRAPPERS: ReadonlySet<Role> = new Set(['cell', 'item', 'heading', 'label']);
const WORTHLESS_UNNAMED: ReadonlySet<Role> = new Set([...PASSIVE, 'cell', 'item', 'group', 'menu']);
/** A list of so few controls is the frame around something that has no tree. */
const FEWEST_OF_A_TREE = 3;
const MOST_UNLIKENESS = 0.34;
const LEAST_KNOWN_SHARE = 0.6;
const LONGEST_COMPARED = 60;

const spaced = (text: string): string =>
  text
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

function isInside(inner: Rect, outer: Rect): boolean {
  const shared = intersection(inner, outer);
  return shared !== undefined && areaOf(shared) >= 0.8 * areaOf(inner);
}

export function itemOf({ control, window, box, point }: PlacedControl): Item {
  const { role: kind, name, value, states } = control;
  return {
    kind,
    name: spaced(name),
    value: kind === 'password' ? undefined : value,
    states,
    box,
    point,
    window,
    control,
  };
}

/** The text and the picture in a button are the button. */
function withoutParts(controls: readonly PlacedControl[]): Draft[] {
  const kept: Draft[] = [];
  let open: Draft[] = [];
  const [arrows, editable, wrappers] = [new Map<Draft, Draft>(), new Set<Draft>(), new Set<Draft>()];
  for (const item of controls.map((placed): Draft => itemOf(placed))) {
    open = open.filter(({ box, control }) => isInside(item.box, box) && control?.isInPopup === item.control?.isInPopup);
    const holder = open.at(-1);
    const isPlain = PASSIVE.has(item.kind) && !item.states.includes('focused');
    if (holder?.kind === 'password' && isPlain) continue;
    if (holder?.kind === 'select' && (item.kind === 'toggle' || item.kind === 'button')) {
      arrows.set(holder, item);
      continue;
    }
    if (holder?.kind === 'select' && item.kind === 'input') {
      editable.add(holder);
      item.name ||= holder.name;
    }
    // A cell around a link is that link, and a cell around cells is only their frame.
    if (
      holder &&
      WRAPPERS.has(holder.kind) &&
      !isPlain &&
      (holder.name === item.name || (holder.name === '' && item.kind === 'cell'))
    )
      wrappers.add(holder);
    if (holder && isPlain) {
      if (spaced(`${holder.name} ${holder.value ?? ''}`).includes(item.name)) continue;
      if (holder.name === '' && holder.kind !== 'input') {
        holder.name = item.name;
        continue;
      }
    }
    kept.push(item);
    if (!SURFACES.has(item.kind)) open.push(item);
  }
  // The middle of a select that can be typed in is its field.
  return kept.filter((item) => !wrappers.has(item)).map((item) => (editable.has(item) && arrows.get(item)) || item);
}

function says({ name, value = '' }: Pick<Item, 'name' | 'value'>, read: string): boolean {
  const known = folded(`${name.slice(0, LONGEST_SHOWN)} ${value.slice(0, LONGEST_SHOWN)}`);
  const part = read.slice(0, LONGEST_COMPARED);
  return folded(part) !== '' && known !== '' && unlikeness(known, parseQuery(part)) <= MOST_UNLIKENESS;
}

/** Whether the tree already tells of what OCR saw. A control without a name takes the text that is on it. */
function isKnown(seen: Item, controls: readonly Draft[], hasTree: boolean): boolean {
  const spots = [centerOf(seen.box), seen.point];
  const under = controls
    .filter(({ box }) => spots.some((spot) => contains(grown(box, 1), spot)))
    .sort((a, b) => areaOf(a.box) - areaOf(b.box));
  if (seen.name === '') return hasTree && under[0]?.kind !== 'canvas';
  if (under.some((control) => control.kind === 'password' || says(control, seen.name))) return true;
  const holder = under.find(({ kind }) => !SURFACES.has(kind));
  if (!holder) return hasTree && under.length === 0 && folded(seen.name).length < 2;
  if (holder.kind === 'input' && holder.value && holder.value.length <= LONGEST_SHOWN) return true;
  // A sentence is more than the link in its middle.
  const knownWidth = controls.reduce(
    (sum, { kind, box }) => sum + (SURFACES.has(kind) ? 0 : (intersection(box, seen.box)?.width ?? 0)),
    0,
  );
  if (knownWidth < seen.box.width * LEAST_KNOWN_SHARE) return false;
  const isOneLine = holder.box.height < 3.5 * Math.max(seen.box.height, 12);
  if (holder.kind === 'input' && holder.value === undefined) return false;
  if (holder.name === '' && !holder.value && isOneLine && /[\p{L}\p{N}]{2}/u.test(seen.name)) holder.name = seen.name;
  return isOneLine;
}

/** The controls in the document's order, then the rest in reading order. */
export function merge(tree: WindowTree | undefined, sighted: readonly Item[]): Item[] {
  const known = withoutParts(tree?.controls ?? []);
  const showsThrough = ({ name, box }: Item): boolean =>
    tree?.covered.some((control) => sharedRows(control.area, box) > 0 && says(control, name)) ?? false;
  const hasTree = known.length + (tree?.covered.length ?? 0) >= FEWEST_OF_A_TREE;
  const isTitle = ({ name, window, box }: Item): boolean =>
    window !== undefined && box.y - window.area.y < 2 * box.height && name !== '' && says({ name: window.title }, name);
  const rest = sighted.filter((seen) => !isTitle(seen) && !isKnown(seen, known, hasTree) && !showsThrough(seen));
  const matters = ({ kind, name, value, states }: Item): boolean =>
    states.includes('focused') ||
    states.includes('checked') ||
    !(WORTHLESS_UNNAMED.has(kind) && (value ?? name) === '');
  const blanks = known.filter((item) => item.kind === 'cell' && item.name !== '' && !matters(item));
  const listed = inRows(withoutCaptions(withLabelsAsNames([...known.filter(matters), ...rest])));
  return [...listed, ...blanks.map((cell) => ({ ...cell, isUnlisted: true }))];
}
