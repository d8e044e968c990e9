// What OCR sees has no identity of its own, so it is known again by its text and its row.
import type { Frame } from '../../base/frame.ts';
import { centerOf, contains, type Point } from '../../base/geometry.ts';
import type { Element } from '../../vision/elements.ts';
import { isBlockCaret, isSameShape, shapeOf } from '../../vision/shape.ts';
import type { Stack } from '../stack.ts';
import { folded, type Item, type Sighting } from './item.ts';

type Look = Pick<Sighting, 'text' | 'shape'>;

const SAME_PLACE = 4;

const looksAlike = (a: Look, b: Look): boolean =>
  a.text === b.text && (a.shape && b.shape ? isSameShape(a.shape, b.shape) : a.shape === b.shape);

/** A caret at either end reads as a bar. */
const withoutCaret = (text: string): string => text.replace(/^\|\s*|\s*\|$/g, '') || text;

/** `elements` are in reading order. */
export function sightedItems(elements: readonly Element[], frame: Frame, stack: Stack): Item[] {
  const seen = elements
    .filter(({ text, box }) => text.length > 1 || !isBlockCaret(frame, box))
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
