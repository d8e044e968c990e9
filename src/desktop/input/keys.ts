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
  Home: 'kphome',
  End: 'kpend',
  Tab: 'kptab',
  MediaStop: 'xf86audiostop',
  BrowserBack: 'xf86back',
  BrowserForward: 'xf86forward',
  Control: 'ctrl ctl strg controll controlr ctrlleft controlleft',
  Shift: 'shiftl shiftr shiftleft',
  Alt: 'option opt altl altr altleft',
  Meta: 'cmd command win windows super superl superr metal metar metaleft',
  AltGraph: 'altgr isolevel3shift',
  Enter: 'return ret',
  Escape: 'esc',
  Backspace: 'bksp',
  Delete: 'del kpdelete',
  Insert: 'ins kpinsert',
  PageUp: 'pgup prior kpprior kppageup',
  PageDown: 'pgdn pgdown next kpnext kppagedown',
  ArrowLeft: 'left leftarrow kpleft',
  ArrowUp: 'up uparrow kpup',
  ArrowRight: 'right rightarrow kpright',
  ArrowDown: 'down downarrow kpdown',
  CapsLock: 'caps',
  PrintScreen: 'print prtsc prtscr sysreq',
  Pause: 'break',
  ContextMenu: 'menu apps',
  NumpadEnter: 'kpenter',
  NumpadAdd: 'kpadd',
  NumpadSubtract: 'kpsubtract',
  NumpadMultiply: 'kpmultiply',
  NumpadDivide: 'kpdivide',
  NumpadDecimal: 'kpdecimal',
  VolumeUp: 'audiovolumeup xf86audioraisevolume',
  VolumeDown: 'audiovolumedown xf86audiolowervolume',
  VolumeMute: 'mute audiovolumemute xf86audiomute',
  MediaPlayPause: 'playpause xf86audioplay xf86audiopause',
  MediaNext: 'mediatracknext xf86audionext',
  MediaPrevious: 'mediatrackprevious xf86audioprev',
};

const CHARACTER_ALIASES: Record<string, string> = {
  ' ': 'space spacebar kpspace',
  '+': 'plus',
  '-': 'minus dash hyphen',
  '=': 'equal equals kpequal',
  ',': 'comma',
  '.': 'period dot',
  '/': 'slash',
  '\\': 'backslash',
  ';': 'semicolon',
  "'": 'quote apostrophe quoteright',
  '`': 'backquote backtick grave quoteleft',
  '[': 'bracketleft',
  ']': 'bracketright',
  '!': 'exclam',
  '"': 'quotedbl',
  '#': 'numbersign',
  $: 'dollar',
  '%': 'percent',
  '&': 'ampersand',
  '(': 'parenleft',
  ')': 'parenright',
  '*': 'asterisk',
  ':': 'colon',
  '<': 'less',
  '>': 'greater',
  '?': 'question',
  '@': 'at',
  '^': 'asciicircum',
  _: 'underscore',
  '{': 'braceleft',
  '|': 'bar',
  '}': 'braceright',
  '~': 'asciitilde',
  '€': 'eurosign',
  '£': 'sterling',
  '¥': 'yen',
  '§': 'section',
  '°': 'degree',
  ß: 'ssharp',
  æ: 'ae',
  ø: 'oslash',
};

/** X11 names an accented letter by the letter and the accent, as in `eacute`. These are the combining marks. */
const ACCENTS = new Map([
  ['grave', '\u0300'],
  ['acute', '\u0301'],
  ['circumflex', '\u0302'],
  ['tilde', '\u0303'],
  ['diaeresis', '\u0308'],
  ['ring', '\u030a'],
  ['caron', '\u030c'],
  ['cedilla', '\u0327'],
]);

const KEYS_BY_WORD = new Map<string, Key>();
for (const name of [...MODIFIERS, ...OTHER_KEYS]) {
  for (const word of [name.toLowerCase(), ...(NAME_ALIASES[name]?.split(' ') ?? [])]) KEYS_BY_WORD.set(word, { name });
}
for (const [character, words] of Object.entries(CHARACTER_ALIASES)) {
  for (const word of words.split(' ')) KEYS_BY_WORD.set(word, { character });
}

const wordOf = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');

function findKey(text: string): Key | undefined {
  // "Ctrl+C" means the C key, not Shift as well.
  if (/^[^\p{Cc}\p{Cs}]$/u.test(text)) return { character: [...text.toLowerCase()][0] };
  const word = wordOf(text);
  const functionKey = /^f([1-9]|1\d|2[0-4])$/.exec(word);
  if (functionKey) return { functionKey: Number(functionKey[1]) };
  const keypad = /^(?:numpad|num|kp)(\d)$/.exec(word);
  if (keypad) return { keypadDigit: Number(keypad[1]) };
  const accented = `${word[0]}${ACCENTS.get(word.slice(1))}`.normalize();
  return KEYS_BY_WORD.get(word) ?? (accented.length === 1 ? { character: accented } : undefined);
}

/** A hyphen after a modifier joins a chord, as in `ctrl-a`. Any other is part of a name, as in `page-down` or `alt-gr`. */
function findKeys(text: string, depth = 0): Key[] | undefined {
  const [, head = '', rest = ''] = /^(\w+)-(.+)$/s.exec(text) ?? [];
  const modifier = KEYS_BY_WORD.get(wordOf(head));
  const others = modifier && isModifier(modifier) && depth < MODIFIERS.length && findKeys(rest, depth + 1);
  if (modifier && others) return [modifier, ...others];
  if (wordOf(text) === 'isolefttab') return [{ name: 'Shift' }, { name: 'Tab' }];
  const key = findKey(text);
  return key && [key];
}

function parseKeys(text: string): Key[] {
  const keys = findKeys(text);
  if (keys) return keys;
  throw new DaError(
    'INVALID_ARGUMENT',
    `${quote(text)} is not a key`,
    `Use one character, F1 to F24, Numpad0 to Numpad9, Space, ${[...MODIFIERS, ...OTHER_KEYS].join(', ')}; for text, use da_type.`,
  );
}

export const isModifier = (key: Key): boolean => 'name' in key && MODIFIERS.some((name) => name === key.name);

const distinct = (keys: readonly Key[]): Key[] => [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()];

export function parseModifiers(names: readonly string[] = []): Key[] {
  const keys = names
    .flatMap((name) => name.split('+'))
    .map((name) => {
      const key = KEYS_BY_WORD.get(wordOf(name));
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
  const keys = parts.flatMap(parseKeys);
  return distinct([
    ...parseModifiers(modifiers),
    ...keys.filter(isModifier),
    ...keys.filter((key) => !isModifier(key)),
  ]);
}
