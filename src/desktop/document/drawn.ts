// Adds to a tree's text what the pixels show in the areas that the tree does not describe.
import { centerOf, contains, union } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import type { DocumentPart } from '../accessibility.ts';
import type { DesktopContext } from '../context.ts';
import type { Element } from '../elements/element.ts';
import { survey } from '../elements/survey.ts';
import type { View } from '../view.ts';
import type { ScreenReading } from './from-screen.ts';
import type { TreeReading } from './from-tree.ts';
import { linesOf, lineText } from './lines.ts';
import { markdownOf } from './markdown.ts';

const HEADING = 'Seen only by ocr, as far as it is in view:';

/** A control takes the name and the value that it lacks from what is drawn there. */
function completed(part: DocumentPart, seen: Element | undefined): DocumentPart {
  if (!seen || (part.role !== 'input' && part.role !== 'checkbox' && part.role !== 'radio')) return part;
  return { ...part, name: part.name || seen.name, value: part.value ?? seen.value };
}

/** Tells of the fields without a value, and of the empty canvases that OCR did not see, such as scanned pages. */
function unreadNotes(parts: readonly DocumentPart[], seenIds: ReadonlySet<string>): string[] {
  const canvases = parts.filter(
    ({ id, role }, at) =>
      role === 'canvas' && !seenIds.has(id) && !parts[at + 1]?.ancestors?.some((ancestor) => ancestor.id === id),
  ).length;
  const hasSilentField = parts.some(({ role, value }) => role === 'input' && value === undefined);
  return [
    ...(canvases > 0
      ? [`It has drawn pages or areas (${canvases}) that can be read only while they are in view.`]
      : []),
    ...(hasSilentField ? ['The program does not tell the values that are marked (not read).'] : []),
  ];
}

export async function withDrawnText(
  context: DesktopContext,
  view: View,
  { text = '', parts = [], drawn = [], forms = [], notes }: TreeReading,
): Promise<ScreenReading> {
  if (drawn.length + forms.length === 0) return { text, notes: [...notes, ...unreadNotes(parts, new Set())] };
  const look = await survey(context, { ...view, area: union([...drawn, ...forms]) }, { keepsFrames: false });
  const byId = new Map(look.visible.map((element) => [element.control?.id, element]));
  const filled = parts.map((part) => completed(part, byId.get(part.id)));
  const told = markdownOf(filled);
  const known = new Set(told.split('\n').map(foldText));
  const pieces = look.visible
    .filter(({ control, box }) => !control && drawn.some((area) => contains(area, centerOf(box))))
    .map(({ ocr, kind, box }) => ({ text: kind === 'password' ? '' : (ocr?.text ?? ''), box }))
    .filter(({ text: read }) => foldText(read).length > 1 && !known.has(foldText(read)));
  const lines = linesOf(pieces).map(lineText);
  const cover = view.window && view.stack.coverNote(view.window);
  const hasReadValues = filled.some(({ value }, at) => value !== parts[at].value);
  return {
    text: lines.length > 0 ? [told, '', HEADING, ...lines].join('\n').trimStart() : told,
    notes: [
      ...notes,
      ...(hasReadValues ? ['The values of its fields in view were read by ocr.'] : []),
      ...unreadNotes(filled, new Set(look.controls.map(({ id }) => id))),
      ...look.notes,
      ...(cover ? [cover] : []),
    ],
  };
}
