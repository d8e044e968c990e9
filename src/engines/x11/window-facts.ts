// Describes one window from its properties (ICCCM and EWMH) and from what the X server knows of it.

import { areaOf, bottom, fromEdges, type Rect, right, union } from '../../base/geometry.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';
import { VIEWABLE, type WindowTree } from './window-tree.ts';

const STRING = 31;
const STATES = ['HIDDEN', 'SHADED', 'MODAL', 'MAXIMIZED_VERT', 'MAXIMIZED_HORZ'] as const;
const TYPES = ['DESKTOP', 'DOCK', 'SPLASH'] as const;
/** A window that takes clicks on less than this share of its area is an overlay with a small toolbar. */
const MIN_CLICKABLE_SHARE = 0.25;

/** Margins come as left, right, top, bottom. */
export function withMargins(area: Rect, [left = 0, rightSide = 0, top = 0, bottomSide = 0]: readonly number[]): Rect {
  return fromEdges(area.x - left, area.y - top, right(area) + rightSide, bottom(area) + bottomSide);
}

/** What the frame adds to each side, less the shadow that the program draws itself. */
export async function marginsOf(x: Connection, id: number): Promise<number[]> {
  const [frame, shadow] = await Promise.all([x.numbers(id, '_NET_FRAME_EXTENTS'), x.numbers(id, '_GTK_FRAME_EXTENTS')]);
  return [0, 1, 2, 3].map((side) => (frame[side] ?? 0) - (shadow[side] ?? 0));
}

/** The program's name, as the class in WM_CLASS gives it. */
async function appOf(x: Connection, id: number): Promise<string> {
  return (await x.property(id, 'WM_CLASS')).data.toString().split('\0')[1] ?? '';
}

async function titleOf(x: Connection, id: number): Promise<string> {
  const [title, oldTitle] = await Promise.all([x.property(id, '_NET_WM_NAME'), x.property(id, 'WM_NAME')]);
  const { type, data } = title.data.length > 0 ? title : oldTitle;
  return data.toString(type === STRING ? 'latin1' : 'utf8');
}

/** Its `ownerId` is as the program gave it, and may name the root or a window that is not listed. */
export async function describeWindow(
  x: Connection,
  tree: WindowTree,
  id: number,
  isFocused: boolean,
): Promise<WindowInfo> {
  const [title, app, pid, inner, margins, { mapState }, states, types, [ownerId], inputShape] = await Promise.all([
    titleOf(x, id),
    appOf(x, id),
    tree.pid(id),
    tree.area(id),
    marginsOf(x, id),
    tree.attributes(id),
    x.flags(id, '_NET_WM_STATE', STATES),
    x.flags(id, '_NET_WM_WINDOW_TYPE', TYPES),
    x.numbers(id, 'WM_TRANSIENT_FOR'),
    tree.shape(id, 'input'),
  ]);
  const isVisible = mapState === VIEWABLE && !states.has('HIDDEN') && !states.has('SHADED');
  const isOverlay = (part: Rect | undefined): boolean => !part || areaOf(part) < MIN_CLICKABLE_SHARE * areaOf(inner);
  const asksToPassClicks = inputShape && (inputShape.length === 0 || isOverlay(union(inputShape)));
  // Clicks pass through only if the manager has given its frame the shape that the program asked for.
  const clickable = isVisible && asksToPassClicks ? await tree.clickableArea(await tree.topLevelOf(id), inner) : inner;
  return {
    id,
    pid,
    app,
    title,
    area: clickable && isOverlay(clickable) ? clickable : withMargins(inner, margins),
    clientArea: inner,
    titleBarHeight: Math.max(0, margins[2]),
    ownerId,
    isModal: states.has('MODAL'),
    isClickThrough: !clickable,
    isVisible,
    isFocused,
    isMaximized: states.has('MAXIMIZED_VERT') && states.has('MAXIMIZED_HORZ'),
    isShell: types.has('DESKTOP') || types.has('DOCK'),
    isSplash: types.has('SPLASH'),
  };
}
