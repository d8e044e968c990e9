import { DaError } from '../../base/errors.ts';
import type { Key } from '../../desktop/input/keys.ts';

/** A key's name in the DOM, or its character. */
export function domNameOf(key: Key): string {
  if ('character' in key) return key.character;
  if ('functionKey' in key) return `F${key.functionKey}`;
  return 'keypadDigit' in key ? `Numpad${key.keypadDigit}` : key.name;
}

export const lacksKey = (engine: string, key: Key): DaError =>
  new DaError('UNSUPPORTED', `${engine} has no key ${domNameOf(key)}`, 'Use another key, or da_type for text.');
