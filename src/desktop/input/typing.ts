import { pause } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../engine.ts';
import { requireCaughtUp } from '../windows/responding.ts';
import { focusCheck, PointerWatch, withProgress } from './interruption.ts';

/** A call that is cancelled or interrupted stops between pieces. */
const PIECE_LENGTH = 64;

/** The characters to type, with every kind of line end as one `\n`. */
export function typeableCharacters(text: string): string[] {
  const untypeable = /(?![\t\n\r])[\p{Cc}\p{Cs}]/u.exec(text);
  if (untypeable) {
    const code = untypeable[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw new DaError(
      'INVALID_ARGUMENT',
      `the text has U+${code} at position ${untypeable.index}, which no key types, so nothing was typed`,
      'Remove it; press keys such as Escape or Backspace with da_key.',
    );
  }
  return [...text.replace(/\r\n?/g, '\n')];
}

export interface Typing {
  readonly signal: AbortSignal;
  /** The window that has the focus, if that is known. */
  readonly target?: WindowInfo;
  readonly delayMs?: number;
  /** Not one character of a secret may go astray, so the focus is checked before each. */
  readonly isSecret?: boolean;
}

/** A line end may open a dialog, so it ends its piece, and the focus is checked before any more is typed. */
function piecesOf(characters: readonly string[], length: number): string[][] {
  const pieces: string[][] = [];
  for (const character of characters) {
    const last = pieces.at(-1);
    if (last && last.length < length && last.at(-1) !== '\n') last.push(character);
    else pieces.push([character]);
  }
  return pieces;
}

export async function typeCharacters(
  desktop: Desktop,
  characters: readonly string[],
  { signal, target, delayMs = 0, isSecret }: Typing,
): Promise<void> {
  const [engine, keyboard] = await Promise.all([desktop.engine(), desktop.need('keyboard')]);
  const pieces = piecesOf(characters, delayMs > 0 || isSecret ? 1 : PIECE_LENGTH);
  const person = new PointerWatch(engine);
  const checkFocus = focusCheck(engine.windows, target);
  async function* checkedPieces(): AsyncGenerator<string> {
    if (pieces.length > 1) await person.accept();
    let typed = 0;
    for (const [index, piece] of pieces.entries()) {
      const progress = `after ${typed} of ${characters.length} characters`;
      try {
        await pause(index === 0 ? 0 : delayMs, signal);
        if (characters[typed - 1] === '\n') await requireCaughtUp(desktop, progress);
        if (index > 0) await Promise.all([person.check(), checkFocus()]);
      } catch (error) {
        throw withProgress(error, progress);
      }
      yield piece.join('');
      typed += piece.length;
    }
  }
  return keyboard.type(checkedPieces());
}
