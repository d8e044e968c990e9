import { quote } from '../base/errors.ts';
import { intersection, type Rect, union } from '../base/geometry.ts';
import type { Desktop } from './desktop.ts';
import type { Layout } from './layout.ts';
import { resolveScope, type Scope, type ScopeArguments } from './scope.ts';
import type { WindowInfo } from './window-info.ts';
import { Stack } from './windows/stack.ts';

/** A part of the screen to look at, with the windows as they were stacked at that moment. */
export interface View extends Scope {
  readonly area: Rect;
  readonly stack: Stack;
  /** It is every display, and its `area` is the rectangle around them. */
  readonly isEverything?: boolean;
}

/** A window with its open menus. Without a window that has a known place, the primary display. */
export function viewOf(layout: Layout, stack: Stack, window: WindowInfo | undefined): View {
  if (!window || window.isUnplaced || !intersection(window.area, layout.whole))
    return { layout, stack, area: layout.primary.area };
  const menus = stack.popups.filter(({ pid }) => pid === window.pid).map(({ area }) => area);
  const area = layout.clip(union([window.area, ...menus]), `the window ${quote(window.title)}`);
  return { layout, stack, window, area };
}

/** The view that a tool's arguments name, or the one that it has by default. */
export async function resolveView(
  { desktop }: { readonly desktop: Desktop },
  args: ScopeArguments,
  byDefault: 'front' | 'everything' = 'front',
): Promise<View> {
  const listing = Stack.of(desktop);
  const [stack, { layout, area, window }] = await Promise.all([listing, resolveScope(desktop, args, listing)]);
  if (window) return viewOf(layout, stack, window);
  if (area) return { layout, stack, area };
  return byDefault === 'front'
    ? viewOf(layout, stack, stack.front)
    : { layout, stack, area: layout.whole, isEverything: true };
}
