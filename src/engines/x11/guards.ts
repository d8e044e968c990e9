// Puts the checks for a lock and for another program's grab in front of each capability.

import { guarded } from '../../base/guarded.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import type { WindowInfo, Windows } from '../../desktop/engine.ts';
import type { Grabs } from './grabs.ts';
import type { X11Person } from './person.ts';

export function guardWindows(windows: Windows, grabs: Grabs, person: X11Person): Windows {
  const unlocked = (): Promise<void> => grabs.requireUnlocked();
  return guarded(
    windows,
    { activate: (id) => grabs.requireWindow({ id }), place: unlocked, change: unlocked },
    {
      async list() {
        const [listed, isDiverted] = await Promise.all([windows.list(), grabs.divertsKeys(), unlocked()]);
        return isDiverted ? listed.map((window) => ({ ...window, isFocused: false })) : listed;
      },
      // Our own notification goes away when the pointer comes, so it keeps no target from being used.
      async popups() {
        const own = person.banner?.pid;
        return (await windows.popups()).filter(({ pid }) => own === undefined || pid !== own);
      },
    },
  );
}

/** Accessibility reaches a program past any locker or grab, so it has to be held back by the same rules. */
export function guardAccessibility(accessibility: Accessibility, grabs: Grabs): Accessibility {
  const look = (): Promise<void> => grabs.requireUnlocked();
  const act = (window: WindowInfo): Promise<void> => grabs.requireWindow(window);
  return guarded(accessibility, {
    read: look,
    search: look,
    options: look,
    inspect: look,
    perform: act,
    setValue: act,
  });
}
