// WebDriver names keys by private-use characters (its section on keyboard actions).
import { DaError } from '../../base/errors.ts';
import type { Key, KeyName } from '../../desktop/input/keys.ts';
import { lacksKey } from '../page/keys.ts';

const SHIFT = '\uE008';
const NUMPAD_0 = 0xe01a;
const F1 = 0xe031;

const VALUES: Partial<Record<KeyName, string>> = {
  Backspace: '\uE003',
  Tab: '\uE004',
  Enter: '\uE006',
  NumpadEnter: '\uE007',
  Shift: SHIFT,
  Control: '\uE009',
  Alt: '\uE00A',
  Pause: '\uE00B',
  Escape: '\uE00C',
  PageUp: '\uE00E',
  PageDown: '\uE00F',
  End: '\uE010',
  Home: '\uE011',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
  Insert: '\uE016',
  Delete: '\uE017',
  NumpadMultiply: '\uE024',
  NumpadAdd: '\uE025',
  NumpadSubtract: '\uE027',
  NumpadDecimal: '\uE028',
  NumpadDivide: '\uE029',
  Meta: '\uE03D',
};

/** Drivers press the key that has a character in the US layout, but not the Shift that it needs. */
const SHIFTED = /[A-Z~!@#$%^&*()_+{}|:"<>?]/;

/** What goes down for a key, in order. */
export function keyValuesOf(key: Key): string[] {
  if ('character' in key && !/[\uE000-\uE05D]/.test(key.character))
    return SHIFTED.test(key.character) ? [SHIFT, key.character] : [key.character];
  if ('keypadDigit' in key) return [String.fromCharCode(NUMPAD_0 + key.keypadDigit)];
  if ('functionKey' in key && key.functionKey <= 12) return [String.fromCharCode(F1 + key.functionKey - 1)];
  const value = 'name' in key ? VALUES[key.name] : undefined;
  if (value) return [value];
  throw lacksKey('WebDriver', key);
}

export function keyValuesOfText(text: string): string[][] {
  if (/[^ -~\t\n]/.test(text))
    throw new DaError(
      'UNSUPPORTED',
      'outside a text field, WebDriver types only ASCII',
      'Give a field the focus first.',
    );
  return [...text].map((character) =>
    keyValuesOf(character === '\n' ? { name: 'Enter' } : character === '\t' ? { name: 'Tab' } : { character }),
  );
}
