// What lies over what inside one window.
import { setTimeout as sleep } from 'node:timers/promises';
import { centerOf, contains, grown, intersection, type Point, sameRect } from '../../../base/geometry.ts';
import { lineageOf } from '../../tree/branch.ts';
import type { Branch } from '../../tree/source.ts';
import { factsOf, type Node, objectsAbove } from './node.ts';
import { fromScreen } from './placement.ts';
import { AtRole, has, roleOf, roleSet } from './vocabulary.ts';

/** A list's rows scroll away under its header. */
const OVERLAYS = roleSet('dialog', 'alert', 'notification', 'tableColumnHeader');
/** The boxes of wrapped text overlap without covering anything. */
const INLINE = roleSet('static', 'link', 'label');
const CLICKABLE = roleSet(
  'pushButton',
  'toggleButton',
  'link',
  'entry',
  'passwordText',
  'checkBox',
  'radioButton',
  'comboBox',
  'pageTab',
  'menuItem',
);
const MAX_HIT_TESTS = 12;
/** Chromium gives no sign of when its real answer to a hit test is ready. */
const HIT_TEST_MS = 12;
/** A page that has changed sends that answer only with its new tree, a few frames later. */
const CHANGED_PAGE_MS = 60;
const DECORATION_MARGIN = 6;

const areRelated = (a: Branch<Node>, b: Branch<Node>): boolean => lineageOf(a).includes(b) || lineageOf(b).includes(a);

/** Native toolkits' own hit tests ignore the order of drawing, but their popovers say that they are modal. */
export function overlaysAmong(branches: readonly Branch<Node>[]): (branch: Branch<Node>, point: Point) => boolean {
  const overlays = branches.filter(
    ({ parent, node: { page, role, states } }) => parent && !page && (has(states, 'modal') || OVERLAYS.has(role)),
  );
  return (branch, point) =>
    !branch.isInPopup && overlays.some((overlay) => contains(overlay.node.area, point) && !areRelated(branch, overlay));
}

/** Asks a control's page whether a click at a point of the screen would reach something else. */
export async function isCoveredInPage(target: Node, onScreen: Point, isChanging = false): Promise<boolean> {
  const { page } = target;
  if (!page) return false;
  const point = fromScreen(page.placement, onScreen);
  if (page.object.route.toolkit === 'chromium') {
    // Chromium answers with a guess, and has the truth ready for the next time.
    await page.object.childAt(point);
    await sleep(isChanging ? CHANGED_PAGE_MS : HIT_TEST_MS);
  }
  // Firefox takes the point in pixels, even where it tells places in larger units.
  const isGecko = page.object.route.toolkit === 'gecko';
  const hit = await page.object.childAt(isGecko ? fromScreen({ ...page.placement, scale: 1 }, onScreen) : point);
  if (!hit || hit.key === target.object.key) return false;
  const [hitLine, ownLine, hitExtents] = await Promise.all([
    objectsAbove(hit),
    objectsAbove(target.object),
    hit.extents(),
  ]);
  // If what was hit is not at the point, the browser took the point in other units, and its answer tells nothing.
  if (!contains(grown(hitExtents, 1), point)) return false;
  const own = new Set(ownLine.map(({ key }) => key));
  const shared = hitLine.findIndex(({ key }) => own.has(key));
  if (hitLine[shared]?.key === target.object.key) return false;
  // The click would fall through to what holds it: it has just moved, or is a link whose lines leave this point out.
  if (shared === 0)
    return CLICKABLE.has(target.role) && has(target.states, 'enabled') && (await factsOf(hit)).role !== AtRole.label;
  // A drawn tick, a placeholder or a label passes the click on to its control.
  const cover = await factsOf(hitLine.at(Math.max(shared, 0) - 1) ?? hit);
  const kept = intersection(cover.extents, grown(target.extents, DECORATION_MARGIN));
  const isInert = ['label', 'icon', undefined].includes(roleOf(cover.role, cover.states));
  return !(cover.role === AtRole.label || (isInert && kept && sameRect(kept, cover.extents)));
}

/** Groups the controls that other boxes overlap. Those in one container under the same boxes are covered alike. */
function overlappedGroups(controls: readonly Branch<Node>[], all: readonly Branch<Node>[]): Branch<Node>[][] {
  const boxes = all.filter(({ node, shown }) => node.page && shown && !INLINE.has(node.role));
  const groups = new Map<string, Branch<Node>[]>();
  for (const control of controls) {
    if (!control.node.page || !control.shown) continue;
    const point = centerOf(control.shown);
    const strangers = boxes.filter((box) => contains(box.node.area, point) && !areRelated(box, control));
    if (strangers.length === 0) continue;
    const outermost = strangers.filter(({ parent }) => !parent || !strangers.includes(parent));
    const theirs = lineageOf(outermost[0]);
    const container = lineageOf(control).find((ancestor) => theirs.includes(ancestor));
    const key = `${outermost.map(({ node }) => node.id)} ${container?.node.id}`;
    const group = groups.get(key) ?? [];
    group.push(control);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** Of the controls of pages, those that something lies over. The first and the last of a group are tested for all. */
export async function coveredInPages(
  controls: readonly Branch<Node>[],
  all: readonly Branch<Node>[],
): Promise<Branch<Node>[]> {
  const isCovered = async ({ node, shown }: Branch<Node>): Promise<boolean> =>
    shown !== undefined && isCoveredInPage(node, centerOf(shown));
  const covered: Branch<Node>[] = [];
  for (const group of overlappedGroups(controls, all).slice(0, MAX_HIT_TESTS)) {
    if ((await isCovered(group[0])) && (group.length === 1 || (await isCovered(group[group.length - 1]))))
      covered.push(...group);
  }
  return covered;
}
