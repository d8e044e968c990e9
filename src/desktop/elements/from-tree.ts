// Turns the controls that programs report into elements.
import { areaOf, contains, intersection, type Point, type Rect } from '../../base/geometry.ts';
import type { Control, Role, Tree } from '../accessibility.ts';
import type { WindowInfo } from '../window-info.ts';
import type { Stack } from '../windows/stack.ts';
import { CONTAINERS, type Element, has, PASSIVE } from './element.ts';
import { tidy } from './names.ts';

export type Draft = { -readonly [Key in keyof Element]: Element[Key] };

/** Text for screen readers is a pixel wide. */
const MIN_SIDE = 3;
/** Points to try, as shares of the width and the height: the middle, around it, and the two ends of a link that wraps. */
const CLICK_SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.95, 0.2],
  [0.05, 0.8],
];
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const WRAPPERS: ReadonlySet<Role> = new Set(['cell', 'item', 'heading', 'label']);

function spotsIn(box: Rect, { role, name, cell }: Control): Point[] {
  // In Qt, the empty part of a stretched checkbox takes no click.
  const isStretched = (role === 'checkbox' || role === 'radio') && !cell && box.width > 3 * box.height;
  const start = box.height / 2 / box.width;
  const spots = isStretched ? [[RIGHT_TO_LEFT.test(name) ? 1 - start : start, 0.5], ...CLICK_SPOTS] : CLICK_SPOTS;
  return spots.map(([across, down]) => ({
    x: Math.floor(box.x + box.width * across),
    y: Math.floor(box.y + box.height * down),
  }));
}

function isReached(point: Point, control: Control, window: WindowInfo, stack: Stack): boolean {
  const popup = stack.popupAt(point);
  if (!popup) return control.isInPopup || stack.shows(point, window);
  // A page's select lists its options in the page's tree, and draws them in a popup.
  return control.isInPopup || (popup.pid === window.pid && control.role === 'menu-item');
}

/** The points of a control that no other window or menu covers, the best first. */
export function clickPoints({ control, window, box }: Element, stack: Stack): Point[] {
  return control && window ? spotsIn(box, control).filter((spot) => isReached(spot, control, window, stack)) : [];
}

export function elementOf(control: Control, window: WindowInfo, stack: Stack, view: Rect): Element {
  const { role: kind, name, value, states, shown, area } = control;
  const part = shown && window.isVisible ? intersection(shown, view) : undefined;
  const box = part && Math.min(part.width, part.height) >= MIN_SIDE ? part : undefined;
  const spots = spotsIn(box ?? area, control);
  const point = box && spots.find((spot) => isReached(spot, control, window, stack));
  return {
    kind,
    name: tidy(name),
    value: kind === 'password' ? undefined : value,
    states,
    box: box ?? area,
    point: point ?? spots[0],
    window,
    source: 'tree',
    visibility: point ? 'visible' : box ? 'covered' : 'outOfView',
    isInPopup: control.isInPopup || (point !== undefined && stack.popupAt(point) !== undefined),
    control,
  };
}

function isInside(inner: Rect, outer: Rect): boolean {
  const shared = intersection(inner, outer);
  return shared !== undefined && areaOf(shared) >= 0.8 * areaOf(inner);
}

/** Makes one element of a control and its parts: the text and the picture in a button are the button. */
export function withoutParts(elements: readonly Draft[]): Draft[] {
  const kept: Draft[] = [];
  const arrowOfSelect = new Map<Draft, Draft>();
  const editableSelects = new Set<Draft>();
  const wrappers = new Set<Draft>();
  let holders: Draft[] = [];
  for (const element of elements) {
    holders = holders.filter(({ box, isInPopup }) => isInside(element.box, box) && isInPopup === element.isInPopup);
    const holder = holders.at(-1);
    const isPlain = PASSIVE.has(element.kind) && element.kind !== 'progress' && !has(element, 'focused');
    if (holder?.kind === 'password' && isPlain) continue;
    if (holder?.kind === 'select' && (element.kind === 'toggle' || element.kind === 'button')) {
      arrowOfSelect.set(holder, element);
      continue;
    }
    if (holder?.kind === 'select' && element.kind === 'input') {
      editableSelects.add(holder);
      element.name ||= holder.name;
    }
    // A cell around a link is that link, and a cell around cells is only their frame.
    const isFramed = holder?.name === element.name || (holder?.name === '' && element.kind === 'cell');
    if (holder && WRAPPERS.has(holder.kind) && !isPlain && isFramed) wrappers.add(holder);
    if (holder && isPlain && tidy(`${holder.name} ${holder.value ?? ''}`).includes(element.name)) {
      // An entry of a list is named by all its texts together, and people name it by one of them.
      const isOneOfSeveral = (holder.kind === 'item' || holder.kind === 'cell') && holder.name !== element.name;
      if (isOneOfSeveral && element.name !== '') kept.push({ ...element, isUnlisted: true });
      continue;
    }
    if (holder?.name === '' && holder.kind !== 'input' && isPlain) {
      holder.name = element.name;
      continue;
    }
    kept.push(element);
    if (!CONTAINERS.has(element.kind)) holders.push(element);
  }
  // The middle of a select that can be typed in is its field, so its arrow stands for it.
  return kept
    .filter((element) => !wrappers.has(element))
    .map((element) => (editableSelects.has(element) && arrowOfSelect.get(element)) || element);
}

/** What is in view of a window's tree, in the document's order. Those that something covers are marked so. */
export function elementsOfTree(tree: Tree, window: WindowInfo, stack: Stack, view: Rect): Draft[] {
  const inView = (controls: readonly Control[]): Draft[] =>
    controls
      .map((control) => elementOf(control, window, stack, view))
      .filter(({ visibility }) => visibility !== 'outOfView');
  const elements = inView(tree.controls);
  const menuParts = elements.filter(({ control, kind }) => control?.isInPopup && kind !== 'group');
  for (const element of elements)
    if (!element.isInPopup && menuParts.some(({ box }) => contains(box, element.point))) element.visibility = 'covered';
  const underOverlays = withoutParts(inView(tree.covered ?? []));
  return [...withoutParts(elements), ...underOverlays.map((element): Draft => ({ ...element, visibility: 'covered' }))];
}
