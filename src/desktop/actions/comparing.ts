// Decides whether what a control holds is what was put into it.
import { distance } from 'fastest-levenshtein';
import { foldText } from '../../vision/match/folding.ts';

/** `unknown` means that what is there neither shows that it worked nor that it failed. */
export type Verdict = 'same' | 'different' | 'unknown';

const PLAIN_NUMBER = /^[-+]?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const MAX_MISREAD_SHARE = 0.15;
/** A field shows at least this many characters of a text that is too long for it. */
const MIN_SHOWN_LENGTH = 4;

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A number without its redundant zeros. It stays text, since a long one would be rounded. */
const shortest = (number: string): string =>
  number
    .replace(/^\+/, '')
    .replace(/(\.\d*?)0*$/, '$1')
    .replace(/\.$/, '');

/** A spin button writes 2.5 as 2.50, but 007 is not 7. */
export function holdsExactly(held: string, wanted: string): boolean {
  if (withLineFeeds(held) === wanted) return true;
  return (
    PLAIN_NUMBER.test(wanted) && PLAIN_NUMBER.test(held) && held.includes('.') && shortest(held) === shortest(wanted)
  );
}

/** Whether a field shows the number with a unit beside it, as a spin button writes 50 as "50.00%" or "50 px". */
export function holdsWithUnit(held: string, wanted: string): boolean {
  const number = /^(?:\p{Sc} ?)?([-+]?[\d.]+)(?: ?[%°\p{Sc}]| \p{L}+)?$/u.exec(held.trim())?.[1];
  return number !== undefined && number !== held && PLAIN_NUMBER.test(wanted) && holdsExactly(number, wanted);
}

/** A number without the currency's sign and the separators of thousands that a sheet may give it. */
const withoutFormat = (shown: string): string =>
  shown
    .replace(/\s?\p{Sc}\s?/u, '')
    .replace(/(?<=\d)[,\s'’](?=\d{3}(?!\d))/g, '')
    .trim();

/** A sheet shows a formula's result, and numbers and dates in its own format. */
export function judgeCell(shown: string, formula: string | undefined, wanted: string): Verdict {
  if (holdsExactly(shown, wanted) || formula === wanted || (wanted.startsWith("'") && shown === wanted.slice(1)))
    return 'same';
  const bare = (text: string): string => text.replace(/\s/g, '').toUpperCase().replaceAll(';', ',');
  // A program that is busy with the entry may give its result before the formula, or the formula from before.
  if (wanted.startsWith('='))
    return bare(formula ?? '') === bare(wanted) ? 'same' : shown === '' ? 'different' : 'unknown';
  if (/^#+$/.test(shown)) return 'unknown';
  if (!PLAIN_NUMBER.test(wanted)) return /^\d+[-/:.]\d/.test(wanted) && /\d/.test(shown) ? 'unknown' : 'different';
  const number = withoutFormat(shown);
  if (PLAIN_NUMBER.test(number) && shortest(number) === shortest(wanted)) return 'same';
  const digits = shown.replace(/[^\d.-]/g, '');
  const decimals = digits.split('.')[1]?.length ?? 0;
  const isRounded = digits !== '' && Math.abs(Number(digits) - Number(wanted)) <= 0.5 * 10 ** -decimals;
  return isRounded || /[%E/]|,\d\d?(?!\d)/.test(shown) ? 'unknown' : 'different';
}

/** Judges OCR's readings of a field. `isFull` says that its text runs from edge to edge, and so may be only a part. */
export function judgeReadings(readings: readonly string[], wanted: string, isFull: boolean): Verdict {
  const goal = foldText(wanted);
  const folded = readings.map(foldText);
  if (folded.includes(goal)) return 'same';
  const isMisread = (read: string): boolean =>
    Math.abs(read.length - goal.length) <= 1 && read !== '' && distance(read, goal) <= MAX_MISREAD_SHARE * goal.length;
  const isPart = (read: string): boolean => {
    const ends = [goal.slice(0, read.length), goal.slice(-read.length)];
    return (
      isFull &&
      read.length >= MIN_SHOWN_LENGTH &&
      read.length < goal.length &&
      ends.some((end) => distance(read, end) <= 2 + MAX_MISREAD_SHARE * read.length)
    );
  };
  return folded.some((read) => isMisread(read) || isPart(read)) ? 'unknown' : 'different';
}

/**
 * Whether `after` is `before` with `typed` put in at one place, over any selection there. With `mayLag`, `before` may
 * lack the last earlier keys, so what stands in front of the typed text is not compared.
 */
export function hasInserted(before: string, after: string, typed: string, mayLag: boolean): boolean {
  for (let at = after.indexOf(typed); at >= 0 && after !== before; at = after.indexOf(typed, at + 1)) {
    const head = after.slice(0, at);
    const tail = after.slice(at + typed.length);
    const isHeadKnown = before.startsWith(head) && head.length + tail.length <= before.length;
    if (
      before.endsWith(tail) &&
      (isHeadKnown || (mayLag && head.startsWith(before.slice(0, before.length - tail.length))))
    )
      return true;
    if (typed === '') break;
  }
  return false;
}
