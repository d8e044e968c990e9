import { pause } from '../base/async.ts';
import { DaError } from '../base/errors.ts';
import type { Keyboard } from './engine.ts';

/** A cancelled call stops between pieces. */
const PIECE_LENGTH = 256;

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

export function typeCharacters(
  keyboard: Keyboard,
  characters: readonly string[],
  delayMs: number,
  signal: AbortSignal,
): Promise<void> {
  const length = delayMs > 0 ? 1 : PIECE_LENGTH;
  async function* pieces(): AsyncGenerator<string> {
    for (let at = 0; at < characters.length; at += length) {
      await pause(at === 0 ? 0 : delayMs, signal);
      yield characters.slice(at, at + length).join('');
    }
  }
  return keyboard.type(pieces());
}
