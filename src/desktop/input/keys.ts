import { DaError, quote } from '../../base/errors.ts';

const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta', 'AltGraph'] as const;

const OTHER_KEYS = [
  'Enter',
  'Tab',
  'Escape',
  'Backspace',
  'Delete',
  'Insert',
  'Home',
  'End',
  'PageUp',
  'PageDown',
  'ArrowLeft',
  'ArrowUp',
  'ArrowRight',
  'ArrowDown',
  'CapsLock',
  'NumLock',
  'ScrollLock',
  'PrintScreen',
  'Pause',
  'ContextMenu',
  'NumpadEnter',
  'NumpadAdd',
  'NumpadSubtract',
  'NumpadMultiply',
  'NumpadDivide',
  'NumpadDecimal',
  'VolumeUp',
  'VolumeDown',
  'VolumeMute',
  'MediaPlayPause',
  'MediaStop',
  'MediaNext',
  'MediaPrevious',
  'BrowserBack',
  'BrowserForward',
] as const;

export type KeyName = (typeof MODIFIERS)[number] | (typeof OTHER_KEYS)[number];

/** A named key, F1 to F24, a digit of the keypad, or the key that types a character. */
export type Key =
  | { readonly name: KeyName }
  | { readonly functionKey: number }
  | { readonly keypadDigit: number }
  | { readonly character: string };

const NAME_ALIASES: Partial<Record<KeyName, string>> = {
  Control: 'ctrl ctl strg controll controlr ctrlleft controlleft',
  Shift: 'shiftl shiftr shiftleft',
  Alt: 'option opt altl altr altleft',
  Meta: 'cmd command win windows super superl superr metal metaleft',
  AltGraph: 'altgr',
  Enter: 'return ret',
  Escape: 'esc',
  Backspace: 'bksp',
  Delete: 'del',
  Insert: 'ins',
  PageUp: 'pgup prior',
  PageDown: 'pgdn pgdown next',
  ArrowLeft: 'left leftarrow',
  ArrowUp: 'up uparrow',
  ArrowRight: 'right rightarrow',
  ArrowDown: 'down downarrow',
  CapsLock: 'caps',
  PrintScreen: 'print prtsc prtscr',
  Pause: 'break',
  ContextMenu: 'menu apps',
  NumpadEnter: 'kpenter',
  NumpadAdd: 'kpadd',
  NumpadSubtract: 'kpsubtract',
  NumpadMultiply: 'kpmultiply',
  NumpadDivide: 'kpdivide',
  NumpadDecimal: 'kpdecimal',
  VolumeUp: 'audiovolumeup',
  VolumeDown: 'audiovolumedown',
  VolumeMute: 'mute audiovolumemute',
  MediaPlayPause: 'playpause',
  MediaNext: 'mediatracknext',
  MediaPrevious: 'mediatrackprevious',
};

const CHARACTER_ALIASES: Record<string, string> = {
  ' ': 'space spacebar',
  '+': 'plus',
  '-': 'minus dash hyphen',
  '=': 'equal equals',
  ',': 'comma',
  '.': 'period dot',
  '/': 'slash',
  '\\': 'backslash',
  ';': 'semicolon',
  "'": 'quote apostrophe',
  '`': 'backquote backtick grave',
  '[': 'bracketleft',
  ']': 'bracketright',
};

const KEYS_BY_WORD = new Map<string, Key>();
for (const name of [...MODIFIERS, ...OTHER_KEYS]) {
  for (const word of [name.toLowerCase(), ...(NAME_ALIASES[name]?.split(' ') ?? [])]) KEYS_BY_WORD.set(word, { name });
}
for (const [character, words] of Object.entries(CHARACTER_ALIASES)) {
  for (const word of words.split(' ')) KEYS_BY_WORD.set(word, { character });
}

function parseKey(text: string): Key {
  // "Ctrl+C" means the C key, not Shift as well.
  if (/^[^\p{Cc}\p{Cs}]$/u.test(text)) return { character: [...text.toLowerCase()][0] };
  const word = text.toLowerCase().replace(/[\s_-]/g, '');
  const functionKey = /^f([1-9]|1\d|2[0-4])$/.exec(word);
  if (functionKey) return { functionKey: Number(functionKey[1]) };
  const keypad = /^(?:numpad|num|kp)(\d)$/.exec(word);
  if (keypad) return { keypadDigit: Number(keypad[1]) };
  const key = KEYS_BY_WORD.get(word);
  if (key) return key;
  throw new DaError(
    'INVALID_ARGUMENT',
    `${quote(text)} is not a key`,
    `Use one character, F1 to F24, Numpad0 to Numpad9, Space, ${[...MODIFIERS, ...OTHER_KEYS].join(', ')}; for text, use da_type.`,
  );
}

const isModifier = (key: Key): boolean => 'name' in key && MODIFIERS.some((name) => name === key.name);

const distinct = (keys: readonly Key[]): Key[] => [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()];

export function parseModifiers(names: readonly string[] = []): Key[] {
  const keys = names
    .flatMap((name) => name.split('+'))
    .map((name) => {
      const key = KEYS_BY_WORD.get(name.toLowerCase().replace(/[\s_-]/g, ''));
      if (key && isModifier(key)) return key;
      throw new DaError('INVALID_ARGUMENT', `${quote(name)} is not a modifier`, 'Use ctrl, shift, alt, meta or altgr.');
    });
  return distinct(keys);
}

/** The keys of a chord such as `Ctrl+Shift+T` or `ctrl++`, in the order in which they go down. */
export function parseChord(chord: string, modifiers: readonly string[] = []): Key[] {
  const parts =
    chord === ' '
      ? [chord]
      : chord
          .trim()
          .split(/(?<=.)\+(?=.)/)
          .map((part) => part.trim());
  const keys = parts.map(parseKey);
  return distinct([
    ...parseModifiers(modifiers),
    ...keys.filter(isModifier),
    ...keys.filter((key) => !isModifier(key)),
  ]);
}
