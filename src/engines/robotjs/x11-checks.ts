// What robotjs does not look at on X11, and would get wrong.
import type { XkbState } from 'x11';
import { keysymsOfCharacter } from '../linux/keysyms.ts';
import { Connection } from '../x11/connection.ts';
import { CORE_KEYBOARD, Keymap, NUM_LOCK } from '../x11/keymap.ts';
import { ManagerBacklog } from '../x11/manager-backlog.ts';

export interface Checks {
  /** Whether robotjs would produce exactly these characters now. */
  types(text: string): Promise<boolean>;
  /** Whether the buttons have their usual meanings. Asked before each press. */
  clicks(): Promise<boolean>;
  close(): void;
}

export async function x11Checks({ DISPLAY = '', XAUTHORITY }: NodeJS.ProcessEnv): Promise<Checks> {
  const x = await Connection.open(DISPLAY, XAUTHORITY);
  const xkb = await x.extension('xkb');
  const backlog = new ManagerBacklog(x);
  return {
    async types(text) {
      if (!xkb || !/^[ -~\t\n]*$/.test(text)) return false;
      const [keymap, state] = await Promise.all([
        Keymap.read(x, xkb),
        x.ask<XkbState>((callback) => xkb.GetState(CORE_KEYBOARD, callback)),
      ]);
      if (state.group !== 0 || (state.baseMods | state.latchedMods | state.lockedMods) & ~NUM_LOCK) return false;
      const strokes = keymap.strokes(0, 0);
      return [...text].every((character) => strokes.has(keysymsOfCharacter(character)[0]));
    },
    async clicks() {
      // The system engine may have changed the keyboard, and a manager that is reloading it holds clicks back.
      backlog.noteKeymapChange();
      await backlog.untilCleared();
      const mapping = await x.ask<number[]>((callback) => x.client.GetPointerMapping(callback));
      return mapping.every((meaning, index) => meaning === index + 1);
    },
    close: () => x.close(),
  };
}
