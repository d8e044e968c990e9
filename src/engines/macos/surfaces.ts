// The window server's own list. It has every window, menu and overlay, and never waits for a program.
import type { Rect } from '../../base/geometry.ts';
import { Mac } from './constants.ts';
import type { Frameworks, Ref, Variable } from './frameworks.ts';
import { itemsOf, numberOf, Pool, textOf } from './objects.ts';
import { namesOf, panelHostOf } from './processes.ts';

export interface Surface {
  readonly id: number;
  readonly pid: number;
  readonly app: string;
  /** Withheld without the Screen Recording permission. */
  readonly title: string | undefined;
  readonly isShared: boolean;
  readonly level: number;
  /** In points. */
  readonly bounds: Rect;
  readonly isOnScreen: boolean;
}

function surfaceOf(api: Frameworks, info: Ref, isWanted: (level: number) => boolean): Surface | undefined {
  const field = (key: Variable): Ref | null => api.CFDictionaryGetValue(info, api.constant(key));
  const number = (key: Variable): number => numberOf(api, field(key)) ?? 0;
  const level = number('kCGWindowLayer');
  if (!isWanted(level) || number('kCGWindowAlpha') === 0) return undefined;
  const rect = new Float64Array(4);
  api.CGRectMakeWithDictionaryRepresentation(field('kCGWindowBounds'), rect);
  const [x, y, width, height] = rect;
  if (width <= 1 || height <= 1) return undefined;
  const owner = number('kCGWindowOwnerPID');
  const host = panelHostOf(api, owner);
  return {
    id: number('kCGWindowNumber'),
    pid: host ?? owner,
    app: (host ? namesOf(api, host).at(-1) : textOf(api, field('kCGWindowOwnerName'))) ?? '',
    title: textOf(api, field('kCGWindowName')),
    isShared: number('kCGWindowSharingState') !== Mac.kCGWindowSharingNone,
    level,
    bounds: { x, y, width, height },
    isOnScreen: number('kCGWindowIsOnscreen') !== 0,
  };
}

function surfaces(api: Frameworks, option: number, isWanted: (level: number) => boolean): Surface[] {
  return Pool.run(api, (pool) => {
    const list = api.CGWindowListCopyWindowInfo(option | Mac.kCGWindowListExcludeDesktopElements, Mac.kCGNullWindowID);
    return itemsOf(api, pool.adopt(list)).flatMap((info) => (info && surfaceOf(api, info, isWanted)) || []);
  });
}

/** Ordinary, floating and modal windows. The Dock, above them, is a clear sheet over the whole display. */
export const isWindowLevel = (level: number): boolean =>
  level >= Mac.kCGNormalWindowLevel && level < Mac.kCGDockWindowLevel;

export const isPopupLevel = (level: number): boolean =>
  level >= Mac.kCGPopUpMenuWindowLevel && level <= Mac.kCGHelpWindowLevel;

/** Topmost first. */
export const shownSurfaces = (api: Frameworks, isWanted: (level: number) => boolean): Surface[] =>
  surfaces(api, Mac.kCGWindowListOptionOnScreenOnly, isWanted);

/** Minimised and hidden windows, among many that are closed or were never shown. */
export const unshownSurfaces = (api: Frameworks): Surface[] =>
  surfaces(api, Mac.kCGWindowListOptionAll, isWindowLevel).filter(({ isOnScreen }) => !isOnScreen);
