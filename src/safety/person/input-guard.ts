import { guarded } from '../../base/guarded.ts';
import type { Engine } from '../../desktop/engine.ts';
import { guardedKeyboard } from '../../desktop/input/guarded-keyboard.ts';

/**
 * Runs a check before each piece of input by every route: a move, a press, a chord, a piece of text, a window change or
 * an accessibility action. The check refuses by throwing. Releases always go through.
 */
export function guardInput(engine: Engine, check: () => unknown): Engine {
  const { pointer, keyboard, windows, accessibility } = engine;
  return {
    ...engine,
    pointer: pointer && guarded(pointer, { move: check, press: check, click: check, scroll: check }),
    keyboard: keyboard && guardedKeyboard(keyboard, check),
    windows: windows && guarded(windows, { activate: check, place: check, change: check }),
    accessibility: accessibility && guarded(accessibility, { perform: check, setValue: check }),
  };
}
