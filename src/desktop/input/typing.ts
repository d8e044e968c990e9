import { pause } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../engine.ts';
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
}

export async function typeCharacters(
  desktop: Desktop,
  characters: readonly string[],
  { signal, target, delayMs = 0 }: Typing,
): Promise<void> {
  const [engine, keyboard] = await Promise.all([desktop.engine(), desktop.need('keyboard')]);
  const length = delayMs > 0 ? 1 : PIECE_LENGTH;
  const [person, checkFocus] = [new PointerWatch(engine), focusCheck(engine.windows, target)];
  async function* pieces(): AsyncGenerator<string> {
    if (characters.length > length) await person.accept();
    for (let at = 0; at < characters.length; at += length) {
      await pause(at === 0 ? 0 : delayMs, signal);
      if (at > 0)
        await Promise.all([person.check(), checkFocus()]).catch((error) =>
          Promise.reject(withProgress(error, `after ${at} of ${characters.length} characters`)),
        );
      yield characters.slice(at, at + length).join('');
    }
  }
  return keyboard.type(pieces());
}
