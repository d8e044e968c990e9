// Finds what lies over the managed windows: menus, tooltips, launchers and lockers. They bypass the window manager, but
// so do its own frames, compositors' overlays and desktop widgets.

import { areaOf, bottom, fromEdges, intersection, type Rect, right } from '../../base/geometry.ts';
import { type Connection, unlessRefused } from './connection.ts';
import type { WindowTree } from './window-tree.ts';

const TYPES = ['DESKTOP', 'DOCK', 'TOOLTIP', 'NOTIFICATION', 'DND'] as const;
const MENU_TYPES = ['MENU', 'POPUP_MENU', 'DROPDOWN_MENU', 'COMBO'] as const;

export interface PopupWindow {
  readonly id: number;
  readonly pid: number | undefined;
  /** The parts that take clicks and that no managed window covers. */
  readonly areas: readonly Rect[];
  /** It is a bar, a tooltip or a notification, none of which takes the keyboard. */
  readonly isPassive: boolean;
}

/** Either a popup, or a window or a frame that hides any popup below it. */
type Layer = { readonly popup: Omit<PopupWindow, 'areas'>; readonly area: Rect } | { readonly cover: number };

function without(area: Rect, hole: Rect): Rect[] {
  const shared = intersection(area, hole);
  if (!shared) return [area];
  return [
    fromEdges(area.x, area.y, right(area), shared.y),
    fromEdges(area.x, shared.y, shared.x, bottom(shared)),
    fromEdges(right(shared), shared.y, right(area), bottom(shared)),
    fromEdges(area.x, bottom(shared), right(area), bottom(area)),
  ].filter((part) => areaOf(part) > 0);
}

async function layerOf(x: Connection, tree: WindowTree, id: number, isManagers: boolean): Promise<Layer[]> {
  const types = await x.flags(id, '_NET_WM_WINDOW_TYPE', [...TYPES, ...MENU_TYPES]);
  // Of the manager's own windows, only menus count. The rest are frames, title bars and handles.
  if (isManagers && !MENU_TYPES.some((type) => types.has(type))) return [{ cover: id }];
  // The X server itself owns the compositor's overlay window.
  if (x.clientOf(id) === x.clientOf(x.root) || types.has('DESKTOP')) return [];
  const [area, pid, framed] = await Promise.all([tree.clickableArea(id), tree.pid(id), tree.framedWindow(id)]);
  if (framed !== undefined) return [{ cover: id }];
  // Toolkits keep windows of one pixel for their own purposes.
  if (!area || areaOf(area) <= 1) return [];
  return [{ popup: { id, pid, isPassive: TYPES.some((type) => types.has(type)) }, area }];
}

/** Topmost first. */
export async function findPopups(x: Connection, tree: WindowTree): Promise<PopupWindow[]> {
  const [children, manager] = await Promise.all([tree.shownTopLevels(), tree.managerWindow()]);
  const found = await Promise.all(
    children.toReversed().map(({ id, bypassesManager }) => {
      const isManagers = manager !== undefined && x.clientOf(id) === x.clientOf(manager);
      return bypassesManager || isManagers ? layerOf(x, tree, id, isManagers).catch(unlessRefused) : [{ cover: id }];
    }),
  );
  const layers = found.flatMap((layer) => layer ?? []);
  // What lies below every window is a widget on the wallpaper.
  const lowestCover = layers.findLastIndex((layer) => 'cover' in layer);
  const lowestPopup = layers.findLastIndex((layer, at) => 'popup' in layer && (lowestCover < 0 || at < lowestCover));
  const popups: PopupWindow[] = [];
  const covers: Rect[] = [];
  for (const layer of layers.slice(0, lowestPopup + 1)) {
    if ('cover' in layer) {
      const area = await tree.clickableArea(layer.cover).catch(unlessRefused);
      if (area) covers.push(area);
      continue;
    }
    const areas = covers.reduce((parts, cover) => parts.flatMap((part) => without(part, cover)), [layer.area]);
    if (areas.length > 0) popups.push({ ...layer.popup, areas });
  }
  return popups;
}
