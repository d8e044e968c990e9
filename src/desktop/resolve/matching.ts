// Finds every place in a look that matches a text, whether the tree names it or OCR reads it.
import { areaOf, contains, grown, type Point, type Rect } from '../../base/geometry.ts';
import type { Kind } from '../../vision/kinds/classify.ts';
import { foldText } from '../../vision/match/folding.ts';
import { parseQuery, type Query } from '../../vision/match/query.ts';
import { findMatches, matchText, type Match as OcrMatch } from '../../vision/match/search.ts';
import type { Role } from '../accessibility.ts';
import { CONTAINERS, type Element, isTextField, MAX_SHOWN_LENGTH } from '../elements/element.ts';
import { elementOfReading, pixelAt } from '../elements/from-pixels.ts';
import { resembles } from '../elements/merge.ts';
import { CLOSENESS, type Closeness, standsAlone, WantedName } from '../elements/names.ts';
import type { Survey } from '../elements/survey.ts';

export interface Wanted {
  readonly name: WantedName;
  /** Absent for a name without a letter or a digit, which only a tree can have. */
  readonly query?: Query;
  readonly isExact: boolean;
}

/**
 * How much of an element matches, best first: its whole name, its whole value, some whole words of either, or a stretch
 * that is joined to more, such as "report.pdf" in "report.pdf.exe".
 */
export const EXTENTS = ['name', 'value', 'words', 'joined'] as const;
export type Extent = (typeof EXTENTS)[number];

export interface Match {
  readonly element: Element;
  readonly extent: Extent;
  readonly closeness: Closeness;
  /** The text that matched, as the screen has it. */
  readonly text: string;
  /** Where OCR read it. Absent for a name that does not show, and in a look without OCR. */
  readonly shown?: { readonly box: Rect; readonly point: Point; readonly confidence: number };
  /** It is in a title bar, or cut by a menu, and so is not one of the look's elements. */
  readonly isStray?: boolean;
  /** What `near` found in its row. */
  readonly anchor?: Match;
}

/** The text tools' coarser word for each role. */
const KIND_OF_ROLE: Partial<Record<Role, Kind>> = {
  button: 'button',
  toggle: 'button',
  select: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  input: 'input',
  password: 'input',
  slider: 'input',
  menu: 'menu',
  'menu-item': 'menu-item',
  icon: 'icon',
};

export const coarseKindOf = ({ kind, ocr }: Element): Kind => ocr?.kind ?? KIND_OF_ROLE[kind] ?? 'label';

export function wantedOf(text: string, { exact = false, fuzzy = false }: { exact?: boolean; fuzzy?: boolean }): Wanted {
  const query = foldText(text) === '' ? undefined : parseQuery(text, fuzzy && !exact);
  return { name: new WantedName(text, exact), query, isExact: exact };
}

function wholeMatch(element: Element, { name, query }: Wanted): Match | undefined {
  const valueSource = { kind: element.kind, source: element.control ? 'tree' : 'ocr' } as const;
  const byName = name.closenessTo(element.name, element);
  if (byName !== undefined) return { element, extent: 'name', closeness: byName, text: element.name };
  const byValue = name.closenessTo(element.value?.trim() ?? '', valueSource);
  if (byValue !== undefined) return { element, extent: 'value', closeness: byValue, text: element.value ?? '' };
  const isMisspelt =
    element.control && query?.allowedEdits && element.name.length < MAX_SHOWN_LENGTH && matchText(element.name, query);
  return isMisspelt ? { element, extent: 'name', closeness: CLOSENESS.fuzzy, text: element.name } : undefined;
}

function extentOf({ isWhole, line, start, end }: OcrMatch): Extent {
  if (isWhole) return 'name';
  return standsAlone(line, start, end) ? 'words' : 'joined';
}

/** The smallest element that the matched words lie on. */
function holderOf({ center }: OcrMatch, elements: readonly Element[]): Element | undefined {
  const isOn = ({ box, kind, control, ocr }: Element): boolean =>
    !CONTAINERS.has(kind) && contains(control ? grown(box, 1) : (ocr?.box ?? box), center);
  return elements.filter(isOn).sort((a, b) => areaOf(a.box) - areaOf(b.box))[0];
}

/** What a reading by OCR adds to the element that it lies on. The tree's text overrules OCR's. */
function matchOfReading(read: OcrMatch, holder: Element, wanted: Wanted): Omit<Match, 'element'> | undefined {
  const closeness = read.edits > 0 ? CLOSENESS.fuzzy : CLOSENESS.relaxed;
  const extent = extentOf(read);
  const text = `${holder.name} ${holder.value ?? ''}`;
  const isKnownToTree =
    holder.control &&
    holder.source === 'tree' &&
    text.length < MAX_SHOWN_LENGTH &&
    (resembles(holder, read.element.text) || holder.kind === 'password');
  if (!isKnownToTree)
    return { extent: extent === 'name' && isTextField(holder) ? 'value' : extent, closeness, text: read.text };
  if (wanted.name.isPartOf(text)) return { extent: 'words', closeness: CLOSENESS.relaxed, text: read.text };
  // The tree has a sentence in pieces where a word of it is bold or a link, and knows no misspellings within a text.
  const goesOn = read.box.width > holder.box.width + holder.box.height || read.box.height > 1.5 * holder.box.height;
  if (goesOn || (read.edits > 0 && extent !== 'name'))
    return { extent: extent === 'joined' ? extent : 'words', closeness, text: read.text };
  return extent === 'joined' ? { extent, closeness, text: read.text } : undefined;
}

/** Every match among the elements, which are those of the survey that the caller allows, in their order. */
export function matchesIn(survey: Survey, elements: readonly Element[], wanted: Wanted): Match[] {
  const whole = new Map(
    elements.flatMap((element) => wholeMatch(element, wanted) ?? []).map((match) => [match.element, match]),
  );
  const further: Match[] = [];
  for (const read of wanted.query ? findMatches(survey.readings, wanted.query) : []) {
    if (wanted.isExact && wanted.name.closenessTo(read.text, { kind: 'label', source: 'ocr' }) === undefined) continue;
    const shown = { box: read.box, point: pixelAt(read.center), confidence: read.element.confidence };
    const holder = holderOf(read, elements);
    const known = holder && whole.get(holder);
    if (known) {
      whole.set(known.element, { ...known, shown: known.shown ?? shown });
      continue;
    }
    const element = holder ?? elementOfReading(read.element, survey.view.stack);
    const match = matchOfReading(read, element, wanted);
    if (match) further.push({ ...match, element, shown, isStray: !holder });
  }
  const hasMatch = new Set([...whole.keys(), ...further.map(({ element }) => element)]);
  for (const element of elements) {
    const holdsWords = !hasMatch.has(element) && element.control && !CONTAINERS.has(element.kind);
    if (holdsWords && [element.name, element.value ?? ''].some((text) => wanted.name.isPartOf(text)))
      further.push({ element, extent: 'words', closeness: CLOSENESS.relaxed, text: wanted.name.text });
  }
  const order = new Map(elements.map((element, index) => [element, index]));
  const placeOf = ({ element }: Match): number => order.get(element) ?? elements.length;
  return [...whole.values(), ...further].sort((a, b) => placeOf(a) - placeOf(b));
}

/** What has a name but shows no text counts as an icon too. */
export function isOfKind({ element, shown }: Match, kind: string | undefined, hasOcr: boolean): boolean {
  if (kind === undefined || element.kind === kind || coarseKindOf(element) === kind) return true;
  return kind === 'icon' && hasOcr && !shown;
}

/** Where the text that matched is, or else its element. */
export const boxOf = ({ shown, element }: Match): Rect => shown?.box ?? element.box;
