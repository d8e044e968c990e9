// One tall member, such as two letters of different lines that touch, can chain several lines together.
import { around, type Box, boxOf, heightOf, widthOf } from './box.ts';

/** In heights of the letter bodies: how far ascenders, brackets and descenders reach beyond them. */
const OVERHANG = 0.55;

const totalWidth = (boxes: readonly Box[]): number => boxes.reduce((sum, box) => sum + widthOf(box), 0);

/** The rows of the member that the greatest width of others agrees with. */
function commonRows(chain: readonly Box[]): Box {
  const support = new Map<number, number>();
  const keyOf = ({ top, bottom }: Box): number => top * 256 + bottom - top;
  for (const member of chain)
    support.set(keyOf(member), (support.get(keyOf(member)) ?? 0) + Math.min(widthOf(member), 3 * heightOf(member)));
  return chain.reduce((a, b) => (Number(support.get(keyOf(b))) > Number(support.get(keyOf(a))) ? b : a));
}

/** Parts a chain's main line from what lies off it. What runs into the line is cut to its height. */
export function splitOffMainLine(chain: readonly Box[]): { line: Box[]; rest: Box[] } | undefined {
  const usual = commonRows(chain);
  const height = heightOf(usual);
  const fits = ({ top, bottom }: Box): boolean =>
    top >= usual.top - OVERHANG * height && bottom <= usual.bottom + OVERHANG * height;
  const isOnLine = (member: Box): boolean =>
    fits(member) &&
    Math.min(member.bottom, usual.bottom) - Math.max(member.top, usual.top) >= 0.6 * Math.min(height, heightOf(member));
  const core = chain.filter(isOnLine);
  if (core.length === chain.length || totalWidth(core) < 2 * height) return undefined;

  const rows = around(core);
  const runsIn = (member: Box): boolean =>
    member.top <= usual.top + 1 &&
    member.bottom >= usual.bottom - 1 &&
    member.left < rows.right + 0.2 * height &&
    member.right > rows.left - 0.2 * height;
  const line = chain.filter((member) => isOnLine(member) || runsIn(member));
  return {
    line: line.map(({ left, top, right, bottom }) =>
      boxOf(left, Math.max(top, rows.top), right, Math.min(bottom, rows.bottom)),
    ),
    rest: chain.filter((member) => !line.includes(member)),
  };
}
