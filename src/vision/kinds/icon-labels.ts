// Toolbars and side bars draw no outline around their controls. An icon with its text is all there is to see.
import { bottom, centerOf, type Rect, right, sharedRows } from '../../base/geometry.ts';
import type { Phrase } from '../phrases.ts';
import { chainsOf, haveLikeSize } from './chains.ts';

/** A shorter list with icons is as likely to be a legend or a summary. */
const MIN_SIDE_BAR_ITEMS = 5;

/** The caption of a toolbar's button, or of an icon on the desktop. */
export function hasIconAbove({ box, size, readings: [words] }: Phrase, icons: readonly Rect[]): boolean {
  return (
    words.length <= 3 &&
    icons.some((icon) => {
      const gap = box.y - bottom(icon);
      return (
        icon.height > 1.3 * size &&
        gap >= 0 &&
        gap < 1.2 * size &&
        Math.abs(centerOf(icon).x - centerOf(box).x) < 0.5 * size
      );
    })
  );
}

/** The items of a side bar for navigation: a loose column of texts, each after an icon. A list of files is tighter. */
export function sideBarItems(phrases: readonly Phrase[], icons: readonly Rect[]): Phrase[] {
  const hasIconBefore = ({ box, size }: Phrase): boolean =>
    icons.some(
      (icon) => icon.x < box.x && box.x - right(icon) < 2.2 * size && sharedRows(icon, box) > 0.6 * box.height,
    );
  const columns = chainsOf(
    phrases.toSorted((a, b) => a.box.y - b.box.y),
    (before, next) =>
      Math.abs(before.box.x - next.box.x) <= 2 &&
      haveLikeSize(before, next) &&
      next.box.y - before.box.y < 7 * before.size,
    MIN_SIDE_BAR_ITEMS,
  );
  const isLoose = (column: readonly Phrase[]): boolean =>
    column.every((item, at) => at === 0 || item.box.y - column[at - 1].box.y > 2.2 * item.size);
  return columns
    .filter((column) => isLoose(column) && column.filter(hasIconBefore).length >= 0.75 * column.length)
    .flat();
}
