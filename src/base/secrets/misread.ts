// Finds a secret in what OCR has read, which may be only the part that a narrow field shows, and may have slips.
// A slip is one character that was misread, added or dropped.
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
/** This many of a secret's characters in a row show a piece of it, whatever adjoins them. */
const RUN_LENGTH = 10;
/** A long secret is sampled, which still leaves a run on each of its lines. */
const MAX_RUNS = 64;
/** How many letters of a likeness must lie outside an ordinary word, so that "Password" is no piece of "Password123". */
const MIN_LETTERS_BESIDE_WORD = 3;
/** In the field that the secret was typed into, a piece this short already counts. */
const MIN_TYPED_PIECE_LENGTH = 3;
const LOOK_ALIKES: Partial<Record<string, string>> = {
  1: 'l',
  i: 'l',
  j: 'l',
  '|': 'l',
  '!': 'l',
  0: 'o',
  5: 's',
  $: 's',
  8: 'b',
  2: 'z',
  '?': '7',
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

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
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

  /** The whole secret, and the words that show a piece of it. */
  find(text: string): Span[] {
    const folded = fold(text);
    const whole = [...this.#secret.find(text), ...this.#findWhole(text, folded)];
    const words = Array.from(text.matchAll(/\S+/g), ({ 0: word, index }) => this.#span(index, index + word.length));
    const runs = this.#findRuns(text, folded).filter((run) => !whole.some((span) => overlap(span, run)));
    const pieces = words.filter((word) => {
      if (whole.some((span) => overlap(span, word))) return false;
      const letters = text.slice(word.start, word.end);
      // A run's slips may stretch it a little way into the next word.
      const needed = this.#isOrdinary(letters) ? letters.length : Math.min(CHARACTERS_PER_SLIP, letters.length);
      const isInRun = runs.some((run) => Math.min(run.end, word.end) - Math.max(run.start, word.start) >= needed);
      return !this.#isOtherAddress(letters) && (isInRun || this.#isPiece(letters));
    });
    return [...whole, ...pieces];
  }

  /** Whether this text, as all that one or more fields hold, is the secret. Where it was typed, any piece counts. */
  fills(text: string, wasTypedHere: boolean): boolean {
    const { letters } = fold(text);
    if (letters === '' || letters === this.#letters) return letters !== '';
    const isLongEnough = letters.length >= Math.min(MIN_TYPED_PIECE_LENGTH, this.#letters.length);
    return wasTypedHere && isLongEnough && occurrences(letters, this.#letters, slipsIn(letters.length)).length > 0;
  }

  #findWhole(text: string, { letters, places }: Folded): Span[] {
    if (this.#letters.length < MIN_LENGTH_REFORMATTED || isPlainWord(this.#secret.value)) return [];
    // Fewer slips are allowed than in a single word, because a whole screen has many chances of a false match.
    return inStretches(this.#letters.split(''))
      .flatMap((stretch) => occurrences(stretch.join(''), letters, slipsIn(stretch.length - 3)))
      .flatMap((found) => this.#unlessOrdinary(found, text, places))
      .filter(({ start, end }) => !this.#isOtherAddress(text.slice(start, end)));
  }

  #findRuns(text: string, { letters, places }: Folded): Span[] {
    const spans: Span[] = [];
    const step = Math.ceil(this.#letters.length / MAX_RUNS);
    for (let offset = 0; offset + RUN_LENGTH <= this.#letters.length; offset += step) {
      const run = this.#letters.slice(offset, offset + RUN_LENGTH);
      for (const found of occurrences(run, letters, this.#slipsInPiece(RUN_LENGTH)))
        spans.push(...this.#unlessOrdinary(found, text, places));
    }
    return spans;
  }

  /** The place of a likeness in the text, unless it is little more than an ordinary word. */
  #unlessOrdinary({ start, end, slips }: Occurrence, text: string, places: readonly number[]): Span[] {
    const span = this.#span(places[start], places[end - 1] + 1);
    const words = text.slice(span.start, span.end).split(/[\s.,:;]+/);
    const longestWord = Math.max(0, ...words.filter((word) => this.#isOrdinary(word)).map(({ length }) => length));
    return end - start - longestWord >= MIN_LETTERS_BESIDE_WORD + slips ? [span] : [];
  }

  /** A label may be in capitals, in brackets, or end with a colon or a star. */
  #isOrdinary(text: string): boolean {
    const word = text.replace(/^[(["']+|[)\]"'.,:;*?]+$/g, '');
    return (
      isPlainWord(word) ||
      (isPlainWord(word.toLowerCase()) && word === word.toUpperCase() && !this.#secret.value.includes(word))
    );
  }

  #isPiece(word: string): boolean {
    const { letters } = fold(word);
    if (this.#isOrdinary(word)) return false;
    // Without its marks, a price or a time could pass for a PIN.
    if (letters === this.#letters) return !/\d[.,:]\d/.test(word);
    return (
      letters.length >= MIN_PIECE_LENGTH &&
      occurrences(letters, this.#letters, this.#slipsInPiece(letters.length)).length > 0
    );
  }

  /** Digits are read well, and part of a number resembles another by chance far more often than words do. */
  #slipsInPiece(length: number): number {
    const isPartOfNumber = /^[\d\s-]+$/.test(this.#secret.value) && length < this.#letters.length;
    return slipsIn(isPartOfNumber ? length - CHARACTERS_PER_SLIP : length);
  }

  #span(start: number, end: number): Span {
    return { start, end, name: this.#secret.name };
  }

  /** Many addresses share a domain, so only the part before the `@` tells whether a text is this one. */
  #isOtherAddress(text: string): boolean {
    if (!this.#mailbox) return false;
    const { letters } = fold(text.split(/[@©®]/)[0]);
    if (occurrences(this.#mailbox, letters, slipsIn(this.#mailbox.length)).length > 0) return false;
    return letters.length < MIN_PIECE_LENGTH || !this.#mailbox.includes(letters);
  }
}
