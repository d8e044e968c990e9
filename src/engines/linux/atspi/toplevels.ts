// Finds a window among its program's top-level objects, and maps their coordinates to the screen.
import { areaOf, intersection, type Point, type Rect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { type Node, nodeOf } from './node.ts';
import type { Program } from './registry.ts';
import { type Placement, placeOnSurface } from './surface.ts';
import { has, roleSet } from './vocabulary.ts';

export interface Toplevel {
  readonly program: Program;
  readonly node: Node;
  readonly placement: Placement;
  /** The program's open menus and tooltips. */
  readonly popups: readonly Node[];
}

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

export async function findToplevel(programs: readonly Program[], window: WindowInfo): Promise<Toplevel | undefined> {
  const candidates = await Promise.all(
    programs.map(async (program) => {
      const nodes = await Promise.all((await program.root.children()).map((child) => nodeOf(child)));
      const showing = nodes.filter(({ states }) => has(states, 'showing'));
      const names = await Promise.all(showing.map(({ object }) => object.name()));
      return Promise.all(
        showing.map(async (frame, index) => {
          const isNamed = names[index] !== '' && names[index].startsWith(window.title);
          const signs = Number(isNamed) + Number(has(frame.states, 'active') === window.isFocused) / 2;
          const popups = showing.filter((other) => other !== frame && POPUPS.has(other.role));
          if (window.content) {
            // Any window of the right size would fit, so another title rules one out.
            const placed = (isNamed || !names[index]) && (await placeOnSurface(frame, window.content, program.toolkit));
            return placed ? { program, ...placed, popups: placed.node === frame ? popups : [], score: 1 + signs } : [];
          }
          const placement = usualPlacement(window, frame.extents, program);
          const fit = overlap(toScreen(placement, frame.extents), window.area);
          const score = 4 * fit + signs;
          return fit >= (isNamed ? 0.2 : LEAST_OVERLAP) ? { program, node: frame, placement, popups, score } : [];
        }),
      );
    }),
  );
  const [best, second] = candidates.flat(2).sort((a, b) => b.score - a.score);
  return window.content && best?.score === second?.score ? undefined : best;
}
