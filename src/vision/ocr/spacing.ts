// The CJK models end a word after nearly every character. Only the pixels show where the spaces are.
import { bottom } from '../../base/geometry.ts';
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import type { Word } from './recogniser.ts';
import { transcriptOf } from './transcript.ts';

export interface Gap {
  readonly left: number;
  readonly right: number;
}

/** The stretches of blank columns inside a run, in its own columns. */
function gapsIn({ data, stride }: Gray, { box, background, ink }: Run): Gap[] {
  const gaps: Gap[] = [];
  for (let x = 0, start = 0; x < box.width; x++) {
    let y = box.y;
    while (y < bottom(box) && (data[y * stride + box.x + x] - background) / (ink - background) < 0.35) y++;
    if (y === bottom(box)) continue;
    if (x > start && start > 0) gaps.push({ left: start, right: x });
    start = x + 1;
  }
  return gaps;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー、。・「」]/u;

export function joinAtNarrowGaps(gray: Gray, run: Run, words: readonly Word[]): Word[] {
  const { height } = run.box;
  const spaced = new Set<Word>();
  for (const gap of gapsIn(gray, run).filter(({ left, right }) => right - left >= 0.3 * height)) {
    const distance = (word: Word): number => Math.abs(word.left - gap.right);
    const [next] = words.slice(1).sort((a, b) => distance(a) - distance(b));
    if (next && distance(next) < height) spaced.add(next);
  }
  const joined: Word[] = [];
  for (const word of words) {
    const last = joined.at(-1);
    // Narrow kana and punctuation leave gaps as wide as a space.
    const isInsideText =
      last && UNSPACED.test(last.text.slice(-1)) && (UNSPACED.test(word.text[0]) || word.text[0] === '(');
    if (!last || (spaced.has(word) && !isInsideText)) joined.push(word);
    else
      joined[joined.length - 1] = {
        text: last.text + word.text,
        confidence: transcriptOf([last, word]).confidence,
        left: last.left,
        right: Math.max(last.right, word.right),
      };
  }
  return joined;
}
