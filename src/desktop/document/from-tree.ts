// Reads a whole document from the accessibility tree, and tells when the tree does not hold it.
import { areaOf, intersection, type Rect } from '../../base/geometry.ts';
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
  readonly notes: readonly string[];
  /** A large area whose text the tree does not hold, or holds only as far as it is in view. */
  readonly missing?: Rect;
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

function missingArea(subject: Subject, tree: Tree, parts: readonly DocumentPart[]): Rect | undefined {
  const inView = countsIn(tree.controls);
  const inDocument = countsIn(parts);
  const isInSubject = ({ id, ancestors = [] }: Control): boolean =>
    subject.id === undefined || id === subject.id || ancestors.some((ancestor) => ancestor.id === subject.id);
  const virtual = tree.controls.filter(
    (control) =>
      isInSubject(control) && isVirtual(control, inView.get(control.id) ?? 0, inDocument.get(control.id) ?? 0),
  );
  const [largest] = [...virtual.flatMap(({ shown }) => shown ?? []), ...(tree.opaque ?? [])]
    .flatMap((area) => intersection(area, subject.area) ?? [])
    .sort((a, b) => areaOf(b) - areaOf(a));
  return largest && areaOf(largest) >= MIN_OPAQUE_SHARE * areaOf(subject.area) ? largest : undefined;
}

/** Of a browser or an office program, the document without the toolbars around it. A dialog over it stays. */
function withoutSurroundings(parts: readonly DocumentPart[]): readonly DocumentPart[] {
  const isIn = ({ ancestors = [] }: DocumentPart, wanted: string): boolean =>
    ancestors.some(({ kind }) => kind === wanted);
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
  const { parts, gap } = document;
  const text = markdownOf(subject.id === undefined ? withoutSurroundings(parts) : parts);
  // A field that is empty has been read, but a window with nothing in its tree has not.
  if (text === '' && subject.id === undefined) return { notes: [] };
  const tree = gap ? undefined : await accessibility?.read?.(subject.window);
  return { text, notes: gap ? [GAP_NOTES[gap]] : [], missing: tree && missingArea(subject, tree, parts) };
}
