import { DaError } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Keyboard } from '../engine.ts';
import type { Key } from './keys.ts';

/**
 * Runs a check before each chord, before a text, and again before each piece of it. The check gets a chord's keys, and
 * refuses by throwing. A refusal in the middle of a text says how much was typed.
 */
export function guardedKeyboard(keyboard: Keyboard, check: (keys?: readonly Key[]) => unknown): Keyboard {
  async function* checked(pieces: AsyncIterable<string>): AsyncGenerator<string> {
    let typed = 0;
    for await (const piece of pieces) {
      try {
        await check();
      } catch (error) {
        if (typed === 0 || !(error instanceof DaError)) throw error;
        throw new DaError(error.code, `${error.reason} after ${typed} characters`, error.nextStep, { hasActed: true });
      }
      yield piece;
      typed += [...piece].length;
    }
  }
  return guarded(keyboard, { hold: check, type: () => check() }, { type: (pieces) => keyboard.type(checked(pieces)) });
}
