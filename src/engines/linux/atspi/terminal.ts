// A terminal tells its exact text, which OCR would only guess at. Each line becomes a label.
import { createHash } from 'node:crypto';
import { bottom, fromEdges, intersection, type Rect, right } from '../../../base/geometry.ts';
import type { Node } from './node.ts';

export interface TextLine {
  readonly id: string;
  readonly text: string;
  readonly extents: Rect;
}

const LONGEST_SCREEN = 40_000;
const MARK = ' line ';

/** The terminal's id, for that of one of its lines. */
export const ownerOf = (id: string): string => id.split(MARK)[0];

export async function linesOf({ object, id, extents: outer }: Node): Promise<TextLine[]> {
  const seen = new Map<string, number>();
  let offset = 0;
  const lines = ((await object.text(LONGEST_SCREEN)) ?? '').split('\n').map(async (line): Promise<TextLine[]> => {
    const [text, start] = [line.trim(), offset + line.length - line.trimStart().length];
    offset += [...line].length + 1;
    if (text === '') return [];
    // By its text, so that it keeps its id as it scrolls.
    const repeats = seen.get(text) ?? 0;
    seen.set(text, repeats + 1);
    const [first, last] = await Promise.all(
      [start, start + [...text].length - 1].map((at) => object.characterExtents(at)),
    );
    const isWrapped = last.y > first.y;
    const extents = fromEdges(isWrapped ? outer.x : first.x, first.y, right(isWrapped ? outer : last), bottom(last));
    const name = createHash('sha1').update(text).digest('base64url').slice(0, 10);
    return intersection(extents, outer) ? [{ id: `${id}${MARK}${name}${repeats}`, text, extents }] : [];
  });
  return (await Promise.all(lines)).flat();
}
