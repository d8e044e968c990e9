import { distance } from 'fastest-levenshtein';
import { centerOf, contains, type Point, type Rect, union } from '../../base/geometry.ts';
import type { Element } from '../elements.ts';
import { foldText, numbersIn } from './folding.ts';
import { boxesOf, type Passage, passageOf, passagesOf, sequelsOf } from './passages.ts';
import type { Query } from './query.ts';

export interface Match {
  /** The element in which it starts. */
  readonly element: Element;
  readonly text: string;
  readonly box: Rect;
  /** A point on the matched words, which the middle of a wrapped phrase's box may not be. */
  readonly center: Point;
  /** It is all of its element, or of several that follow each other. */
  readonly isWhole: boolean;
  /** How many letters differ from the query. */
  readonly edits: number;
  /** All the text of those elements, and the stretch of it that matched. */
  readonly line: string;
  readonly start: number;
  readonly end: number;
  /** Lower is better, and equal ranks match equally well. */
  readonly rank: number;
}

const MAX_JOINED = 8;
/** Ranks: a whole element, then several whole ones, then a part; each edit outweighs them all. */
const RANK = { whole: 0, joined: 1, part: 2, edit: 3 };

interface Span {
  readonly start: number;
  readonly end: number;
  readonly edits: number;
}

const isBoundary = ({ glyphs }: Passage, at: number): boolean => at === glyphs.length || glyphs[at].startsToken;

const textIn = ({ characters, glyphs }: Passage, start: number, end: number): string =>
  characters.slice(glyphs[start].index, glyphs[end - 1].index + 1).join('');

/** Folding keeps a dash or a bracket only where it makes an amount negative or parts a date. */
const signsIn = (folded: string): string => folded.replace(/[^-(]/g, '');

function spanAt(passage: Passage, start: number, query: Query): Span | undefined {
  const { pattern, folded, allowedEdits } = query;
  pattern.lastIndex = start;
  if (pattern.test(passage.folded) && isBoundary(passage, pattern.lastIndex))
    return { start, end: pattern.lastIndex, edits: 0 };
  let best: Span | undefined;
  const longest = Math.min(passage.folded.length, start + folded.length + allowedEdits);
  for (let end = start + folded.length - allowedEdits; allowedEdits > 0 && end <= longest; end++) {
    if (!isBoundary(passage, end)) continue;
    const read = passage.folded.slice(start, end);
    const edits = signsIn(read) === signsIn(folded) ? editsBetween(folded, read) : Infinity;
    if (edits <= (best?.edits ?? allowedEdits) && isSameWords(textIn(passage, start, end), query))
      best = { start, end, edits };
  }
  return best;
}

/** A word that begins differently, or has more than one slip, is another word, as Export is to Import. */
function isSameWords(text: string, query: Query): boolean {
  if (numbersIn(text) !== query.numbers) return false;
  const [read, wanted] = [text, query.text].map((words) => words.split(/\s+/).map(foldText).filter(Boolean));
  // OCR also adds and drops spaces, and then the words cannot be paired.
  const pairs =
    read.length === wanted.length ? read.map((word, at) => [word, wanted[at]]) : [[read.join(''), query.folded]];
  return pairs.every(
    ([a, b]) =>
      a === b ||
      (editsBetween(a, b) === 1 && a[0] === b[0] && !a.startsWith(b) && !b.startsWith(a)) ||
      isSplitLetter(a, b),
  );
}

const isSplitLetter = (a: string, b: string): boolean => a.replaceAll('rn', 'm') === b.replaceAll('rn', 'm');

/** Two letters that changed places are one slip, not two. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  const at = [...a].findIndex((unit, index) => unit !== b[index]);
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2) ? 1 : edits;
}

/** The matches that start in the first element of a passage and end in its last. */
function matchesIn(passage: Passage, elements: readonly Element[], query: Query): Match[] {
  const { glyphs, places } = passage;
  const matches: Match[] = [];
  for (let start = 0; start < glyphs.length && places[glyphs[start].index].element === 0; start++) {
    const canStart = glyphs[start].startsToken || (glyphs[start].startsHump && query.isPhrase);
    const span = canStart ? spanAt(passage, start, query) : undefined;
    if (!span || places[glyphs[span.end - 1].index].element !== elements.length - 1) continue;
    const boxes = boxesOf(passage, glyphs[start].index, glyphs[span.end - 1].index);
    const isWhole = start === 0 && span.end === glyphs.length;
    const offsetOf = (index: number): number => passage.characters.slice(0, index).join('').length;
    matches.push({
      isWhole,
      edits: span.edits,
      line: passage.characters.join(''),
      start: offsetOf(glyphs[start].index),
      end: offsetOf(glyphs[span.end - 1].index + 1),
      element: elements[0],
      text: isWhole ? passage.characters.join('') : textIn(passage, start, span.end),
      box: union(boxes),
      center: centerOf(boxes.reduce((a, b) => (b.width > a.width ? b : a))),
      rank: span.edits * RANK.edit + (!isWhole ? RANK.part : elements.length > 1 ? RANK.joined : RANK.whole),
    });
  }
  return matches;
}

/** Whether the passage ends with what could be the start of the query. */
function breaksOff(passage: Passage, { folded, allowedEdits, pattern }: Query): boolean {
  const slack = allowedEdits + pattern.source.split('(').length - 1;
  for (let start = Math.max(0, passage.glyphs.length - folded.length); start < passage.glyphs.length; start++) {
    if (!passage.glyphs[start].startsToken || passage.places[passage.glyphs[start].index].element > 0) continue;
    const tail = passage.folded.slice(start);
    if (
      slack === 0
        ? folded.startsWith(tail)
        : distance(tail, folded.slice(0, tail.length)) <= Math.min(2 * slack, tail.length / 2)
    )
      return true;
  }
  return false;
}

function matchesFrom(
  passage: Passage,
  chain: readonly Element[],
  readings: Element['readings'],
  all: readonly Element[],
  query: Query,
): Match[] {
  const matches = matchesIn(passage, chain, query);
  if (chain.length === MAX_JOINED || !breaksOff(passage, query)) return matches;
  const further = sequelsOf(chain[chain.length - 1], all).flatMap((sequel) =>
    sequel.readings.slice(0, chain.length > 2 ? 1 : undefined).flatMap((words) => {
      const longer = [...readings, words];
      return matchesFrom(passageOf(longer), [...chain, sequel], longer, all, query);
    }),
  );
  return [...matches, ...further];
}

/** Every place that has the text: best first, and in reading order among equals. */
export function findMatches(elements: readonly Element[], query: Query): Match[] {
  const matches = elements.flatMap((element) => {
    const found = passagesOf(element).flatMap((passage, index) =>
      matchesFrom(passage, [element], [element.readings[index]], elements, query),
    );
    const distinct: Match[] = [];
    for (const match of found.sort((a, b) => a.rank - b.rank)) {
      if (!distinct.some(({ box, center }) => contains(box, match.center) || contains(match.box, center)))
        distinct.push(match);
    }
    return distinct;
  });
  return matches.sort((a, b) => a.rank - b.rank);
}

/** The share of the query that would have to change for it to be some stretch of this folded text. */
export function unlikeness(folded: string, query: Query): number {
  const { length } = query.folded;
  let least = distance(folded.slice(0, 2 * length), query.folded);
  const step = Math.ceil(length / 16);
  for (let start = 0; start + length <= folded.length + step; start += step)
    least = Math.min(least, distance(folded.slice(start, start + length), query.folded));
  return least / length;
}

/** Whether the whole of a text is the query, give or take the slips that the query allows. */
export function matchText(text: string, query: Query): boolean {
  return editsBetween(foldText(text), query.folded) <= query.allowedEdits && isSameWords(text, query);
}
