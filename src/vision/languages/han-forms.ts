// Each Chinese model reads the other's characters as its own forms of them, and is as sure of those.
// But where the two forms differ, the traditional one has about twice the strokes, and that shows as more ink.
import { bottom } from '../../base/geometry.ts';
import type { Run } from '../detect/runs.ts';
import { type Gray, median } from '../gray.ts';
import { type Transcript, textOf } from '../ocr/transcript.ts';

/** The ink of the characters that have two forms, over that of the others. */
const MIN_TRADITIONAL_INK = 1.11;
const MIN_CHARACTERS = 4;

function inkIn({ data, stride }: Gray, { box, background, ink }: Run, left: number, right: number): number {
  let sum = 0;
  for (let y = box.y; y < bottom(box); y++)
    for (let x = Math.round(left); x < Math.round(right); x++)
      sum += (data[y * stride + box.x + x] - background) / (ink - background);
  return sum / (right - left) ** 2;
}

/** From both models' readings of the same runs. Undefined if too few of their characters tell. */
export function isTraditional(
  gray: Gray,
  runs: readonly Run[],
  simplified: readonly Transcript[],
  traditional: readonly Transcript[],
): boolean | undefined {
  const same: number[] = [];
  const different: number[] = [];
  for (const [at, run] of runs.entries()) {
    const [a, b] = [simplified[at], traditional[at]].map(({ words }) =>
      /^(\p{sc=Han}+)([ -~]{0,4})$/u.exec(textOf(words)),
    );
    if (!a || !b || a[1].length !== b[1].length) continue;
    // An ending such as "(F):" takes about 0.4 of an ideograph's width for each character.
    const pitch = run.box.width / (a[1].length + 0.4 * a[2].length);
    for (const [index, character] of [...a[1]].entries())
      (character === b[1][index] ? same : different).push(inkIn(gray, run, index * pitch, (index + 1) * pitch));
  }
  if (Math.min(same.length, different.length) < MIN_CHARACTERS) return undefined;
  return median(different) > MIN_TRADITIONAL_INK * median(same);
}
