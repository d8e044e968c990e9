// What the English readings of a screen tell of its language.
import { lengthOf } from '../ocr/transcriber.ts';
import type { Line } from '../phrases.ts';
import { packsForWord } from './catalogue.ts';

const MAX_SAMPLES = 14;
/** In heights of text. A longer line would make trying five packs slow. */
const MAX_SAMPLE_LENGTH = 14;

const totalLength = (lines: readonly Line[]): number => lines.reduce((sum, { run }) => sum + lengthOf(run), 0);

/** A line of English or of accented Latin letters is rarely read with so little confidence. */
function isUnread({ run, transcript, language }: Line): boolean {
  if (!transcript || run.shape !== 'text' || run.box.height < 9 || run.box.width < 1.7 * run.box.height) return false;
  return transcript.confidence < (language ? 0.5 : 0.68);
}

/**
 * A few unread lines to try other scripts on, or none unless there are more of them than an English screen's icons
 * account for.
 */
export function unreadSamples(lines: readonly Line[]): Line[] {
  const texts = lines.filter(
    ({ run }) => run.shape === 'text' && !run.isAmidClutter && run.box.width >= 1.7 * run.box.height,
  );
  const unread = texts.filter(isUnread);
  const long = unread.filter(({ run }) => lengthOf(run) > 5);
  const share = totalLength(unread) / Math.max(1, totalLength(texts));
  if (!(share > 0.3 && totalLength(unread) > 3) && !(share > 0.08 && unread.length >= 3) && long.length < 3) return [];
  const fitness = ({ run }: Line): number =>
    lengthOf(run) > MAX_SAMPLE_LENGTH ? 1 / lengthOf(run) + 4 : lengthOf(run);
  return unread.sort((a, b) => fitness(b) - fitness(a)).slice(0, MAX_SAMPLES);
}

const votesByLine = new WeakMap<object, Map<string, string[]>>();

/** The packs for the languages in Latin letters that the words point to: none, one, or two that are close. */
export function latinPacksFor(lines: readonly Line[]): string[] {
  const words = new Map<string, string[]>();
  for (const { transcript } of lines) {
    if (!transcript || transcript.confidence < 0.6) continue;
    const votes =
      votesByLine.get(transcript) ??
      new Map(
        transcript.words
          .filter(({ text }) => /\p{Ll}/u.test(text))
          .map(({ text }) => [text.toLowerCase(), packsForWord(text)]),
      );
    votesByLine.set(transcript, votes);
    for (const [word, packs] of votes) words.set(word, packs);
  }
  const scores = new Map<string, number>();
  for (const pack of [...words.values()].flat()) scores.set(pack, (scores.get(pack) ?? 0) + 1);
  const ranked = [...scores].sort((a, b) => b[1] - a[1]);
  const needed = Math.max(2, Math.min(8, 0.04 * words.size), 0.8 * (ranked[0]?.[1] ?? 0));
  return ranked
    .filter(([, score]) => score >= needed)
    .slice(0, 2)
    .map(([pack]) => pack);
}

/** The packs that have read a fair part of these lines well, and so are worth keeping for the next frame. */
export function usedLanguages(lines: readonly Line[]): string[] {
  const read = lines.filter(
    ({ language, run, transcript }) => language && lengthOf(run) > 2.5 && Number(transcript?.confidence) > 0.68,
  );
  return [...Map.groupBy(read, ({ language }) => String(language))]
    .filter(([, own]) => own.length >= read.length / 5)
    .map(([name]) => name);
}
