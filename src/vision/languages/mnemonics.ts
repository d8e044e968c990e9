// CJK menus and buttons end in their access key, as in "파일(F)". The CJK models misread that Latin letter.
import { bottom, right } from '../../base/geometry.ts';
import { blobsIn } from '../blobs.ts';
import { boxOf } from '../detect/box.ts';
import type { Run } from '../detect/runs.ts';
import { fingerprintOf } from '../detect/tones.ts';
import type { Gray } from '../gray.ts';
import type { Word } from '../ocr/recogniser.ts';
import { type Transcript, textOf, transcriptOf } from '../ocr/transcript.ts';
import { CJK } from './catalogue.ts';

/** The opening bracket and what follows it at the end of a line. */
const ENDING = /\s?(?:[(（][^(（]{0,3}?[)）]?|[ -~]{1,3}\))([.:…]*)$/u;
const KEY_TWINS: Partial<Record<string, string>> = { '0': 'O', l: 'I', '|': 'I', $: 'S' };

/** The part of a run from its last opening bracket on, if its reading ends in brackets. */
export function mnemonicRun(gray: Gray, run: Run, { words }: Transcript): Run | undefined {
  const text = textOf(words);
  if (!CJK.test(text) || !ENDING.test(text)) return undefined;
  const { box, background, ink } = run;
  const left = Math.max(box.x, right(box) - Math.ceil(2.8 * box.height));
  const tail = { ...box, x: left, width: right(box) - left };
  const bars = blobsIn(gray, tail, background, 0.3 * (ink - background)).filter(
    (blob) => blob.box.height > 0.7 * box.height && blob.box.width < 0.36 * box.height,
  );
  const opening = bars
    .filter(({ rows }) => rows[rows.length >> 1].left < Math.min(rows[0].left, rows[rows.length - 1].left))
    .sort((a, b) => a.box.x - b.box.x)
    .at(-1);
  if (!opening) return undefined;
  const part = { ...opening.box, width: right(box) - opening.box.x };
  const fingerprint = fingerprintOf(gray, boxOf(part.x, part.y, right(part), bottom(part)), {
    background,
    ink,
    flatness: 1,
  });
  return { ...run, box: part, ascent: Math.round(0.8 * part.height), fingerprint };
}

function keyIn(words: readonly Word[]): string | undefined {
  const text = textOf(words).replaceAll(' ', '');
  // A C closes up with its bracket, and an I passes for a part of it.
  if (/^\([QO0][.:]*$/.test(text)) return 'C';
  if (/^\(\)[.:]*$/.test(text)) return 'I';
  const [, letter, double] = /^[({[]([a-z\d|$])(\1?)[)}\]]/i.exec(text) ?? [];
  return double || /^[cosuvwxz]$/.test(letter) ? letter.toUpperCase() : letter;
}

/** Puts the English reading of the brackets in place of the CJK one. */
export function withMnemonic(transcript: Transcript, english: Transcript): Transcript {
  const read = [english.words, ...(english.alternatives ?? [])].map(keyIn).find(Boolean);
  if (!read) return transcript;
  const key = KEY_TWINS[read] ?? read;
  const mend = (words: readonly Word[]): Word[] => {
    const start = words.findLastIndex(({ text }) => /[(（]/.test(text) || CJK.test(text));
    const text = textOf(words.slice(start)).replace(ENDING, `(${key})$1`);
    return start < 0
      ? [...words]
      : [...words.slice(0, start), { ...words[start], text, right: words[words.length - 1].right }];
  };
  return { ...transcriptOf(mend(transcript.words)), alternatives: transcript.alternatives?.map(mend) };
}
