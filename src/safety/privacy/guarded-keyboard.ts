import { hasCode } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Keyboard } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import { offLimits } from '../../desktop/off-limits.ts';
import type { WindowGuard } from './window-guard.ts';

function isPaste(keys: readonly Key[]): boolean {
  const names = keys.map((key) => ('name' in key ? key.name : 'character' in key ? key.character.toLowerCase() : ''));
  const has = (name: string): boolean => names.includes(name);
  return (has('v') && (has('Control') || has('Meta'))) || (has('Insert') && has('Shift'));
}

/** A keyboard that sends nothing while what is off limits has the focus. `checkPaste` throws to refuse a paste. */
export function guardKeyboard(keyboard: Keyboard, guard: WindowGuard, checkPaste: () => Promise<void>): Keyboard {
  async function checkFocus(typed: number): Promise<void> {
    if (!(await guard.survey()).isFocusDenied) return;
    throw typed === 0
      ? offLimits('no key was sent, as the focus')
      : offLimits(`typing stopped after ${typed} characters, as the focus now`, { hasActed: true });
  }

  async function* checked(pieces: AsyncIterable<string>): AsyncGenerator<string> {
    let typed = 0;
    try {
      for await (const piece of pieces) {
        await checkFocus(typed);
        yield piece;
        typed += [...piece].length;
      }
    } catch (error) {
      // The caller may notice first that the focus has moved, and would advise going on.
      if (hasCode(error, 'INTERRUPTED')) await checkFocus(typed);
      throw error;
    }
  }

  return guarded(
    keyboard,
    { hold: (keys) => Promise.all([checkFocus(0), isPaste(keys) && checkPaste()]) },
    { type: (pieces) => keyboard.type(checked(pieces)) },
  );
}
