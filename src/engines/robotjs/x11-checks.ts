// What robotjs does not look at on X11, and would get wrong.
import type { XkbState } from 'x11';
import { InputMethods } from '../linux/input-method.ts';
import { keysymsOfCharacter } from '../linux/keysyms.ts';
import { Connection } from '../x11/connection.ts';
import { grabTest } from '../x11/grab-holder.ts';
import { CAPS_LOCK, CORE_KEYBOARD, Keymap, modifiersOf, NUM_LOCK } from '../x11/keymap.ts';
import { ManagerBacklog } from '../x11/manager-backlog.ts';

export interface Checks {
  /** Whether robotjs may hold the modifiers of a click. The system engine must, where it has to tell ours from others'. */
  readonly holdsModifiers: boolean;
  /** Whether robotjs would produce exactly these characters now. */
  types(text: string): Promise<boolean>;
  /** Whether a click of its own would arrive as it is meant. Asked before each press. */
  clicks(): Promise<boolean>;
  close(): void;
}

/** Under a grab, a held modifier or an input method, the system engine takes over, which copes or refuses. */
export async function x11Checks(environment: NodeJS.ProcessEnv): Promise<Checks> {
  const x = await Connection.open(environment.DISPLAY ?? '', environment.XAUTHORITY);
  const xkb = await x.extension('xkb');
  const backlog = new ManagerBacklog(x);
  const inputMethods = new InputMethods(environment);
  const isGrabbed = grabTest(x);
  const readState = async (): Promise<XkbState | undefined> =>
    xkb && x.ask<XkbState>((callback) => xkb.GetState(CORE_KEYBOARD, callback));
  return {
    holdsModifiers: false,
    async types(text) {
      if (!xkb || !/^[ -~\t\n]*$/.test(text)) return false;
      const [keymap, state, grabbed, inputMethod] = await Promise.all([
        Keymap.read(x, xkb),
        readState(),
        isGrabbed(),
        inputMethods.find(),
      ]);
      if (grabbed || (inputMethod && !inputMethod.isOff)) return false;
      if (state?.group !== 0 || modifiersOf(state) & ~NUM_LOCK) return false;
      const strokes = keymap.strokes(0, 0);
      return [...text].every((character) => strokes.has(keysymsOfCharacter(character)[0]));
    },
    async clicks() {
      // The system engine may have changed the keyboard, and a manager that is reloading it holds clicks back.
      backlog.noteKeymapChange();
      await backlog.untilCleared();
      const [state, grabbed] = await Promise.all([readState(), isGrabbed()]);
      if (grabbed || (state && modifiersOf(state) & ~(NUM_LOCK | CAPS_LOCK))) return false;
      const mapping = await x.ask<number[]>((callback) => x.client.GetPointerMapping(callback));
      return mapping.every((meaning, index) => meaning === index + 1);
    },
    close() {
      inputMethods.close();
      x.close();
    },
  };
}
