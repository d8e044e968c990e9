// Turns what OCR reads into elements.
import type { Frame } from '../../base/frame.ts';
import { centerOf, contains, grown, intersection, type Point } from '../../base/geometry.ts';
import type { Field } from '../../vision/elements.ts';
import { isBlockCaret, partsOf, shapeOf } from '../../vision/shape.ts';
import type { Role, State } from '../accessibility.ts';
import type { Stack } from '../windows/stack.ts';
import type { Element, OcrElement } from './element.ts';

/** In widths of a letter. */
const WIDE_SPACE = 1.55;

const KIND_OF_FIELD: Record<Field['type'], Role> = {
  text: 'input',
  multiline: 'input',
  spin: 'input',
  password: 'password',
  select: 'select',
};

export const pixelAt = ({ x, y }: Point): Point => ({ x: Math.floor(x), y: Math.floor(y) });

/** A caret at either end reads as a bar. */
const withoutCaret = (text: string): string => text.replace(/^\|\s*|\s*\|$/g, '') || text;

/** The titles of a tight menu bar, or captions side by side, read as one phrase with wide spaces throughout. */
function splitAtWideSpaces(read: OcrElement, frame: Frame): OcrElement[] {
  const words = read.text.split(' ');
  if (words.length < 2 || read.toggle || read.kind === 'input') return [read];
  const { parts, gap } = partsOf(frame, read.box, words.length);
  const letterWidth = parts.reduce((sum, { width }) => sum + width, 0) / words.join('').length;
  return gap > WIDE_SPACE * letterWidth ? parts.map((box, at) => ({ ...read, text: words[at], box })) : [read];
}

/**
 * Whether to leave a reading out: a window's title or buttons, a caret, an icon found twice, or text that a menu cuts.
 */
function isNoise(read: OcrElement, previous: OcrElement | undefined, frame: Frame | undefined, stack: Stack): boolean {
  const { text, box, field } = read;
  const center = centerOf(box);
  if (text === '' && !field && previous?.text === '' && contains(previous.box, center)) return true;
  if (frame && !field && text.length < 2 && isBlockCaret(frame, box)) return true;
  if (stack.popupAt(center)) return false;
  const { area, titleBarHeight = 0 } = stack.windowAt(center) ?? {};
  if (area && center.y < area.y + titleBarHeight) return true;
  return !field && stack.popups.some((popup) => intersection(popup.area, grown(box, 1)));
}

function statesOf({ toggle, tab, field }: OcrElement): State[] {
  if (toggle?.isMixed) return ['mixed'];
  if (toggle?.isChecked) return ['checked'];
  if (tab?.isSelected) return ['selected'];
  return field?.type === 'multiline' ? ['multiline'] : [];
}

/** OCR knows nothing of windows, so it may take a menu's items for fields, and their texts for labels of what is behind. */
function withMenusApart(read: OcrElement, stack: Stack): OcrElement {
  const { field, text, toggle, box } = read;
  if (stack.menuAt(centerOf(box)) && text !== '' && !toggle)
    return { ...read, kind: 'menu-item', field: undefined, tab: undefined, cell: undefined };
  return field?.label && stack.popupAt(centerOf(field.label.box))
    ? { ...read, field: { ...field, label: undefined } }
    : read;
}

export function elementOfReading(given: OcrElement, stack: Stack, frame?: Frame): Element {
  const read = withMenusApart(given, stack);
  const { field, toggle, tab, cell, box } = read;
  const text = field ? read.text : withoutCaret(read.text);
  // Not every label toggles its box, but the box always does.
  const point = pixelAt(centerOf(toggle?.box ?? box));
  const window = stack.windowAt(point);
  const kind = field ? KIND_OF_FIELD[field.type] : tab ? 'tab' : cell && read.kind === 'label' ? 'cell' : read.kind;
  const isField = field !== undefined || kind === 'input';
  return {
    kind,
    name: isField ? (field?.label?.text ?? '') : text,
    value: isField && kind !== 'password' ? text : undefined,
    states: statesOf(read),
    box: field?.frame ?? box,
    point,
    window: window?.isUnplaced ? undefined : window,
    source: 'ocr',
    visibility: 'visible',
    isInPopup: stack.menuAt(point) !== undefined,
    ocr: read,
    shape: frame && text === '' && !isField ? shapeOf(frame, box) : undefined,
    labelBox: field?.label?.box,
  };
}

/** In reading order. Without `frames`, tight menu bars stay joined and icons cannot be known again. */
export function elementsOfPixels(readings: readonly OcrElement[], frames: readonly Frame[], stack: Stack): Element[] {
  const frameOf = ({ box }: OcrElement): Frame | undefined => frames.find(({ area }) => contains(area, centerOf(box)));
  return readings
    .flatMap((read) => {
      const frame = frameOf(read);
      return frame ? splitAtWideSpaces(read, frame) : [read];
    })
    .filter((read, index, all) => !isNoise(read, all[index - 1], frameOf(read), stack))
    .map((read) => elementOfReading(read, stack, frameOf(read)));
}
