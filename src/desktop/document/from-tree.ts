// Reads a whole document from the accessibility tree, and tells when the tree does not hold it.
import { areaOf, centerOf, contains, intersection, type Rect, right, sameRect } from '../../base/geometry.ts';
import {
  type Accessibility,
  type Control,
  type DocumentPart,
  type DocumentTree,
  MAX_DOCUMENT_MS,
  MAX_DOCUMENT_PARTS,
  type Tree,
} from '../accessibility.ts';
import type { WindowInfo } from '../window-info.ts';
import { markdownOf } from './markdown.ts';

export interface Subject {
  readonly window: WindowInfo;
  readonly area: Rect;
  /** The control to read, in place of the whole window. */
  readonly id?: string;
}

export interface TreeReading {
  /** Absent where there is no tree. */
  readonly text?: string;
  readonly parts?: readonly DocumentPart[];
  readonly notes: readonly string[];
  /** A large area whose text the tree does not hold, or holds only as far as it is in view. */
  readonly missing?: Rect;
  /** The areas in view that may show more than the tree tells, where none of them is `missing`. */
  readonly drawn?: readonly Rect[];
  /** The areas whose fields tell neither their labels nor their values. */
  readonly forms?: readonly Rect[];
}

/** An undescribed area of this share of the subject is its main content. */
const MIN_OPAQUE_SHARE = 0.3;
/** A list counts as virtualised if its height would fit this many times the text that its tree holds. */
const MIN_SHORTFALL = 4;
const MIN_CONTROLS_IN_VIEW = 6;

const GAP_NOTES: Record<NonNullable<DocumentTree['gap']>, string> = {
  cut: `It goes on: reading stops after ${MAX_DOCUMENT_MS / 1000} s or ${MAX_DOCUMENT_PARTS} elements.`,
  loading: 'It was still loading, so there may be more by now.',
  silent: 'The rest is missing, as the program stopped answering.',
};
const TERMINAL_NOTE = 'A terminal tells only the lines that it shows. Scroll it to read earlier ones.';

/** How many parts each container holds. */
function countsIn(parts: readonly DocumentPart[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { ancestors = [] } of parts) for (const { id } of ancestors) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

function isVirtual(control: Control, inView: number, inDocument: number): boolean {
  const { role, scroll, rowCount = 0, area } = control;
  if (control.isVirtual || (role === 'canvas' && inDocument === 0)) return true;
  if (inView < MIN_CONTROLS_IN_VIEW || inDocument > MIN_SHORTFALL * inView) return false;
  const promised = scroll ? (inView * scroll.contentHeight) / area.height : 0;
  return Math.max(promised, rowCount) > MIN_SHORTFALL * inDocument;
}

const isIn = ({ ancestors = [] }: DocumentPart, wanted: string): boolean =>
  ancestors.some(({ kind }) => kind === wanted);

const isWithin = ({ id, ancestors = [] }: DocumentPart, outer: string): boolean =>
  id === outer || ancestors.some((ancestor) => ancestor.id === outer);

const inSubject = (areas: readonly Rect[], subject: Subject): Rect[] =>
  areas.flatMap((area) => intersection(area, subject.area) ?? []);

/** In Qt, an editor's background and its line numbers are widgets of their own. */
function isPartOfEditor(area: Rect, { role, value, states, shown }: Control): boolean {
  if (role !== 'input' || !value || !states.includes('multiline') || !shown) return false;
  const isMargin = area.y === shown.y && right(area) === shown.x && area.width < shown.width / 8;
  return isMargin || sameRect(intersection(area, shown) ?? shown, area);
}

function untoldAreas({ controls, opaque = [] }: Tree, parts: readonly DocumentPart[]): Rect[] {
  const shownIds = new Set(controls.map(({ id }) => id));
  // A viewer's pages are drawn, but a walk of the whole document gets their text all the same.
  const viewers = controls.filter(
    ({ id, role }) =>
      role === 'canvas' && parts.some((part) => part.role === 'label' && !shownIds.has(part.id) && isWithin(part, id)),
  );
  return opaque.filter(
    (area) =>
      !viewers.some(({ shown }) => shown && contains(shown, centerOf(area))) &&
      !controls.some((control) => isPartOfEditor(area, control)),
  );
}

function gapsIn(
  subject: Subject,
  tree: Tree,
  parts: readonly DocumentPart[],
): Pick<TreeReading, 'missing' | 'drawn' | 'forms'> {
  const inView = countsIn(tree.controls);
  const inDocument = countsIn(parts.filter(({ role }) => role !== 'canvas'));
  const controls = tree.controls.filter((control) => subject.id === undefined || isWithin(control, subject.id));
  const areasOf = (test: (control: Control) => boolean): Rect[] =>
    controls.flatMap((control) => (test(control) && control.shown) || []);
  const virtual = areasOf((control) =>
    isVirtual(control, inView.get(control.id) ?? 0, inDocument.get(control.id) ?? 0),
  );
  const untold = inSubject([...virtual, ...untoldAreas(tree, parts)], subject);
  const [largest] = untold.toSorted((a, b) => areaOf(b) - areaOf(a));
  if (largest && areaOf(largest) >= MIN_OPAQUE_SHARE * areaOf(subject.area)) return { missing: largest };
  // A web page is full of pictures and empty boxes, which are not worth the time that OCR takes.
  if (parts.some((part) => isIn(part, 'page')))
    return {
      drawn: inSubject(
        areasOf((control) => control.role === 'canvas' && isIn(control, 'page')),
        subject,
      ),
    };
  const canvases = areasOf(({ role }) => role === 'canvas');
  const silentFields = areasOf(({ role, value }) => role === 'input' && value === undefined);
  const hasBlankPage = parts.some(({ id, role }) => role === 'canvas' && !controls.some((one) => one.id === id));
  return {
    drawn: [...untold, ...inSubject(hasBlankPage ? canvases : [], subject)],
    forms: inSubject(
      canvases.filter((area) => silentFields.some((field) => intersection(field, area))),
      subject,
    ),
  };
}

/** Of a browser or an office program, the document without the toolbars around it. A dialog over it stays. */
function withoutSurroundings(parts: readonly DocumentPart[]): readonly DocumentPart[] {
  if (!parts.some((part) => isIn(part, 'page'))) return parts;
  return parts.filter((part) => isIn(part, 'page') || isIn(part, 'dialog'));
}

export async function readFromTree(
  accessibility: Accessibility | undefined,
  subject: Subject,
  signal: AbortSignal,
): Promise<TreeReading> {
  const document = await accessibility?.readAll?.(subject.window, subject.id, signal);
  signal.throwIfAborted();
  if (!document) return { notes: [] };
  const { gap, hasTerminal } = document;
  const parts = subject.id === undefined ? withoutSurroundings(document.parts) : document.parts;
  const text = markdownOf(parts);
  // A field that is empty has been read, but a window with nothing in its tree has not.
  if (text === '' && subject.id === undefined) return { notes: [] };
  const tree = gap ? undefined : await accessibility?.read?.(subject.window);
  const notes = [...(gap ? [GAP_NOTES[gap]] : []), ...(hasTerminal ? [TERMINAL_NOTE] : [])];
  return { text, parts, notes, ...(tree && gapsIn(subject, tree, document.parts)) };
}
