import type { Word } from './recogniser.ts';

/** What a run says. */
export interface Transcript {
  readonly words: readonly Word[];
  readonly confidence: number;
  /** Other readings that are about as likely. Present once the run has had a careful look. */
  readonly alternatives?: readonly (readonly Word[])[];
}

const ABOUT_AS_LIKELY = 0.15;

export const textOf = (words: readonly { text: string }[]): string => words.map(({ text }) => text).join(' ');

export function transcriptOf(words: readonly Word[]): Transcript {
  const length = words.reduce((sum, { text }) => sum + text.length, 0);
  return {
    words,
    confidence: words.reduce((sum, { text, confidence }) => sum + text.length * confidence, 0) / Math.max(1, length),
  };
}

const digitsOf = ({ words }: Transcript): string =>
  textOf(words)
    .replace(/(?<=\d),(?=\d)/g, '.')
    .match(/\d+(?:\.\d+)*/g)
    ?.join(' ') ?? '';

/** Picks among several looks at one run without knowing what is searched for. Only one reading of its numbers stands. */
export function weighLooks(looks: readonly Transcript[]): Transcript {
  const support = (look: Transcript): number =>
    look.confidence +
    looks
      .filter((other) => other !== look && digitsOf(other) === digitsOf(look))
      .reduce((sum, other) => sum + other.confidence / 2, 0);
  const [best, ...others] = looks.toSorted((a, b) => support(b) - support(a));
  const likely = others.filter(
    (look) => digitsOf(look) === digitsOf(best) && look.confidence >= best.confidence - ABOUT_AS_LIKELY,
  );
  return { ...best, alternatives: likely.map(({ words }) => words) };
}
