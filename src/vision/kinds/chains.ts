import type { Phrase } from '../phrases.ts';

/** Splits sorted phrases into chains in which each follows the one before, and keeps those that are long enough. */
export function chainsOf(
  sorted: readonly Phrase[],
  follows: (before: Phrase, next: Phrase) => boolean,
  minLength: number,
): Phrase[][] {
  const chains: Phrase[][] = [];
  for (const phrase of sorted) {
    const chain = chains.findLast((candidate) => follows(candidate[candidate.length - 1], phrase));
    if (chain) chain.push(phrase);
    else chains.push([phrase]);
  }
  return chains.filter((chain) => chain.length >= minLength);
}

export const haveLikeSize = (a: Phrase, b: Phrase): boolean =>
  Math.min(a.size, b.size) >= 0.75 * Math.max(a.size, b.size);

/** Whether the texts above or below line up with most of a row, as in a table or a listing. */
export function isTableRow(row: readonly Phrase[], all: readonly Phrase[]): boolean {
  const hasColumn = ({ box, size }: Phrase): boolean =>
    all.some(
      (other) => other.box !== box && Math.abs(other.box.x - box.x) <= 2 && Math.abs(other.box.y - box.y) < 2.5 * size,
    );
  return row.filter(hasColumn).length >= row.length / 2;
}
