// What lies over what inside one window.
import { setTimeout as sleep } from 'node:timers/promises';
import { centerOf, contains, grown, intersection, type Point, sameRect } from '../../../base/geometry.ts';
import { lineageOf, type Node, nodeOf } from './node.ts';
import { AtRole, has, roleOf, roleSet } from './vocabulary.ts';
import type { Branch } from './walk.ts';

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
const MOST_HIT_TESTS = 12;
const HIT_TEST_MS = 12;
const DECORATION_MARGIN = 6;

function ancestorsOf(branch: Branch): Branch[] {
  return branch.parent ? [branch, ...ancestorsOf(branch.parent)] : [branch];
}

/** Native toolkits' own hit tests ignore the order of drawing, but their popovers say that they are modal. */
export function overlaysAmong(branches: readonly Branch[]): (branch: Branch, point: Point) => boolean {
  const overlays = branches.filter(
    ({ parent, page, role, states }) => parent && !page && (has(states, 'modal') || OVERLAYS.has(role)),
  );
  return (branch, point) =>
    !branch.isInPopup &&
    overlays.some(
      (overlay) =>
        contains(overlay.extents, point) &&
        !ancestorsOf(branch).includes(overlay) &&
        !ancestorsOf(overlay).includes(branch),
    );
}

/** Asks a page what a click at the point would reach. */
export async function isCoveredInPage(page: Node, target: Node, point: Point): Promise<boolean> {
  // Chromium answers with a guess, and has the truth ready for the next time.
  await page.object.childAt(point);
  await sleep(HIT_TEST_MS);
  const hit = await page.object.childAt(point);
  if (!hit || hit.key === target.object.key) return false;
  const [hitLine, ownLine] = await Promise.all([lineageOf(hit), lineageOf(target.object)]);
  const own = new Set(ownLine.map(({ key }) => key));
  const shared = hitLine.findIndex(({ key }) => own.has(key));
  if (hitLine[shared]?.key === target.object.key) return false;
  // The click would fall through to what holds it: it has just moved, or is a link whose lines leave this point out.
  if (shared === 0)
    return CLICKABLE.has(target.role) && has(target.states, 'enabled') && (await nodeOf(hit)).role !== AtRole.label;
  // A drawn tick, a placeholder or a label passes the click on to its control.
  const cover = await nodeOf(hitLine.at(Math.max(shared, 0) - 1) ?? hit);
  const kept = intersection(cover.extents, grown(target.extents, DECORATION_MARGIN));
  const isInert = ['label', 'icon', undefined].includes(roleOf(cover.role, cover.states));
  return !(cover.role === AtRole.label || (isInert && kept && sameRect(kept, cover.extents)));
}

/** Of the controls of pages, those that something lies over. One hit test speaks for all that a box overlaps in one part. */
export async function coveredInPages(controls: readonly Branch[], all: readonly Branch[]): Promise<Set<Branch>> {
  const boxes = all.filter(({ page, role, shown }) => page && shown && !INLINE.has(role));
  const groups = new Map<string, Branch[]>();
  for (const control of controls) {
    if (!control.page || !control.shown) continue;
    const [point, own] = [centerOf(control.shown), ancestorsOf(control)];
    const strangers = boxes.filter(
      (box) => contains(box.extents, point) && !own.includes(box) && !ancestorsOf(box).includes(control),
    );
    if (strangers.length === 0) continue;
    const outermost = strangers.filter(({ parent }) => !parent || !strangers.includes(parent));
    const theirs = ancestorsOf(outermost[0]);
    const part = own.findLast((ancestor) => !theirs.includes(ancestor) && ancestor.parent !== undefined);
    // Siblings under one backdrop share their fate.
    const key = `${outermost.map(({ id }) => id)} ${part?.parent?.id}`;
    groups.set(key, [...(groups.get(key) ?? []), control]);
  }
  const covered = new Set<Branch>();
  for (const group of [...groups.values()].sort((a, b) => b.length - a.length).slice(0, MOST_HIT_TESTS)) {
    const isCovered = ({ page, shown, ...node }: Branch): Promise<boolean> | false =>
      page !== undefined && shown !== undefined && isCoveredInPage(page, node, centerOf(shown));
    const [first, last] = [group[0], group[group.length - 1]];
    if ((await isCovered(first)) && (first === last || (await isCovered(last))))
      for (const member of group) covered.add(member);
  }
  return covered;
}
