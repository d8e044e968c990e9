// Checks a tree against the pixels. A browser reports new places late, and a toolkit may report wrong ones.
import { centerOf, contains, grown, intersection, type Point } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { Element, OcrElement } from './element.ts';
import { resembles } from './merge.ts';
import { RowIndex } from './row-index.ts';

/**
 * `shifted`: several texts show at one and the same distance from their places. `misplaced`: most texts show elsewhere.
 * `differs`: most places show other texts.
 */
export type Agreement = 'agrees' | 'shifted' | 'misplaced' | 'differs';

const SHOW_THEIR_NAMES = ['button', 'link', 'label', 'heading', 'checkbox', 'cell'];
const MIN_WITNESSES = 3;
const MAX_SAMPLES = 60;
const SURE_CONFIDENCE = 0.85;
const TOLERANCE = 4;

export function agreementOf(fromTree: readonly Element[], readings: readonly OcrElement[]): Agreement {
  if (readings.length === 0) return 'agrees';
  const texts = fromTree.filter(
    ({ kind, name, value, visibility }) =>
      visibility === 'visible' &&
      SHOW_THEIR_NAMES.includes(kind) &&
      value === undefined &&
      name.length > 2 &&
      name.length < 80,
  );
  if (texts.length === 0) return 'agrees';
  const readByText = Map.groupBy(readings, ({ text }) => foldText(text));
  const namedAlike = Map.groupBy(fromTree, ({ name }) => foldText(name));
  const index = new RowIndex(readings);
  const shifts: Point[] = [];
  let agreeing = 0;
  let differing = 0;
  const step = Math.ceil(texts.length / MAX_SAMPLES);
  for (const element of texts.filter((_, at) => at % step === 0)) {
    const { box, name, kind } = element;
    const there = index.across(box).filter((read) => read.text !== '' && intersection(read.box, box));
    if (there.some(({ text }) => resembles(element, text) || resembles({ name: text }, name))) {
      agreeing++;
      continue;
    }
    // An icon button's name does not show, so what is read on it, or the same word elsewhere, proves nothing.
    if (kind === 'button' && box.width < 2 * box.height) continue;
    const [elsewhere, another] = readByText.get(foldText(name)) ?? [];
    const isExplained = ({ box: place }: Element): boolean => contains(grown(place, 2), centerOf(elsewhere.box));
    if (elsewhere && !another && !namedAlike.get(foldText(name))?.some(isExplained))
      shifts.push({ x: centerOf(elsewhere.box).x - centerOf(box).x, y: centerOf(elsewhere.box).y - centerOf(box).y });
    else if (there.some(({ confidence }) => confidence >= SURE_CONFIDENCE)) differing++;
  }
  if (shifts.length >= MIN_WITNESSES && shifts.length > agreeing) return 'misplaced';
  const heights = shifts.map(({ y }) => y).sort((a, b) => a - b);
  if (heights.some((y, at) => y - heights[at - 1] <= TOLERANCE)) return 'shifted';
  return differing >= MIN_WITNESSES && differing > agreeing / 2 ? 'differs' : 'agrees';
}
