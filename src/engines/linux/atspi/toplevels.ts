// Finds a window among its program's top-level objects.
import { sameRect } from '../../../base/geometry.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import { hasSize } from '../../tree/branch.ts';
import { type Facts, factsOf, isGone, type Node, rootNode } from './node.ts';
import { isUnmoved, type Placement, placeWindow } from './placement.ts';
import type { Program } from './registry.ts';
import { placeOnSurface } from './surface.ts';
import { has, roleSet } from './vocabulary.ts';

export interface Toplevel {
  readonly program: Program;
  readonly node: Node;
  /** The window as it was when its placement was checked. */
  readonly window: WindowInfo;
}

const POPUPS = roleSet('window', 'menu', 'popupMenu', 'toolTip');

/** Java tells no place for a window, but does for the one pane that fills it. */
async function withPlace(frame: Facts): Promise<Facts> {
  const [pane] = hasSize(frame.extents) ? [] : await frame.object.children();
  return pane ? { ...(await factsOf(pane)), role: frame.role, name: frame.name, states: frame.states } : frame;
}

async function showingToplevels(program: Program): Promise<Facts[]> {
  const all = await Promise.all((await program.root.children()).map((child) => factsOf(child)));
  return Promise.all(all.filter(({ states }) => has(states, 'showing')).map(withPlace));
}

/** The program's open menus and tooltips. */
export async function popupsOf({ program, node }: Toplevel): Promise<Node[]> {
  const others = (await program.root.children()).filter(({ key }) => key !== node.id);
  const all = await Promise.all(others.map((other) => factsOf(other)));
  const popups = all.filter(({ role, states }) => POPUPS.has(role) && has(states, 'showing'));
  return popups.map((popup) => rootNode(popup, node.placement));
}

interface Candidate {
  readonly placement: Placement;
  readonly score: number;
}

async function judge(frame: Facts, window: WindowInfo, program: Program): Promise<Candidate | undefined> {
  const isNamed = frame.name !== '' && frame.name.startsWith(window.title);
  const placement = window.content
    ? await placeOnSurface(frame, window.content)
    : placeWindow(frame.extents, window, program.isWindowRelative);
  if (!placement) return undefined;
  const isInPlace = !window.content && !program.isWindowRelative && isUnmoved(placement);
  // Any window of the right size fits, so where the place is no evidence, another title rules one out.
  if (!isInPlace && !isNamed && frame.name !== '') return undefined;
  const hasSameFocus = has(frame.states, 'active') === window.isFocused;
  return { placement, score: 4 * Number(isInPlace) + 2 * Number(isNamed) + Number(hasSameFocus) };
}

/** Undefined if none fits the window's geometry, or if two fit equally well. */
export async function findToplevel(programs: readonly Program[], window: WindowInfo): Promise<Toplevel | undefined> {
  const candidates = programs.map(async (program) => {
    const judged = (await showingToplevels(program)).map(async (frame) => {
      const candidate = await judge(frame, window, program);
      return candidate ? [{ program, node: rootNode(frame, candidate.placement), score: candidate.score }] : [];
    });
    return (await Promise.all(judged)).flat();
  });
  const [best, second] = (await Promise.all(candidates)).flat().sort((a, b) => b.score - a.score);
  return best && best.score !== second?.score ? { program: best.program, node: best.node, window } : undefined;
}

/** Whether the window has kept its process and its geometry, so that an earlier placement may still hold. */
export function isUnchanged({ window: then }: Toplevel, now: WindowInfo): boolean {
  const hasSameContent =
    then.content && now.content
      ? then.content.scale === now.content.scale && sameRect(then.content.area, now.content.area)
      : then.content === now.content;
  return then.pid === now.pid && sameRect(then.area, now.area) && hasSameContent;
}

/** The same as it is now, if the program still reports the geometry that the placement was checked against. */
export async function refreshed(toplevel: Toplevel): Promise<Toplevel | undefined> {
  const { node } = toplevel;
  const now = await factsOf(node.object);
  const holds = !isGone(now) && has(now.states, 'showing') && sameRect(now.extents, node.extents);
  return holds ? { ...toplevel, node: { ...node, childCount: now.childCount } } : undefined;
}
