// Makes one reading of a line from its English reading and its readings in other languages.
import type { Word } from '../ocr/recogniser.ts';
import { type Transcript, textOf, transcriptOf } from '../ocr/transcript.ts';
import { CJK } from './catalogue.ts';

const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]/u;
const ACCENTED = /[^\P{L}a-zA-Z]|[¿¡]/u;
/** Cyrillic letters that look the same as Latin ones. */
const ONLY_LOOK_ALIKES = /^[\P{L}аеорсухАВЕКМНОРСТХ]*$/u;

export const hasOtherScript = ({ words }: Transcript): boolean => words.some(({ text }) => OTHER_SCRIPT.test(text));

const overlap = (a: Word, b: Word): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
const widthOf = (word: Word): number => word.right - word.left;

/** Takes from the English reading the words that are Latin in a line of another script. */
function withLatinWords(other: readonly Word[], english: readonly Word[]): Word[] {
  const isRussian = other.filter(({ text }) => !ONLY_LOOK_ALIKES.test(text)).length > other.length / 2;
  let words = [...other];
  for (const latin of english) {
    const rivals = words.filter((word) => overlap(word, latin) > 0.6 * widthOf(word));
    const covered = rivals.reduce((sum, word) => sum + overlap(word, latin), 0);
    if (latin.confidence < 0.7 || covered < 0.7 * widthOf(latin)) continue;
    const rival = transcriptOf(rivals);
    // A short Russian word, such as "с" or "не", has a Latin double that the English model is as sure of.
    const margin = !hasOtherScript(rival) ? -0.15 : isRussian && textOf(rivals).length <= 3 ? 0.2 : 0.04;
    if (latin.confidence > rival.confidence + margin)
      words = words.flatMap((word) => (word === rivals[0] ? latin : rivals.includes(word) ? [] : word));
  }
  return words;
}

/** How good a reading in another language is, to be compared with the confidence of the English one. */
function scoreOf(reading: Transcript, english: Transcript): number {
  const text = textOf(reading.words);
  // A model with thousands of characters is less sure of each, and the English one is sure of its own nonsense.
  if (CJK.test(text)) return reading.confidence + (english.confidence < 0.85 ? 0.12 : 0);
  if (hasOtherScript(reading)) return reading.confidence + (ONLY_LOOK_ALIKES.test(text) ? -0.1 : 0.02);
  // The English model drops an accent without any doubt.
  const bare = (some: string): string => some.normalize('NFD').replace(/\p{M}/gu, '');
  const bonus = bare(text) === bare(textOf(english.words)) ? 0.25 : 0.12;
  return reading.confidence + (ACCENTED.test(text) ? bonus : -0.04);
}

/** The index of the best of the other readings, or -1 if the English one is better. */
export function bestReading(english: Transcript, others: readonly Transcript[]): number {
  const merits = others.map((reading) =>
    reading.words.length > 0 ? scoreOf(mergeReadings(english, reading), english) : 0,
  );
  const best = Math.max(...merits);
  return best > english.confidence ? merits.indexOf(best) : -1;
}

export function mergeReadings(english: Transcript, other: Transcript): Transcript {
  if (!hasOtherScript(other)) return other;
  const merge = (words: readonly Word[]): Word[] => withLatinWords(words, english.words);
  return { ...transcriptOf(merge(other.words)), alternatives: other.alternatives?.map(merge) };
}
