// Searches among thousands of children, or the billions of a spreadsheet, without asking each.
import { MAX_CONTROLS } from '../../../desktop/accessibility.ts';

/** How many neighbours are asked at once. */
export const BLOCK = 16;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);

export function* batchesOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

/** The indexes that show, from a seed outwards until a whole block does not. */
export async function showingAround(
  seed: number,
  count: number,
  shows: (index: number) => Promise<boolean>,
): Promise<number[]> {
  async function side(step: number, first: number): Promise<number[]> {
    const found: number[] = [];
    for (let start = first; found.length < MAX_CONTROLS; start += step * BLOCK) {
      const block = range(0, BLOCK)
        .map((offset) => start + step * offset)
        .filter((index) => index >= 0 && index < count);
      const verdicts = await Promise.all(block.map(shows));
      if (!verdicts.includes(true)) break;
      found.push(...block.filter((_, at) => verdicts[at]));
    }
    return found;
  }
  const [before, after] = await Promise.all([side(-1, seed - 1), side(1, seed)]);
  return [...before.reverse(), ...after];
}
