// Finds a window among its program's top-level objects, and maps their coordinates to the screen.
import { areaOf, intersection, type Point, type Rect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { type Node, nodeOf } from './node.ts';
import type { Program } from './registry.ts';
import { has, roleSet } from './vocabulary.ts';

/** A program's point times `scale`, plus `offset`, is a pixel of the screen. */
export interface Placement {
  readonly scale: number;
  readonly offset: Point;
}

export interface Toplevel {
  readonly program: Program;
  readonly node: Node;
  readonly placement: Placement;
  /** The program's open menus and tooltips. */
  readonly popups: readonly Node[];
}

/** For a desktop on which programs do not know where they are. Undefined leaves it to the usual rule. */
export type Place = (window: WindowInfo, extents: Rect, program: Program) => Placement | undefined;

const POPUPS = roleSet('window', 'menu', 'popupMenu', 'toolTip');
const LEAST_OVERLAP = 0.6;

export function toScreen({ scale, offset }: Placement, { x, y, width, height }: Rect): Rect {
  const scaled = (value: number): number => Math.round(value * scale);
  return { x: scaled(x) + offset.x, y: scaled(y) + offset.y, width: scaled(width), height: scaled(height) };
}

export function fromScreen({ scale, offset }: Placement, { x, y }: Point): Point {
  return { x: (x - offset.x) / scale, y: (y - offset.y) / scale };
}

/** Toolkits report their own units, whose size shows in the width of the window. */
function usualPlacement({ area }: WindowInfo, extents: Rect, program: Program): Placement {
  const step = program.toolkit === 'gtk' ? 1 : 0.25;
  const scale = Math.max(1, step * Math.round(area.width / Math.max(1, extents.width) / step - 0.1));
  if (!program.isWindowRelative) return { scale, offset: { x: 0, y: 0 } };
  // What the window manager adds is a border all round, and a title bar.
  const border = Math.round((area.width - extents.width * scale) / 2);
  const top = area.height - extents.height * scale - border;
  return { scale, offset: { x: area.x + border - extents.x * scale, y: area.y + top - extents.y * scale } };
}

function overlap(a: Rect, b: Rect): number {
  const shared = intersection(a, b);
  return shared ? areaOf(shared) / Math.max(areaOf(a), areaOf(b)) : 0;
}

export async function findToplevel(
  programs: readonly Program[],
  window: WindowInfo,
  place?: Place,
): Promise<Toplevel | undefined> {
  const candidates = await Promise.all(
    programs.map(async (program) => {
      const nodes = await Promise.all((await program.root.children()).map((child) => nodeOf(child)));
      const showing = nodes.filter(({ states }) => has(states, 'showing'));
      const names = await Promise.all(showing.map(({ object }) => object.name()));
      return showing.map((node, index) => {
        const placement = place?.(window, node.extents, program) ?? usualPlacement(window, node.extents, program);
        const fit = overlap(toScreen(placement, node.extents), window.area);
        const isNamed = names[index] !== '' && names[index].startsWith(window.title);
        const score = 4 * fit + Number(isNamed) + Number(has(node.states, 'active') === window.isFocused) / 2;
        const popups = showing.filter((other) => other !== node && POPUPS.has(other.role));
        return { program, node, placement, popups, score: fit >= (isNamed ? 0.2 : LEAST_OVERLAP) ? score : 0 };
      });
    }),
  );
  return candidates
    .flat()
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)[0];
}
