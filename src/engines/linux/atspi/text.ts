// Text that a program keeps inside one object, made into nodes: the lines of a terminal and the runs of a paragraph.
import { createHash } from 'node:crypto';
import { bottom, centerOf, contains, fromEdges, intersection, type Rect, right } from '../../../base/geometry.ts';
import { areaOf, NOWHERE, type Node, pageOf } from './node.ts';
import { AtRole, roleOf } from './vocabulary.ts';

/** Stands for a child in its parent's text. */
export const EMBEDDED_OBJECT = '\ufffc';
const MAX_SCREEN_LENGTH = 40_000;
const MAX_TEXT_LENGTH = 2 ** 24;
const MARK = ' text ';

/** For the id of a line or a run, the id of the object that holds it. */
export const ownerOf = (id: string): string => id.split(MARK)[0];

/** AT-SPI counts code points. */
const lengthOf = (text: string): number => [...text].length;

/** Firefox measures text in pixels even where it measures elements in larger units. Text lies inside its element. */
function areaIn({ placement, area: outer, object }: Node, extents: Rect): Rect {
  const scaled = areaOf(placement, extents);
  if (placement.scale === 1 || object.route.toolkit !== 'gecko') return scaled;
  const candidates = [areaOf({ ...placement, scale: 1 }, extents), scaled];
  return candidates.find((area) => contains(outer, centerOf(area))) ?? NOWHERE;
}

function textNode(owner: Node, key: string, text: string, extents: Rect): Node {
  return {
    ...owner,
    id: `${owner.id}${MARK}${key}`,
    parent: owner,
    page: pageOf(owner),
    role: AtRole.static,
    name: text,
    text,
    extents,
    area: areaIn(owner, extents),
    kind: undefined,
    cell: undefined,
    row: undefined,
  };
}

/** A terminal tells its exact text, which OCR would only guess at. */
export async function linesOf(terminal: Node, isInViewOnly: boolean): Promise<Node[]> {
  const { object, extents: outer } = terminal;
  const whole = (await object.text(isInViewOnly ? MAX_SCREEN_LENGTH : MAX_TEXT_LENGTH)) ?? '';
  const seen = new Map<string, number>();
  let offset = 0;
  const lines = whole.split('\n').map(async (line): Promise<Node[]> => {
    const text = line.trim();
    const start = offset + line.length - line.trimStart().length;
    offset += lengthOf(line) + 1;
    if (text === '') return [];
    // A line's id comes from its text, so that it keeps the id as it scrolls.
    const repeats = seen.get(text) ?? 0;
    seen.set(text, repeats + 1);
    const key = `${createHash('sha1').update(text).digest('base64url').slice(0, 10)}${repeats}`;
    const [first, last] = await Promise.all(
      [start, start + lengthOf(text) - 1].map((at) => object.characterExtents(at)),
    );
    const isWrapped = last.y > first.y;
    const extents = fromEdges(isWrapped ? outer.x : first.x, first.y, right(isWrapped ? outer : last), bottom(last));
    return !isInViewOnly || intersection(extents, outer) ? [textNode(terminal, key, line.trimEnd(), extents)] : [];
  });
  return (await Promise.all(lines)).flat();
}

/** A page without text, such as a scan, becomes a canvas, so that it is known to be unread. */
export async function printedTextOf(page: Node): Promise<Node> {
  const text = (await page.object.text(MAX_TEXT_LENGTH)) ?? '';
  const node = textNode(page, 'all', text, NOWHERE);
  return text.trim() === '' ? { ...node, role: AtRole.canvas, text: undefined, childCount: 0 } : node;
}

/** Chromium has an object for each run of text. Firefox and WebKit keep the text in the element around it. */
export function hasTextRuns(node: Node): boolean {
  if (!pageOf(node) || node.object.route.toolkit === 'chromium') return false;
  const role = roleOf(node.role, node.states);
  return role === undefined || role === 'cell' || role === 'item' || role === 'dialog' || node.role === AtRole.static;
}

/** Gives the run of text that stands before the child with an index, or after the last. */
export async function runsOf(owner: Node): Promise<(index: number, withPlace: boolean) => Promise<Node[]>> {
  const texts = ((await owner.object.ask<string>('Text.GetText', 'ii', 0, -1)) ?? '').split(EMBEDDED_OBJECT);
  const starts = [0];
  for (const text of texts) starts.push(starts[starts.length - 1] + lengthOf(text) + 1);
  return async (index, withPlace) => {
    const text = texts[index];
    // A space between two links matters only in a document, which asks for no places.
    if (!text || (withPlace && text.trim() === '')) return [];
    const extents = withPlace ? await owner.object.rangeExtents(starts[index], starts[index + 1] - 1) : NOWHERE;
    return [textNode(owner, String(index), text, extents)];
  };
}

/** The line or the run with this id, as it is now. */
export async function textNodeIn(owner: Node, id: string): Promise<Node | undefined> {
  const nodes =
    owner.role === AtRole.terminal
      ? await linesOf(owner, true)
      : await (await runsOf(owner))(Number(id.split(MARK)[1]), true);
  return nodes.find((node) => node.id === id);
}
