// Input that did not change its target may have changed something else, which the caller then has to put right.
import { quote } from '../../base/errors.ts';
import { contentOf, describeElement, type Element } from '../elements/element.ts';
import { twinKey } from '../elements/rows.ts';
import type { Survey } from '../elements/survey.ts';
import { isSamePlace } from '../resolve/freshness.ts';

/** Without a tree, the keys go to another field if the target does not take the focus. */
function changedField(before: Survey, after: Survey, target: Element): string | undefined {
  const hasChanged = (now: Element): boolean =>
    before.visible.some((then) => then.ocr?.field && isSamePlace(then, now) && then.value !== now.value);
  const other = after.visible.find((now) => now.ocr?.field && !isSamePlace(now, target) && hasChanged(now));
  return other && `${describeElement(other)} now holds ${quote(other.value ?? '', 200)}`;
}

/** What each of the target's twins holds, by the text of its row. */
function contentsByRow({ visible, rows }: Survey, target: Element): Map<string, string> {
  const twins = visible.filter((other) => twinKey(other) === twinKey(target));
  return new Map(
    twins.flatMap((twin) => {
      const anchor = rows.anchorOf(twin);
      return anchor ? [[anchor.name, contentOf(twin)]] : [];
    }),
  );
}

/** A list may be sorted just as the input arrives. */
function changedTwin(before: Survey, after: Survey, target: Element): string | undefined {
  const [then, now] = [before, after].map((look) => contentsByRow(look, target));
  const ownRow = after.rows.anchorOf(target)?.name;
  const other = [...now].find(([row, content]) => row !== ownRow && (then.get(row) ?? content) !== content);
  return other && `the one near ${quote(other[0], 40)} is now ${other[1]}`;
}

/** Says what has changed in place of the target between two looks, if anything has. */
export const changedInstead = (before: Survey, after: Survey, target: Element): string | undefined =>
  changedTwin(before, after, target) ?? changedField(before, after, target);
