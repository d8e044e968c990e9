// The one rule for whether a name matches an element. It never matches across a sign, a digit or a joined word.
import { LRUCache } from 'lru-cache';
import { foldText } from '../../vision/match/folding.ts';
import type { Role } from '../accessibility.ts';
import type { Element } from './element.ts';

/** How closely a name matches. Lower is closer. */
export const CLOSENESS = {
  exact: 0,
  /** Apart from case, spacing and decoration: an ellipsis, a colon, a mnemonic, a shortcut or an icon's glyph. */
  relaxed: 1,
  /** Apart from accents, quotes and brackets as well. */
  loose: 2,
  /** Apart from the slips that `fuzzy` allows. */
  fuzzy: 3,
} as const;

export type Closeness = (typeof CLOSENESS)[keyof typeof CLOSENESS];

const COMMANDS: ReadonlySet<Role> = new Set(['button', 'toggle', 'menu', 'menu-item', 'tab', 'checkbox', 'radio']);
const MODIFIER = '(?:ctrl|control|strg|alt|shift|umschalt|maj|cmd|command|meta|super|win|option)';
const CHORD = `(?:(?:${MODIFIER} ?[+-] ?)+|[⌘⌥⌃⇧]+)(?:\\S|[a-z]+|f\\d+|page (?:up|down))`;
const SHORTCUT = new RegExp(`\\s(?:${CHORD}|[([]${CHORD}[)\\]]|[([]f\\d\\d?[)\\]])$`, 'iu');
/** Wikis put a link's access key after its name, as in "Edit [e]". */
const ACCESS_KEY = / \[[a-z]\]$/i;
const FUNCTION_KEY = /\s(?:f\d\d?|del|esc)$/i;
/** East Asian programs put the mnemonic after the name, as in "保存(S)". */
const TRAILING_MNEMONIC = /(?<=[^\p{ASCII}]) ?\([&_]?[a-z]\)(?=[.:…\s]*$)| ?\([&_][a-z]\)/iu;
const GLYPH = '[\\p{Extended_Pictographic}\\ufe0f\\u200d▸▶►▾▼›»«‹✓✔→←]';
const OUTER_GLYPHS = new RegExp(`^(?:${GLYPH}|\\s)+|(?:${GLYPH}|\\s)+$`, 'gu');
const ENDING = /[\s.:*]+$/;

/** As it would be typed: one space between words, and nothing invisible. */
export const tidy = (text: string): string =>
  text
    .replace(/[\p{Bidi_Control}\u200b\u00ad]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

export const wordsOf = (text: string): string[] =>
  text
    .split(/[^\p{L}\p{N}]+/u)
    .map(foldText)
    .filter(Boolean);

/** Spaces count only between digits, where they make one number two. */
function relax(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replaceAll('−', '-');
  return (plain.replace(ENDING, '') || plain).replace(/(?<!\d)\s+|\s+(?!\d)/g, '');
}

/** Brackets around a number stay, since accounts write a negative amount that way. */
function loosen(relaxed: string): string {
  const unaccented = relaxed.normalize('NFD').replace(/(?<=\p{sc=Latin})\p{M}+/gu, '');
  return unaccented.replace(/\d/.test(relaxed) ? /["“”„«»!?]/g : /["“”„«»!?()[\],]/g, '');
}

/** The name, and what is left of it as each kind of decoration is taken off. */
function undecorated(name: string, kind: Role): string[] {
  // Most names are plain words, and a screen has hundreds.
  if (kind !== 'menu-item' && /^[A-Za-z\d](?:[A-Za-z\d ]*[A-Za-z\d])?$/.test(name)) return [name];
  const steps = [
    (text: string) => text.replace(/\p{Co}/gu, ''),
    (text: string) => text.replace(SHORTCUT, ''),
    (text: string) => (kind === 'menu-item' ? text.replace(FUNCTION_KEY, '') : text),
    (text: string) => (kind === 'link' || kind === 'button' ? text.replace(ACCESS_KEY, '') : text),
    (text: string) => text.replace(OUTER_GLYPHS, ''),
    (text: string) => text.replace(TRAILING_MNEMONIC, ''),
    (text: string) => (COMMANDS.has(kind) ? text.replace(/(?<!\w)[&_](?=\p{L})|(?<=\p{Ll})&(?=\p{Ll})/u, '') : text),
  ];
  const forms = [name.normalize('NFKC')];
  for (const step of steps) forms.push(step(forms[forms.length - 1]).trim());
  return [...new Set(forms)].filter((form) => form !== '');
}

interface Forms {
  readonly relaxed: readonly string[];
  readonly loose: readonly string[];
  /** Without the differences that OCR cannot see. */
  readonly folded: readonly string[];
}

const MAX_CACHED_NAMES = 10_000;
const knownForms = new LRUCache<string, Forms>({ max: MAX_CACHED_NAMES });

function formsOf(name: string, kind: Role): Forms {
  const key = `${kind} ${name}`;
  let forms = knownForms.get(key);
  if (!forms) {
    const bare = undecorated(name, kind);
    const relaxed = bare.map(relax);
    forms = { relaxed, loose: relaxed.map(loosen), folded: bare.map(foldText) };
    knownForms.set(key, forms);
  }
  return forms;
}

/** A name that a caller gave. Its own decoration counts, so "👍 12" is not found in "👎 12". */
export class WantedName {
  readonly text: string;
  readonly #isExact: boolean;
  readonly #relaxed: string;
  readonly #loose: string;
  readonly #folded: string;

  constructor(text: string, isExact = false) {
    this.text = tidy(text);
    this.#isExact = isExact;
    this.#relaxed = relax(this.text);
    this.#loose = loosen(this.#relaxed);
    this.#folded = foldText(this.text);
  }

  /** Undefined unless the whole of `shown` is this name. */
  closenessTo(shown: string, { kind, source }: Pick<Element, 'kind' | 'source'>): Closeness | undefined {
    if (shown === '' || this.text === '' || shown.length > 4 * this.text.length + 60) return undefined;
    // One reading by OCR is no better than another, so that a misread twin still counts as a twin.
    if (source === 'ocr') return this.#isReadIn(shown, kind) ? CLOSENESS.relaxed : undefined;
    if (shown === this.text) return CLOSENESS.exact;
    if (this.#isExact) return shown.replace(/\s*:$/, '') === this.text ? CLOSENESS.relaxed : undefined;
    const { relaxed, loose } = formsOf(shown, kind);
    if (relaxed.includes(this.#relaxed)) return CLOSENESS.relaxed;
    return this.#loose !== '' && loose.includes(this.#loose) ? CLOSENESS.loose : undefined;
  }

  /** Whether a longer text holds the name as whole words, and not as part of a file name, an address or a number. */
  isPartOf(shown: string): boolean {
    const plain = (text: string): string => (this.#isExact ? text : text.normalize('NFKC').toLowerCase());
    const text = plain(tidy(shown));
    const wanted = this.#isExact ? this.text : plain(this.text).replace(ENDING, '');
    for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1))
      if (standsAlone(text, at, at + wanted.length)) return true;
    return false;
  }

  #isReadIn(shown: string, kind: Role): boolean {
    if (this.#isExact) return shown.replace(/\s|:$/g, '') === this.text.replace(/\s|:$/g, '');
    // Decoration stands around a name, so this rules out most texts of a screen at little cost.
    if (!foldText(shown).includes(this.#folded)) return false;
    const { relaxed, folded } = formsOf(shown, kind);
    return relaxed.includes(this.#relaxed) || (this.#folded !== '' && folded.includes(this.#folded));
  }
}

const SPACED_LETTER = '[^\\P{L}\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー]';
const WORD = `(?:${SPACED_LETTER}|\\p{N})`;
const STARTS_WORD = new RegExp(`^${WORD}`, 'u');
const ENDS_WORD = new RegExp(`${WORD}$`, 'u');
const JOINED_BEFORE = new RegExp(`${WORD}[._@'’+-]?$`, 'u');
const JOINED_AFTER = new RegExp(`^[._@'’-]?${WORD}|^[+#]`, 'u');

/** Whether the stretch from `start` to `end` is joined to nothing that would change its meaning. */
export function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 3), start);
  const part = text.slice(start, end);
  const after = text.slice(end, end + 3);
  if (STARTS_WORD.test(part) && JOINED_BEFORE.test(before)) return false;
  if (ENDS_WORD.test(part) && JOINED_AFTER.test(after)) return false;
  if (/^\p{Sc}?\d/u.test(part) && /[-−]\p{Sc}?$|\d[,:/]$/u.test(before)) return false;
  if (/\d$/.test(part) && /^[,:/]\d|^[-−](?!\S)/.test(after)) return false;
  const isAmount = /^\p{Sc}?\d[\d,]*[.,]\d+$/u.test(part);
  return !(isAmount && /\(\p{Sc}?$/u.test(before) && after.startsWith(')'));
}

/** Letters that OCR takes for one another, as they are after folding. */
const SIMILAR_SHAPES = ['ceoa', 'nhur', 'itfj', 'vyu', 'bh', 'gq', 's5', 'z2'];
/** In a word this long, one wrong letter does not make another word. */
const MIN_UNMISTAKABLE_LENGTH = 9;
const MAX_SHORT_LENGTH = 5;
const SURE_CONFIDENCE = 0.9;

/**
 * Whether a fuzzy match may be acted on. A short word with another letter is usually another word, so there the letters
 * must look alike and come from OCR, whose `confidence` is given.
 */
export function isSlip(wanted: string, shown: string, confidence: number | undefined): boolean {
  const [wantedWords, shownWords] = [wanted, shown].map((text) => text.split(/\s+/).map(foldText).filter(Boolean));
  if (wantedWords.length !== shownWords.length) return false;
  return wantedWords.every((word, index) => {
    const read = shownWords[index];
    if (word === read || Math.max(word.length, read.length) >= MIN_UNMISTAKABLE_LENGTH) return true;
    if (confidence === undefined || (word.length <= MAX_SHORT_LENGTH && confidence >= SURE_CONFIDENCE)) return false;
    const [a, b] = [word, read].map((text) => text.replaceAll('rn', 'm').replaceAll('ci', 'd'));
    const looksAlike = (at: number): boolean =>
      a[at] === b[at] || SIMILAR_SHAPES.some((shapes) => shapes.includes(a[at]) && shapes.includes(b[at]));
    return a.length === b.length && [...a].every((_, at) => looksAlike(at));
  });
}
