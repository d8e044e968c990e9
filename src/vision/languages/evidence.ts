// What the English readings of a screen tell of its language.

import { blobsIn } from '../blobs.ts';
import type { Run } from '../detect/runs.ts';
import { type Gray, median } from '../gray.ts';
import { lengthOf } from '../ocr/transcriber.ts';
import { textOf } from '../ocr/transcript.ts';
import type { Line } from '../phrases.ts';
import { packsForWord } from './catalogue.ts';

const MAX_SAMPLES = 14;
/** In heights of text. A longer line would make trying five packs slow. */
const MAX_SAMPLE_LENGTH = 14;

const totalLength = (lines: readonly Line[]): number => lines.reduce((sum, { run }) => sum + lengthOf(run), 0);

/** The dots of a password, a dotted line or a row of like buttons. */
function isPattern(gray: Gray, { box, background, ink }: Run): boolean {
  const blobs = blobsIn(gray, box, background, 0.4 * (ink - background));
  const height = median(blobs.map((blob) => blob.box.height));
  const width = median(blobs.map((blob) => blob.box.width));
  const alike = blobs.filter((blob) => blob.box.height === height && Math.abs(blob.box.width - width) <= 1);
  return alike.length >= 3 && alike.length >= 0.9 * blobs.length;
}

/** A line in Latin letters, even with accents, is rarely read with so little confidence. */
function isUnread({ transcript, language }: Line): boolean {
  if (!transcript) return false;
  // Figures and shortcuts are in no dictionary, which lowers their confidence.
  const isCode = /\d.?\d\d|ct+r?l?t?\+/i.test(textOf(transcript.words));
  return transcript.confidence < (language ? 0.5 : isCode ? 0.4 : 0.64);
}

/**
 * A few unread lines to try other scripts on, or none unless there are more of them than an English screen's icons
 * account for.
 */
export function unreadSamples(gray: Gray, lines: readonly Line[]): Line[] {
  const all = lines.filter(
    ({ run }) =>
      run.shape === 'text' && !run.isAmidClutter && run.box.height >= 9 && run.box.width >= 1.7 * run.box.height,
  );
  const read = all.filter((line) => !isUnread(line));
  // Rows of icons and parts of pictures are seldom as tall as the text around them.
  const usualHeight = median((read.length >= 5 ? read : all).map(({ run }) => run.box.height));
  const texts = all.filter(
    ({ run: { box } }) => box.height > 0.75 * usualHeight && box.height < 1.45 * usualHeight + 2,
  );
  const isEnough = (unread: readonly Line[]): boolean => {
    const share = totalLength(unread) / Math.max(1, totalLength(texts));
    const long = unread.filter(({ run }) => lengthOf(run) > 5);
    return (share > 0.3 && totalLength(unread) > 3.5) || (share > 0.08 && unread.length >= 3) || long.length >= 3;
  };
  const doubtful = texts.filter(isUnread);
  const unread = isEnough(doubtful) ? doubtful.filter(({ run }) => !isPattern(gray, run)) : [];
  if (!isEnough(unread)) return [];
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
