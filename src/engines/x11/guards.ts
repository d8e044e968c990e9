// Puts the checks for a lock and for another program's grab in front of each capability.

import { DaError } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import type { Keyboard, WindowInfo, Windows } from '../../desktop/engine.ts';
import type { Grabs } from './grabs.ts';
import type { X11Person } from './person.ts';

export function guardKeyboard(keyboard: Keyboard, grabs: Grabs): Keyboard {
  /** A locker or a prompt can take the keyboard in the middle of a text. */
  async function* checked(pieces: AsyncIterable<string>): AsyncGenerator<string> {
    let typed = 0;
    for await (const piece of pieces) {
      if (typed > 0) await grabs.requireKeyboard().catch((error) => Promise.reject(afterTyping(error, typed)));
      yield piece;
      typed += [...piece].length;
    }
  }
  return guarded(
    keyboard,
    { hold: (keys) => grabs.requireKeyboard(keys), type: () => grabs.requireKeyboard() },
    { type: (pieces) => keyboard.type(checked(pieces)) },
  );
}

function afterTyping(error: unknown, count: number): unknown {
  if (!(error instanceof DaError)) return error;
  return new DaError(error.code, `${error.reason}, after ${count} characters`, error.nextStep, { hasActed: true });
}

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
