// What OCR sees has no identity of its own, so it is known again by its text and its row.
import type { Frame } from '../../base/frame.ts';
import { centerOf, contains, grown, intersection, type Point } from '../../base/geometry.ts';
import type { Element } from '../../vision/elements.ts';
import { isBlockCaret, isSameShape, partsOf, shapeOf } from '../../vision/shape.ts';
import type { Stack } from '../windows/stack.ts';
import { folded, type Item, type Sighting } from './item.ts';

type Look = Pick<Sighting, 'text' | 'shape'>;

const SAME_PLACE = 4;
/** In widths of a letter. */
const WIDE_SPACE = 1.55;

const looksAlike = (a: Look, b: Look): boolean =>
  a.text === b.text && (a.shape && b.shape ? isSameShape(a.shape, b.shape) : a.shape === b.shape);

/** A caret at either end reads as a bar. */
const withoutCaret = (text: string): string => text.replace(/^\|\s*|\s*\|$/g, '') || text;

/** The titles of a tight menu bar, or captions side by side, read as one phrase with wide spaces throughout. */
function apart(element: Element, frame: Frame): Element[] {
  const words = element.text.split(' ');
  if (words.length < 2 || element.toggle || element.kind === 'input') return [element];
  const { parts, gap } = partsOf(frame, element.box, words.length);
  const letterWidth = parts.reduce((sum, { width }) => sum + width, 0) / words.join('').length;
  return gap > WIDE_SPACE * letterWidth ? parts.map((box, at) => ({ ...element, text: words[at], box })) : [element];
}

/** A window's title and buttons, a caret, an icon found twice, and what a menu cuts in half. */
function isNoise({ text, box }: Element, previous: Element | undefined, frame: Frame, stack: Stack): boolean {
  const centre = centerOf(box);
  if (text === '' && previous?.text === '' && contains(previous.box, centre)) return true;
  if (text.length < 2 && isBlockCaret(frame, box)) return true;
  if (stack.popupAt(centre)) return false;
  const { area, titleBarHeight = 0 } = stack.windowAt(centre) ?? {};
  return (
    (area && centre.y < area.y + titleBarHeight) ||
    stack.popups.some((popup) => intersection(popup.area, grown(box, 1)))
  );
}

/** `elements` are in reading order. */
export function sightedItems(elements: readonly Element[], frame: Frame, stack: Stack): Item[] {
  const seen = elements
    .flatMap((element) => apart(element, frame))
    .filter((element, index, all) => !isNoise(element, all[index - 1], frame, stack))
    .map((element) => {
      const name = withoutCaret(element.text);
      const { x, y } = centerOf(element.toggle?.box ?? element.box);
      const point = { x: Math.floor(x), y: Math.floor(y) };
      const window = stack.windowAt(point);
      const look: Look = name ? { text: folded(name) || name } : { text: '', shape: shapeOf(frame, element.box) };
      return { element, name, point, look, window: window?.isUnplaced ? undefined : window };
    });
  const byText = Map.groupBy(seen, ({ look }) => look.text);
  const rows = Map.groupBy(seen, ({ point }) => point.y >> 5);
  return seen.map(({ element: { kind, box, toggle }, name, point, look, window }) => {
    const row = [-1, 0, 1]
      .flatMap((step) => rows.get((point.y >> 5) + step) ?? [])
      .filter((other) => other.window === window && contains({ ...box, x: other.point.x }, other.point))
      .sort((a, b) => a.point.x - b.point.x);
    const textsWhere = (holds: (x: number) => boolean): string =>
      row.flatMap((other) => (holds(other.point.x) && other.look.text) || []).join(' ');
    const sighting = {
      ...look,
      before: textsWhere((x) => x < point.x),
      after: textsWhere((x) => x > point.x),
      hasTwins:
        byText
          .get(look.text)
          ?.some((other) => other.look !== look && other.window === window && looksAlike(other.look, look)) ?? false,
    };
    return { kind, name, states: toggle?.isChecked ? ['checked'] : [], box, point, window, sighting };
  });
}

const inWindow = ({ point, window }: Item): Point => ({
  x: point.x - (window?.area.x ?? 0),
  y: point.y - (window?.area.y ?? 0),
});

/** The same thing among later items, if that is beyond doubt. */
export function follow(old: Item, later: readonly Item[]): Item | undefined {
  const was = old.sighting;
  if (!was) return undefined;
  const alike = later.filter(
    ({ window, sighting }) => window?.id === old.window?.id && sighting && looksAlike(was, sighting),
  );
  if (!was.hasTwins && alike.length === 1) {
    // "Delete" after another name is another row's.
    const before = alike[0].sighting?.before ?? '';
    return before === '' || before.includes(was.before) ? alike[0] : undefined;
  }
  const inRow = alike.filter(({ sighting }) => sighting?.before === was.before && sighting.after === was.after);
  const place = inWindow(old);
  const unmoved = inRow.find(
    (item) => Math.hypot(inWindow(item).x - place.x, inWindow(item).y - place.y) <= SAME_PLACE,
  );
  return unmoved ?? (inRow.length === 1 && was.before + was.after !== '' ? inRow[0] : undefined);
}
