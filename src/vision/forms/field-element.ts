import { centerOf, contains, moved, type Point, type Rect } from '../../base/geometry.ts';
import type { Run } from '../detect/runs.ts';
import { type Transcript, textOf } from '../ocr/transcript.ts';
import { type Phrase, type PlacedWord, placeWords } from '../phrases.ts';
import { placeOf } from './content.ts';
import type { DrawnField, FieldType } from './fields.ts';

export interface Field {
  /** A drop-down is a `select`, whether or not it can also be typed into. */
  readonly type: FieldType;
  /** Its drawn outline, with any arrow buttons. */
  readonly frame: Rect;
  /** The part of the frame that holds the text. */
  readonly well: Rect;
  /** The arrow of a drop-down, or both arrows of a spin box. */
  readonly arrow?: Rect;
  /** Its text is pale, as a placeholder or a disabled value is. */
  readonly isFaint?: boolean;
  /** The text to its left or above it that names it. */
  readonly label?: { readonly text: string; readonly box: Rect };
}

interface FieldElement {
  readonly kind: 'input';
  readonly text: string;
  readonly confidence: number;
  readonly box: Rect;
  readonly readings: readonly (readonly PlacedWord[])[];
  readonly field: Field;
}

/** A field with the reading of its text, where it has text of its own. */
export interface ReadField extends DrawnField {
  readonly run?: Run;
  readonly transcript?: Transcript;
}

/** Nothing is recognised in an empty field, so there is no measure of how sure it is. */
const EMPTY_CONFIDENCE = 0.9;

/** Whether a picture is a field's text or its arrow, and so no icon. */
export function isPartOf({ frame, well, content, text }: DrawnField, box: Rect): boolean {
  const center = centerOf(box);
  if (!contains(frame, center)) return false;
  return !contains(well, center) || Boolean(content && text && contains(placeOf(content, text), center));
}

/** A multi-line field's lines stay elements of their own, so it has their text but no readings. */
export function fieldElement(field: ReadField, phrases: readonly Phrase[], origin: Point): FieldElement {
  const { type, frame, well, arrow, label, content, run, transcript, masks = 0 } = field;
  const place = (box: Rect): Rect => moved(box, origin.x, origin.y);
  const readings: PlacedWord[][] =
    content && run && transcript?.words.length
      ? [transcript.words, ...(transcript.alternatives ?? [])].map((words) =>
          placeWords(place(placeOf(content, run.box)), words),
        )
      : [];
  const lines = phrases
    .filter(({ box }) => type === 'multiline' && contains(frame, centerOf(box)) && box.x < centerOf(frame).x)
    .sort((a, b) => a.box.y - b.box.y)
    .map((phrase) => textOf(phrase.readings[0]));
  return {
    kind: 'input',
    text: readings.length > 0 ? textOf(readings[0]) : '•'.repeat(masks) + lines.join('\n'),
    confidence: transcript?.confidence ?? EMPTY_CONFIDENCE,
    box: place(frame),
    readings,
    field: {
      type,
      frame: place(frame),
      well: place(well),
      arrow: arrow && place(arrow),
      isFaint: readings.length > 0 && content?.isFaint,
      label: label && { text: textOf(label.readings[0]).replace(/[\s:：*]+$/, ''), box: place(label.box) },
    },
  };
}
