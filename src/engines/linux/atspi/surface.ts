// Places a tree whose program measures from its own surface, shadow included, as programs on Wayland do.
import { areaOf, bottom, type Point, type Rect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { type Node, nodeOf } from './node.ts';
import { AtRole, has } from './vocabulary.ts';

/** A program's point times `scale`, plus `offset`, is a pixel of the screen. */
export interface Placement {
  readonly scale: number;
  readonly offset: Point;
}

export interface Placed {
  /** The part of the tree that the placement holds for. */
  readonly node: Node;
  readonly placement: Placement;
}

interface Part extends Node {
  readonly outer: Rect;
}

const DEEPEST = { shadow: 2, page: 10 };
const MOST_CHILDREN = 40;

/** Sizes are rounded on their way to pixels and back. */
const isAbout = (a: number, b: number): boolean => Math.abs(a - b) <= 1;

/** What shows under a node and is at least this wide, but nothing inside a page. */
async function wideParts(node: Node, leastWidth: number, depth: number): Promise<Part[]> {
  if (depth === 0 || node.role === AtRole.documentWeb) return [];
  const count = (await node.object.property<number>('Accessible.ChildCount')) ?? 0;
  const objects = count <= MOST_CHILDREN ? await node.object.children() : [];
  const children = await Promise.all(objects.map((object) => nodeOf(object)));
  const wide = children.filter(({ states, extents }) => has(states, 'showing') && extents.width >= leastWidth);
  const deeper = await Promise.all(wide.map((child) => wideParts(child, leastWidth, depth - 1)));
  return [...wide.map((child) => ({ ...child, outer: node.extents })), ...deeper.flat()];
}

/** Where the window starts inside its shadow. Of the parts that are as wide as it, the first starts it or the last ends it. */
function cornerInShadow(frame: Rect, parts: readonly Part[], width: number, height: number): Point | undefined {
  const rows = parts.map(({ extents }) => extents).filter((row) => isAbout(row.width, width) && row.x > frame.x);
  // A shadow falls downwards.
  const fits = (top: number): boolean => top >= frame.y && top - frame.y <= bottom(frame) - top - height;
  const y = [Math.min(...rows.map((row) => row.y)), Math.max(...rows.map(bottom)) - height].find(fits);
  return y === undefined ? undefined : { x: rows[0].x, y };
}

/** Undefined when the sizes do not agree, as in the midst of a resize, since a guess could end in a wrong click. */
export async function placeOnSurface(
  frame: Node,
  { area, scale }: NonNullable<WindowInfo['content']>,
  toolkit: string,
): Promise<Placed | undefined> {
  const [width, height] = [Math.round(area.width / scale), Math.round(area.height / scale)];
  const isBare = isAbout(frame.extents.width, width) && isAbout(frame.extents.height, height);
  const isChromium = toolkit === 'chromium';
  const parts = await wideParts(frame, width / 3, isChromium ? DEEPEST.page : isBare ? 0 : DEEPEST.shadow);
  const corner = isBare ? frame.extents : cornerInShadow(frame.extents, parts, width, height);
  if (!corner) return undefined;
  const offset = { x: area.x - Math.round(corner.x * scale), y: area.y - Math.round(corner.y * scale) };
  if (!isChromium) return { node: frame, placement: { scale, offset } };

  // Chromium measures a page in its buffer's pixels and the rest in logical units. Where they differ, the page counts.
  const [page] = parts
    .filter(({ role }) => role === AtRole.documentWeb)
    .sort((a, b) => areaOf(b.outer) - areaOf(a.outer));
  if (page && !isAbout(page.extents.width, page.outer.width))
    return { node: page, placement: { scale: (scale * page.outer.width) / page.extents.width, offset } };
  if (page || scale === 1) return { node: frame, placement: { scale, offset } };
  // This makes it build the page's tree for the next look.
  await frame.object.ask('Accessible.GetAttributes');
  return undefined;
}
