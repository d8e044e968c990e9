// Brings a control into view. Browsers do that when asked to; GTK, Qt and LibreOffice only through their scroll bars.
import { bottom, centerOf, clamp, contains, type Rect, right, sameRect } from '../../../base/geometry.ts';
import { hasSize } from '../../tree/branch.ts';
import type { Accessible } from './accessible.ts';
import { areaOf, type Facts, factsOf, type Node } from './node.ts';
import { isSheet } from './sheets.ts';
import { gridOf } from './tables.ts';
import { AtRole, has } from './vocabulary.ts';

const MAX_STEPS = 4000;
const MAX_CORRECTIONS = 6;
const MAX_SIBLINGS = 12;
const SCROLL_ANYWHERE = 6;
const BAR_ACTIONS = { line: { back: 0, on: 1 }, page: { back: 2, on: 3 } };

interface ScrollBar {
  readonly object: Accessible;
  readonly isVertical: boolean;
  readonly value: number;
  readonly maximum: number;
}

async function fewChildrenOf({ object, childCount }: Facts): Promise<Facts[]> {
  if (childCount < 1 || childCount > MAX_SIBLINGS) return [];
  return Promise.all((await object.children()).map((child) => factsOf(child)));
}

/** GTK has them as children of the scrolled window, and Qt wraps each in a container. */
async function scrollBarsOf(container: Node): Promise<ScrollBar[]> {
  const children = await fewChildrenOf(container);
  const isQt = container.object.route.toolkit === 'qt';
  const parts = isQt ? (await Promise.all(children.map(fewChildrenOf))).flat() : children;
  const bars = parts
    .filter(({ role }) => role === AtRole.scrollBar)
    .map(async (bar): Promise<ScrollBar> => {
      const [value = 0, maximum = 0] = await Promise.all(
        ['Value.CurrentValue', 'Value.MaximumValue'].map((name) => bar.object.property<number>(name)),
      );
      const isVertical = has(bar.states, 'vertical') || bar.extents.height > bar.extents.width;
      return { object: bar.object, isVertical, value, maximum };
    });
  return (await Promise.all(bars)).filter(({ maximum }) => maximum > 0);
}

/** How far its middle is from that of the view, or 0 if enough of it is inside. */
function distanceOutside(area: Rect, view: Rect, isVertical: boolean): number {
  const isInside = isVertical
    ? area.y >= view.y && bottom(area) <= bottom(view)
    : centerOf(area).x >= view.x && centerOf(area).x <= right(view);
  if (isInside) return 0;
  return isVertical ? centerOf(area).y - centerOf(view).y : centerOf(area).x - centerOf(view).x;
}

/** Innermost first. */
const containersOf = ({ parent }: Node): Node[] => (parent ? [parent, ...containersOf(parent)] : []);

/** A guess from its order among its siblings. */
async function shareDown(target: Node, container: Node): Promise<number> {
  let best = { count: 1, index: 0 };
  for (let node = target; node.parent && node !== container; node = node.parent) {
    const count = node.cell ? (await gridOf(node.parent))?.rows : node.parent.childCount;
    if (count && count > best.count) best = { count, index: node.cell?.row ?? node.index ?? 0 };
  }
  return best.index / best.count;
}

/** GTK tells no place for what is out of view, so the views around the guess are tried until one has it. */
async function sweep(bar: ScrollBar, guess: number, step: number, isFound: () => Promise<boolean>): Promise<boolean> {
  for (let turn = 0; turn < MAX_STEPS && turn * step <= 2 * (bar.maximum + step); turn++) {
    const value = guess + Math.ceil(turn / 2) * step * (turn % 2 === 1 ? 1 : -1);
    if (value < -step || value > bar.maximum + step) continue;
    await bar.object.setNumber(clamp(value, 0, bar.maximum));
    if (await isFound()) return true;
  }
  await bar.object.setNumber(bar.value);
  return false;
}

/** A bar may count pixels, lines or rows, so each move corrects the rate that the last one assumed. */
async function approach(bar: ScrollBar, view: Rect, scale: number, areaNow: () => Promise<Rect>): Promise<void> {
  let pixelsPerUnit = scale;
  let distance = distanceOutside(await areaNow(), view, bar.isVertical);
  let value = (await bar.object.property<number>('Value.CurrentValue')) ?? bar.value;
  for (let turn = 0; turn < MAX_CORRECTIONS && Math.abs(distance) > 1; turn++) {
    await bar.object.setNumber(clamp(Math.round(value + distance / pixelsPerUnit), 0, bar.maximum));
    const [area, reached = value] = await Promise.all([areaNow(), bar.object.property<number>('Value.CurrentValue')]);
    const left = distanceOutside(area, view, bar.isVertical);
    if (!hasSize(area) || reached === value || left === distance) return;
    pixelsPerUnit = (distance - left) / (reached - value);
    distance = left;
    value = reached;
  }
}

/** LibreOffice's bars count rows and columns. They ignore a new value, and move only by their actions. */
async function scrollSheet(
  bars: readonly ScrollBar[],
  cell: NonNullable<Node['cell']>,
  isPlaced: () => Promise<boolean>,
): Promise<boolean> {
  for (const bar of bars.toSorted((a, b) => Number(b.isVertical) - Number(a.isVertical))) {
    const wanted = Math.max(0, (bar.isVertical ? cell.row : cell.column) - 1);
    let { value } = bar;
    let pageSize = 2;
    for (let turn = 0; turn < MAX_STEPS && value !== wanted && !(await isPlaced()); turn++) {
      const isFar = Math.abs(wanted - value) >= pageSize;
      await bar.object.ask(
        'Action.DoAction',
        'i',
        BAR_ACTIONS[isFar ? 'page' : 'line'][wanted > value ? 'on' : 'back'],
      );
      const reached = (await bar.object.property<number>('Value.CurrentValue')) ?? value;
      if (reached === value) break;
      if (isFar) pageSize = Math.max(pageSize, Math.abs(reached - value));
      value = reached;
    }
  }
  return isPlaced();
}

/** False if no scroll bar has moved it. */
async function scrollByBars(target: Node): Promise<boolean> {
  const areaNow = async (): Promise<Rect> => areaOf(target.placement, await target.object.extents());
  const isPlaced = async (): Promise<boolean> => hasSize(await areaNow());
  for (const container of containersOf(target)) {
    const bars = hasSize(container.area) ? await scrollBarsOf(container) : [];
    if (bars.length > 0 && target.cell && target.parent && isSheet(target.parent))
      return scrollSheet(bars, target.cell, isPlaced);
    const vertical = bars.find(({ isVertical }) => isVertical);
    if (vertical && !(await isPlaced())) {
      const guess = (await shareDown(target, container)) * vertical.maximum;
      if (!(await sweep(vertical, guess, container.extents.height / 2, isPlaced))) return false;
    }
    if (!(await isPlaced())) continue;
    for (const bar of bars) await approach(bar, container.area, target.placement.scale, areaNow);
  }
  return !sameRect(await areaNow(), target.area);
}

const containersHiding = (target: Node): Node[] =>
  containersOf(target).filter(
    (node) => node.page && hasSize(node.extents) && !contains(node.extents, centerOf(target.extents)),
  );

/** Chromium puts the target equally far down in each container that scrolls, so the distance must fit the smallest. */
function scrollToMiddle(target: Node, page: Node): Promise<boolean> {
  const { extents } = target;
  const room = Math.min(...[page, ...containersHiding(target)].map((node) => node.extents.height));
  const isInWidth = extents.x >= page.extents.x && extents.x < right(page.extents);
  return target.object.scrollToPoint({
    x: isInWidth ? extents.x : page.extents.x,
    y: page.extents.y + Math.max(0, room - extents.height) / 2,
  });
}

/** `target` must be the node as it is now. */
export async function scrollIntoView(target: Node): Promise<boolean> {
  const { object, page, role } = target;
  // Asked to show a link or a run of text, Chromium shows the start of its paragraph or list instead.
  const isMisplaced = object.route.toolkit === 'chromium' && (role === AtRole.link || role === AtRole.static);
  // To a browser, what lies under a fixed header or footer is in view already.
  const isInPlace = page && contains(page.extents, centerOf(target.extents)) && containersHiding(target).length === 0;
  if (page && (isMisplaced || isInPlace)) return scrollToMiddle(target, page);
  return (await object.ask('Component.ScrollTo', 'u', SCROLL_ANYWHERE)) === true || scrollByBars(target);
}
