import { DaError } from '../../base/errors.ts';
import { centerOf, contains, type Point } from '../../base/geometry.ts';
import { type Element, identityOf } from '../elements/element.ts';
import { looksAlike, type RowContext, twinKey } from '../elements/rows.ts';
import type { Survey } from '../elements/survey.ts';
import type { Locator } from '../target.ts';
import type { View } from '../view.ts';

/** An element as it was seen, with all that is needed to find it again and to be sure that it is the same. */
export interface Reference {
  readonly element: Element;
  readonly row: RowContext;
  /** Texts around a lone button. If they change with no input sent, the button may stand for something else now. */
  readonly surroundings: readonly Element[];
  /** The text that tells its row from those of its twins. */
  readonly anchor?: Element;
  /** When it was seen, on the clock of `performance.now`. */
  readonly time: number;
  /** Where it was seen. */
  readonly view: View;
  /** How a script would name it. */
  readonly locator?: Locator;
}

const SAME_PLACE = 4;

export function stale(cause: string, nextStep = 'Take a new da_snapshot.'): DaError {
  return new DaError('STALE', cause, nextStep);
}

export function referenceTo(element: Element, { rows, view, time }: Survey): Reference {
  const twins = rows.twinsOf(element);
  const anchor = rows.anchorOf(element);
  const near = anchor?.name;
  const index = near === undefined && twins.length > 1 ? twins.indexOf(element) : undefined;
  const locator = element.name === '' ? undefined : { name: element.name, kind: element.kind, near, index };
  return {
    element,
    row: rows.contextOf(element),
    surroundings: rows.surroundingsOf(element),
    anchor,
    time,
    view,
    locator,
  };
}

export const isInRow = (element: Element, row: RowContext, { rows }: Survey): boolean => rows.isIn(element, row);

/** The texts around it that must not have changed. After input they may have, since that is what input is for. */
export function fixedSurroundings({ surroundings, time }: Reference, lastInput: number): readonly Element[] {
  return lastInput < time ? surroundings : [];
}

export const isAmong = (texts: readonly Element[], { rows }: Survey): boolean =>
  texts.every((text) => rows.hasTwinOf(text));

function isUnmoved(now: Element, then: Element): boolean {
  const inWindow = ({ point, window }: Element): Point => ({
    x: point.x - (window?.area.x ?? 0),
    y: point.y - (window?.area.y ?? 0),
  });
  return Math.hypot(inWindow(now).x - inWindow(then).x, inWindow(now).y - inWindow(then).y) <= SAME_PLACE;
}

/** The same element in a later look, if that is beyond doubt. `alike` are those of the look that have its twin key. */
export function follow(
  { element: then, row }: Reference,
  survey: Survey,
  alike = survey.elements.filter((element) => twinKey(element) === twinKey(then)),
): Element | undefined {
  const { control } = then;
  if (control) {
    const isSame = (element: Element): boolean =>
      element.window?.id === then.window?.id &&
      !!element.control &&
      identityOf(element.control) === identityOf(control);
    const same = survey.elements.find(isSame);
    if (same && isInRow(same, row, survey)) return same;
  }
  const inRow = alike.filter((element) => looksAlike(element, then) && isInRow(element, row, survey));
  if (row.isUnique && inRow.length === 1) return inRow[0];
  if (control) return undefined;
  const isAlone = inRow.length === 1 && !row.hasTwins && (alike.length === 1 || row.texts.length > 0);
  return isAlone ? inRow[0] : inRow.find((element) => isUnmoved(element, then));
}

/**
 * What an element has become after an action. A page may replace a control with a copy, and what OCR sees has no identity
 * but its place and its label.
 */
export function successorOf(reference: Reference, then: Element, look: Survey): Element | undefined {
  const isInPlace = ({ box, kind }: Element): boolean => kind === then.kind && contains(box, centerOf(then.box));
  if (!then.control)
    return follow(reference, look) ?? look.elements.find((other) => isInPlace(other) && other.value !== undefined);
  const alike = look.elements.filter(
    (other) => twinKey(other) === twinKey(then) && isInRow(other, reference.row, look),
  );
  return alike.length === 1 ? alike[0] : alike.find(isInPlace);
}
