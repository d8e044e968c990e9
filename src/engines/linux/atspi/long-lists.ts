// Finds the children that show among thousands, without asking each.
import { bottom, intersection, type Rect } from '../../../base/geometry.ts';
import { MAX_CONTROLS } from '../../../desktop/accessibility.ts';
import { hasSize } from '../../tree/branch.ts';
import type { Address } from '../dbus-message.ts';
import type { Accessible } from './accessible.ts';
import { areaOf, NOWHERE, type Node, stateSetOf } from './node.ts';
import { BLOCK, range, showingAround } from './ranges.ts';
import { has, SHOWING_STATES } from './vocabulary.ts';

/** A node's children by index. */
export interface ChildList {
  readonly length: number;
  at(index: number): Promise<Accessible | undefined>;
  /** The indexes of those that may show, in order. The first and the last are among them, to tell how far they reach. */
  inView(view: Rect): Promise<number[]>;
}

const FEW_CHILDREN = 200;
/** Chromium takes time that grows with the square of the number to list them all, and answers nothing meanwhile. */
const MAX_LISTED_BY_CHROMIUM = 1500;
const MAX_LISTED = 200_000;
const MAX_SAMPLES = 1500;
const COARSE_SAMPLES = 32;
const MATCH_ALL = 1;
const IN_ORDER = 1;

const sorted = (indexes: readonly number[]): number[] => [...new Set(indexes)].sort((a, b) => a - b);

function remembering<T>(ask: (index: number) => Promise<T>): (index: number) => Promise<T> {
  const answers = new Map<number, Promise<T>>();
  return (index) => {
    const answer = answers.get(index) ?? ask(index);
    answers.set(index, answer);
    return answer;
  };
}

/** Expands each visible seed to all the visible children around it. */
async function grownFrom(
  seeds: readonly number[],
  count: number,
  shows: (index: number) => Promise<boolean>,
): Promise<number[]> {
  const verdicts = await Promise.all(seeds.map(shows));
  const found = new Set<number>();
  for (const seed of seeds.filter((_, at) => verdicts[at])) {
    if (found.size >= MAX_CONTROLS || found.has(seed)) continue;
    for (const index of await showingAround(seed, count, shows)) found.add(index);
  }
  return [...found];
}

/** One request, which programs that use ATK answer. It must not descend: in a spreadsheet that would never return. */
async function showingByCollection(parent: Accessible, children: readonly Accessible[]): Promise<number[] | undefined> {
  const rule = [SHOWING_STATES, MATCH_ALL, {}, MATCH_ALL, [], MATCH_ALL, [], MATCH_ALL, false];
  const signature = '(aiia{ss}iaiiasib)uib';
  const found = await parent.ask<Address[]>('Collection.GetMatches', signature, rule, IN_ORDER, MAX_CONTROLS, false);
  const paths = new Set(found?.map(([, path]) => path));
  return found && children.flatMap(({ address: [, path] }, index) => (paths.has(path) ? index : []));
}

/**
 * The visible children are adjacent, so sampling finds them. Qt calls all of them visible, so their places are checked
 * too.
 */
function showingBySample({ placement }: Node, children: readonly Accessible[], view: Rect): Promise<number[]> {
  const shows = remembering(
    async (index) =>
      has(await stateSetOf(children[index]), 'showing') &&
      intersection(areaOf(placement, await children[index].extents()), view) !== undefined,
  );
  const stride = Math.max(BLOCK / 2, Math.ceil(children.length / MAX_SAMPLES));
  const samples = range(0, Math.ceil(children.length / stride)).map((at) => at * stride);
  return grownFrom([...samples, children.length - 1], children.length, shows);
}

/** A page's elements mostly follow each other downwards, so the view is sought between one above it and one below. */
async function showingByBisection({ placement }: Node, list: ChildList, view: Rect): Promise<number[]> {
  const areaAt = remembering(async (index) => areaOf(placement, (await (await list.at(index))?.extents()) ?? NOWHERE));
  const shows = async (index: number): Promise<boolean> => intersection(await areaAt(index), view) !== undefined;
  // A line break has no size, so its neighbours are tested in its place.
  async function isAbove(index: number): Promise<boolean> {
    const areas = await Promise.all(range(index, Math.min(list.length, index + 3)).map(areaAt));
    const area = areas.find(hasSize);
    return area !== undefined && bottom(area) <= view.y;
  }
  async function firstNotAbove(from: number, to: number): Promise<number> {
    const middle = (from + to) >> 1;
    if (middle === from) return to;
    return (await isAbove(middle)) ? firstNotAbove(middle, to) : firstNotAbove(from, middle);
  }
  const samples = range(0, COARSE_SAMPLES + 1).map((at) => Math.floor(((list.length - 1) * at) / COARSE_SAMPLES));
  const above = await Promise.all(samples.map(isAbove));
  const starts = await Promise.all(
    samples.flatMap((to, at) => (at > 0 && above[at - 1] && !above[at] ? firstNotAbove(samples[at - 1], to) : [])),
  );
  // What is fixed to the window usually stands at one end of the page.
  const blocks = [0, ...starts, list.length - BLOCK].flatMap((start) =>
    range(start, Math.min(list.length, start + BLOCK)),
  );
  return grownFrom([...blocks, ...samples], list.length, shows);
}

export async function childListOf(node: Node): Promise<ChildList> {
  const { object, childCount } = node;
  if (object.route.toolkit === 'chromium' && childCount > MAX_LISTED_BY_CHROMIUM) {
    const list: ChildList = {
      length: childCount,
      at: remembering((index) => object.related(object.ask('Accessible.GetChildAtIndex', 'i', index))),
      inView: async (view) => sorted([0, ...(await showingByBisection(node, list, view)), childCount - 1]),
    };
    return list;
  }
  const children = childCount > 0 && childCount <= MAX_LISTED ? await object.children() : [];
  return {
    length: children.length,
    at: async (index) => children[index],
    async inView(view) {
      if (children.length <= FEW_CHILDREN) return range(0, children.length);
      const showing = (await showingByCollection(object, children)) ?? (await showingBySample(node, children, view));
      return sorted([0, ...showing, children.length - 1]);
    },
  };
}
