// The controls that a person could see and click now.
import { contains, intersection, type Point, type Rect, sameRect } from '../../base/geometry.ts';
import type { Control, Tree } from '../accessibility.ts';
import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../engine.ts';
import type { Scope } from '../scope.ts';
import type { Stack } from '../windows/stack.ts';

export interface PlacedControl {
  readonly control: Control;
  readonly window: WindowInfo;
  /** What shows of it. */
  readonly box: Rect;
  /** Where a click reaches it. */
  readonly point: Point;
  /** Where else one may. */
  readonly otherPoints: readonly Point[];
}

export interface WindowTree {
  readonly window: WindowInfo;
  readonly controls: readonly PlacedControl[];
  readonly covered: readonly Control[];
  readonly gap: Tree['gap'];
}

const MOST_WINDOWS = 8;
/** Text for screen readers is a pixel wide. */
const SMALLEST_SIDE = 3;
/** As shares of the width and the height: the middle, around it, and the two ends of a link that wraps. */
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.95, 0.2],
  [0.05, 0.8],
];

/** Undefined if it is out of view, or under another window or a menu. */
export function placeControl(
  control: Control,
  window: WindowInfo,
  stack: Stack,
  view: Rect,
): PlacedControl | undefined {
  const box = control.shown && intersection(control.shown, view);
  if (!box || Math.min(box.width, box.height) < SMALLEST_SIDE) return undefined;
  const isReached = (point: Point): boolean => {
    const popup = stack.popupAt(point);
    if (!popup) return control.isInPopup || stack.shows(point, window);
    // A page's select lists its options in the page's tree, and draws them in a popup.
    return control.isInPopup || (popup.pid === window.pid && control.role === 'menu-item');
  };
  // In Qt, the empty part of a stretched checkbox takes no click.
  const isToggle = (control.role === 'checkbox' || control.role === 'radio') && box.width > 4 * box.height;
  const spots = isToggle ? [[box.height / 2 / box.width, 0.5], ...SPOTS] : SPOTS;
  const [point, ...otherPoints] = spots
    .map(([across, down]) => ({
      x: Math.floor(box.x + box.width * across),
      y: Math.floor(box.y + box.height * down),
    }))
    .filter(isReached);
  return point && { control, window, box, point, otherPoints };
}

function windowsIn({ window: target, area, layout }: Scope, stack: Stack): WindowInfo[] {
  if (target) return [target];
  const visible = stack.windows.filter((window) => window.isVisible && !window.isUnplaced);
  const isInView = (window: WindowInfo, depth: number): boolean => {
    const part = intersection(window.area, area ?? layout.whole);
    const hides = (above: WindowInfo): boolean =>
      !!part && sameRect(intersection(above.area, part) ?? above.area, part);
    return part !== undefined && !stack.own.includes(window) && !visible.slice(0, depth).some(hides);
  };
  return visible.filter(isInView).slice(0, MOST_WINDOWS);
}

/** Topmost window first. A window's menus may reach beyond it. */
export async function readTrees(desktop: Desktop, scope: Scope, stack: Stack): Promise<WindowTree[]> {
  const { accessibility } = await desktop.engine();
  const view = (scope.window ? undefined : scope.area) ?? scope.layout.whole;
  return Promise.all(
    windowsIn(scope, stack).map(async (window) => {
      const { controls = [], covered = [], gap } = (await accessibility?.read?.(window)) ?? {};
      const placed = controls.flatMap((control) => placeControl(control, window, stack, view) ?? []);
      const above = placed.filter(({ control }) => control.isInPopup && control.role !== 'group');
      const isOpen = ({ control, point }: PlacedControl): boolean =>
        control.isInPopup || !above.some(({ box }) => contains(box, point));
      return { window, controls: placed.filter(isOpen), covered, gap };
    }),
  );
}
