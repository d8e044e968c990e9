// Finds a secret in what OCR has read, which may have slips, and may be only the part that a narrow field shows.
import {
  inStretches,
  isPlainWord,
  MIN_LENGTH_REFORMATTED,
  MIN_PIECE_LENGTH,
  type Secret,
  type Span,
} from './secret.ts';

/** One slip is allowed for in this many characters. */
const CHARACTERS_PER_SLIP = 4;
/** A word with this many of a secret's characters in a row shows a piece of it, whatever else it has. */
const MIN_SHARED_RUN = 8;
/** For the field that the secret was typed into. */
const MIN_TYPED_PIECE_LENGTH = 3;
const LOOK_ALIKES: Partial<Record<string, string>> = {
  1: 'l',
  i: 'l',
  '|': 'l',
  '!': 'l',
  0: 'o',
  5: 's',
  $: 's',
  8: 'b',
  2: 'z',
};
/** Marks that OCR drops, adds, or takes for one another. */
const LIGHT_MARK = /[\s.,:;'"`´‘’“”_\p{Pd}]/u;
const MAILBOX = /([^\s@]*)@[\w-]+(?:\.[a-z]{2,})+$/i;

interface Folded {
  readonly letters: string;
  /** The place of each letter in the text. */
  readonly places: readonly number[];
}

function fold(text: string): Folded {
  let letters = '';
  const places: number[] = [];
  for (let place = 0; place < text.length; place++) {
    if (LIGHT_MARK.test(text[place])) continue;
    const letter = text[place].toLowerCase().normalize('NFD')[0];
    letters += LOOK_ALIKES[letter] ?? letter;
    places.push(place);
  }
  return { letters, places };
}

interface Occurrence {
  readonly start: number;
  readonly end: number;
  readonly slips: number;
}

/** The places where `needle` occurs with at most `maxSlips` edits, by Sellers' algorithm. Of overlapping ones, the best. */
function occurrences(needle: string, text: string, maxSlips: number): Occurrence[] {
  const slips = Int32Array.from({ length: needle.length + 1 }, (_, row) => row);
  const starts = new Int32Array(needle.length + 1);
  const found: Occurrence[] = [];
  for (let end = 1; end <= text.length; end++) {
    let diagonalSlips = 0;
    let diagonalStart = end - 1;
    starts[0] = end;
    for (let row = 1; row <= needle.length; row++) {
      const replaced = diagonalSlips + Number(needle[row - 1] !== text[end - 1]);
      const least = Math.min(replaced, slips[row] + 1, slips[row - 1] + 1);
      const start = least === replaced ? diagonalStart : least === slips[row] + 1 ? starts[row] : starts[row - 1];
      diagonalSlips = slips[row];
      diagonalStart = starts[row];
      slips[row] = least;
      starts[row] = start;
    }
    const here = { start: starts[needle.length], end, slips: slips[needle.length] };
    if (here.slips > maxSlips) continue;
    const last = found.at(-1);
    if (!last || here.start >= last.end - maxSlips) found.push(here);
    else if (here.slips <= last.slips) found[found.length - 1] = here;
  }
  return found;
}

const slipsIn = (length: number): number => Math.floor(length / CHARACTERS_PER_SLIP);

/** Looks for one secret. */
export class MisreadSecret {
  readonly #secret: Secret;
  readonly #letters: string;
  /** If the secret is an email address: its part before the `@`. */
  readonly #mailbox: string | undefined;

  constructor(secret: Secret) {
    this.#secret = secret;
    this.#letters = fold(secret.value).letters;
    const mailbox = MAILBOX.exec(secret.value.trim())?.[1];
    this.#mailbox = mailbox && fold(mailbox).letters;
  }

  /** The whole secret, also where it runs through several words. */
  findWhole(text: string): Span[] {
    const exact = this.#secret.find(text);
    if (this.#letters.length < MIN_LENGTH_REFORMATTED || isPlainWord(this.#secret.value)) return exact;
    const { letters, places } = fold(text);
    const near = inStretches(this.#letters.split(''))
      // The first slip comes later than in a single word, as a whole screen has many chances of a likeness.
      .flatMap((stretch) => occurrences(stretch.join(''), letters, slipsIn(stretch.length - 3)))
      .map(({ start, end }) => ({ start: places[start], end: places[end - 1] + 1, name: this.#secret.name }))
      .filter(({ start, end }) => !this.#isOtherAddress(text.slice(start, end)));
    return [...exact, ...near];
  }

  /** The words that are the secret with a slip, or a piece of it. */
  findWords(text: string): Span[] {
    return Array.from(text.matchAll(/\S+/g))
      .filter(([word]) => this.#isPiece(word))
      .map(({ 0: word, index: start }) => ({ start, end: start + word.length, name: this.#secret.name }));
  }

  /** Whether this text, as all that one or more fields hold, is the secret. Where it was typed, any piece counts. */
  fills(text: string, wasTypedHere: boolean): boolean {
    const { letters } = fold(text);
    if (letters === '' || letters === this.#letters) return letters !== '';
    const isLongEnough = letters.length >= Math.min(MIN_TYPED_PIECE_LENGTH, this.#letters.length);
    return wasTypedHere && isLongEnough && occurrences(letters, this.#letters, slipsIn(letters.length)).length > 0;
  }

  #isPiece(word: string): boolean {
    const { letters } = fold(word);
    if (this.#isOtherAddress(word) || isPlainWord(word.replace(/[.,:;]$/, ''))) return false;
    // Without its marks, a price or a time could pass for a PIN.
    if (letters === this.#letters) return !/\d[.,:]\d/.test(word);
    if (letters.length < MIN_PIECE_LENGTH) return false;
    if (occurrences(letters, this.#letters, slipsIn(letters.length - 2)).length > 0) return true;
    for (let start = 0; start + MIN_SHARED_RUN <= letters.length; start++)
      if (this.#letters.includes(letters.slice(start, start + MIN_SHARED_RUN))) return true;
    return false;
  }

  /** Many addresses share a domain, so only the part before the `@` tells whether a text is this one. */
  #isOtherAddress(text: string): boolean {
    if (!this.#mailbox) return false;
    const { letters } = fold(text.split(/[@©®]/)[0]);
    if (occurrences(this.#mailbox, letters, slipsIn(this.#mailbox.length)).length > 0) return false;
    return letters.length < MIN_PIECE_LENGTH || !this.#mailbox.includes(letters);
  }
}
