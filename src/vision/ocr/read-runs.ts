// What a worker does with a batch of runs: recognises them, and checks the readings against their pixels.
import { clamp } from '../../base/geometry.ts';
import type { Run } from '../detect/runs.ts';
import { CJK, isCjkPack } from '../languages/catalogue.ts';
import type { RecogniseJob } from './jobs.ts';
import { lineImage } from './line-image.ts';
import { lostMarks, marksIn, piecesBetween, restoreMarks, restoreSign } from './punctuation.ts';
import type { Recogniser, Word } from './recogniser.ts';
import { joinAtNarrowGaps } from './spacing.ts';
import { correctCapital, mendSpelling } from './spelling.ts';

/** In columns of a line's image. */
const SPACE = 4;

export function readRuns(recogniser: Recogniser, { gray, runs, look, language }: RecogniseJob): Word[][] {
  const isCjk = isCjkPack(language.name);
  const read = (batch: readonly Run[]): Word[][] => {
    const images = batch.map((run) => lineImage(gray, run, look, isCjk));
    return (images.length > 0 ? recogniser.read(images, language) : []).map((words, index) => {
      const { margin, scale } = images[index];
      const column = (x: number): number => clamp(Math.round((x - margin) / scale), 0, batch[index].box.width);
      // Tesseract knows where a word starts, but often lets it run on to the end of the line.
      return words.map((word, at) => {
        const next = words[at + 1]?.left ?? 0;
        return {
          ...word,
          left: column(word.left),
          right: column(next > word.left ? Math.min(word.right, next - SPACE) : word.right),
        };
      });
    });
  };
  const lines = read(runs);
  if (isCjk)
    return lines.map((words, at) =>
      words.some(({ text }) => CJK.test(text)) ? joinAtNarrowGaps(gray, runs[at], words) : words,
    );

  // Plain words that were read surely have lost nothing.
  const isPlain = (words: readonly Word[]): boolean =>
    words.every(({ text, confidence }) => confidence > 0.88 && !/\d/.test(text));
  const marks = runs.map((run, at) => (run.isAmidClutter || isPlain(lines[at]) ? [] : marksIn(gray, run)));
  const losses = lines.map((words, at) => lostMarks(runs[at], words, marks[at]));
  const pieces = read(losses.flatMap((loss, at) => (loss ? piecesBetween(runs[at], loss) : [])));
  return lines.map((words, at) => {
    const loss = losses[at];
    const restored = loss ? restoreMarks(words, loss, pieces.splice(0, loss.marks.length + 1)) : words;
    return mendSpelling(correctCapital(gray, runs[at], restoreSign(restored, marks[at])));
  });
}
