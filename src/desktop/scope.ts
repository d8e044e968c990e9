import { DaError, quote } from '../base/errors.ts';
import type { Point, Rect } from '../base/geometry.ts';
import type { Desktop } from './desktop.ts';
import type { WindowInfo } from './engine.ts';
import type { Layout } from './layout.ts';
import { namedWindow } from './windows/selector.ts';
import { Stack } from './windows/stack.ts';

export interface ScopeArguments {
  readonly displayId?: number;
  readonly region?: Rect;
  readonly window?: string;
}

export interface Scope {
  readonly layout: Layout;
  /** Physical pixels; absent when the caller named no scope. */
  readonly area?: Rect;
  readonly window?: WindowInfo;
}

export function requirePlace({ title, isUnplaced }: WindowInfo): void {
  if (!isUnplaced) return;
  throw new DaError(
    'UNSUPPORTED',
    `this desktop does not tell where ${quote(title)} is`,
    'Raise it with da_window_focus, then look at the whole screen or at a region.',
  );
}

/** `stack` saves listing the windows again. */
export async function resolveScope(desktop: Desktop, args: ScopeArguments, stack?: Promise<Stack>): Promise<Scope> {
  const { region, window: name } = args;
  // Some models fill in every optional number with 0.
  const displayId = args.displayId === 0 && (region ?? name) !== undefined ? undefined : args.displayId;
  if ([displayId, region, name].filter((given) => given !== undefined).length > 1) {
    throw new DaError('INVALID_ARGUMENT', 'displayId, region and window exclude each other', 'Give only one of them.');
  }
  const layout = await desktop.layout();
  if (displayId !== undefined) return { layout, area: layout.display(displayId).area };
  if (region) return { layout, area: layout.regionToPhysical(region) };
  if (name === undefined) return { layout };
  await desktop.need('windows');
  const window = namedWindow(await (stack ?? Stack.of(desktop, { withPopups: false })), name);
  if (!window.isVisible) {
    throw new DaError(
      'NOT_FOUND',
      `${quote(window.title)} is minimised, rolled up or on another workspace`,
      'Show it with da_window_focus.',
    );
  }
  requirePlace(window);
  return { layout, window, area: layout.clip(window.area, `the window ${quote(window.title)}`) };
}

/** Says of a point whether what shows there belongs to the scope. */
export interface Sight {
  includes(point: Point): boolean;
  /** Why some points are left out, if any can be. */
  readonly note?: string;
}

/** A window's scope leaves out what covers it. Any other scope leaves out the client's own window. */
export function sightOf({ window: target }: Scope, stack: Stack): Sight {
  const own = stack.own.filter((window) => window.isVisible);
  if (!target && own.length === 0) return { includes: () => true };
  if (!target && own.some((window) => window.isUnplaced))
    return {
      includes: () => true,
      note: "This desktop hides the client's own window's place, so its text is included.",
    };

  if (target) {
    return {
      includes: (point) => stack.shows(point, target),
      note: `Text of other windows that cover ${quote(target.title)} is left out.`,
    };
  }
  return {
    includes: (point) => !own.some((window) => stack.shows(point, window)),
    note: `The client's own window is left out; to include it, pass window ${own[0].id}.`,
  };
}
