// Places a tree whose program measures from its own surface, shadow included, as programs on Wayland do.
import { bottom, type Point, type Rect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { type Facts, factsOf } from './node.ts';
import type { Placement } from './placement.ts';
import { AtRole, has } from './vocabulary.ts';

const MAX_DEPTH = 2;
/** Chromium wraps what it draws in many more containers than other toolkits do. */
const MAX_CHROMIUM_DEPTH = 10;
const MAX_CHILDREN = 40;

/** Sizes are rounded on their way to pixels and back. */
const isAbout = (a: number, b: number): boolean => Math.abs(a - b) <= 1;

/** What shows under a node and is at least this wide, but nothing inside a page. */
async function wideParts(node: Facts, minWidth: number, depth: number): Promise<Facts[]> {
  if (depth === 0 || node.role === AtRole.documentWeb) return [];
  const objects = node.childCount > 0 && node.childCount <= MAX_CHILDREN ? await node.object.children() : [];
  const children = await Promise.all(objects.map((object) => factsOf(object)));
  const wide = children.filter(({ states, extents }) => has(states, 'showing') && extents.width >= minWidth);
  const deeper = await Promise.all(wide.map((child) => wideParts(child, minWidth, depth - 1)));
  return [...wide, ...deeper.flat()];
}

/** Where the window starts inside its shadow. Of the parts that are as wide as it, the first starts it or the last ends it. */
function cornerInShadow(frame: Rect, parts: readonly Facts[], width: number, height: number): Point | undefined {
  const rows = parts.map(({ extents }) => extents).filter((row) => isAbout(row.width, width) && row.x > frame.x);
  // A shadow falls downwards.
  const fits = (top: number): boolean => top >= frame.y && top - frame.y <= bottom(frame) - top - height;
  const y = [Math.min(...rows.map((row) => row.y)), Math.max(...rows.map(bottom)) - height].find(fits);
  return y === undefined ? undefined : { x: rows[0].x, y };
}

/** Undefined when the sizes do not agree, as in the midst of a resize, since a guess could end in a wrong click. */
export async function placeOnSurface(
  frame: Facts,
  { area, scale }: NonNullable<WindowInfo['content']>,
): Promise<Placement | undefined> {
  const width = Math.round(area.width / scale);
  const height = Math.round(area.height / scale);
  const hasShadow = !isAbout(frame.extents.width, width) || !isAbout(frame.extents.height, height);
  const depth = frame.object.route.toolkit === 'chromium' ? MAX_CHROMIUM_DEPTH : MAX_DEPTH;
  const corner = hasShadow
    ? cornerInShadow(frame.extents, await wideParts(frame, width / 3, depth), width, height)
    : frame.extents;
  return (
    corner && { scale, offset: { x: area.x - Math.round(corner.x * scale), y: area.y - Math.round(corner.y * scale) } }
  );
}
