// What a snapshot says about the things that it does not list.
import { quote } from '../../base/errors.ts';
import type { Control } from '../accessibility.ts';
import type { Survey } from '../elements/survey.ts';

const MAX_SCROLL_NOTES = 4;
/** Less than this share of a pane's height is not worth scrolling for. */
const MIN_HIDDEN_SHARE = 0.05;

function coverNote({ view: { window, stack }, elements }: Survey): string[] {
  const count = elements.filter(({ visibility, isUnlisted }) => visibility === 'covered' && !isUnlisted).length;
  const leftOut = count > 0 && `${count} covered ${count === 1 ? 'element is' : 'elements are'} left out.`;
  const blocker = window && stack.blockerOf(window);
  const cause = blocker ? `The dialog ${quote(blocker.title)} blocks it.` : window && stack.coverNote(window);
  const note = [cause, leftOut].filter(Boolean).join(' ');
  return note ? [note] : [];
}

function scrollNote({ name, rowCount, scroll, area, id }: Control, all: readonly Control[]): string[] {
  const subject = name ? quote(name, 40) : undefined;
  if (rowCount !== undefined) {
    const isInside = ({ ancestors }: Control): boolean => ancestors?.some((ancestor) => ancestor.id === id) ?? false;
    const rows = new Set(all.filter(isInside).map((control) => control.cell?.row ?? control.area.y));
    const numbers = all.filter(isInside).flatMap(({ cell }) => (cell ? cell.row + 1 : []));
    const isWhole =
      numbers.length > 0 ? Math.min(...numbers) <= 1 && Math.max(...numbers) >= rowCount : rows.size >= rowCount;
    const shown = numbers.length > 0 ? `, and ${Math.min(...numbers)} to ${Math.max(...numbers)} show` : '';
    return isWhole ? [] : [`${subject ?? 'A list'} has ${rowCount} rows${shown}.`];
  }
  if (!scroll || area.height <= 0) return [];
  const heights = { above: scroll.top, below: scroll.contentHeight - scroll.top - area.height };
  const parts = Object.entries(heights)
    .filter(([, hidden]) => hidden > MIN_HIDDEN_SHARE * area.height)
    .map(([side, hidden]) => `${(hidden / area.height).toFixed(1)} ${side}`);
  return parts.length > 0 ? [`${subject ?? 'A pane'} has more, in its own heights: ${parts.join(', ')}.`] : [];
}

export function notesOn(look: Survey): string[] {
  const { controls } = look;
  const scrolling = controls.filter(({ shown, rowCount, scroll }) => shown && (rowCount !== undefined || scroll));
  const scrollNotes = new Set(scrolling.flatMap((control) => scrollNote(control, controls)));
  return [...coverNote(look), ...look.notes, ...[...scrollNotes].slice(0, MAX_SCROLL_NOTES)];
}
