import { quote } from '../../base/errors.ts';
import { centerOf, type Point, type Rect } from '../../base/geometry.ts';
import type { Element as OcrElement } from '../../vision/elements.ts';
import type { Control, Role, State } from '../accessibility.ts';
import type { WindowInfo } from '../window-info.ts';

export type { OcrElement };

/** One thing on the screen, whether the accessibility tree or OCR tells of it. Places are in physical pixels. */
export interface Element {
  readonly kind: Role;
  readonly name: string;
  readonly value?: string;
  readonly states: readonly State[];
  /** The part of it that is in view. */
  readonly box: Rect;
  /** Where a click reaches it. */
  readonly point: Point;
  readonly window?: WindowInfo;
  /** Where its name comes from. A control of the tree that has no name takes the text that OCR reads on it. */
  readonly source: 'tree' | 'ocr';
  readonly visibility: 'visible' | 'covered' | 'outOfView';
  /** It is part of an open menu or list. */
  readonly isInPopup?: boolean;
  /** Its node in the tree. Without one, only OCR knows it. */
  readonly control?: Control;
  /** What OCR read, for an element without a control. */
  readonly ocr?: OcrElement;
  /** A small picture, by which an icon without a control is known again. */
  readonly shape?: Uint8Array;
  /** For a field: where its label is. */
  readonly labelBox?: Rect;
  /** It can be named, but an outline would only repeat itself by listing it. */
  readonly isUnlisted?: boolean;
}

/** An outline cuts names and values to this length. */
export const MAX_SHOWN_LENGTH = 200;

const roles = (...members: Role[]): ReadonlySet<Role> => new Set(members);

/** Elements of these kinds hold other elements, and their names are not drawn. */
export const CONTAINERS = roles('canvas', 'dialog', 'group');
/** Elements of these kinds are not known to do anything when clicked. */
export const PASSIVE = roles('label', 'heading', 'icon', 'progress');
/** A label beside or above one of these names it. */
export const FIELDS = roles('input', 'password', 'select', 'slider', 'checkbox', 'radio', 'toggle');
/** Programs reuse these for other content, so with another name one of them is another thing. */
const NAMED_BY_CONTENT = roles('button', 'link', 'menu-item', 'item', 'cell', 'label', 'heading', 'checkbox', 'radio');

export const isOperable = ({ kind }: Element): boolean => !PASSIVE.has(kind) && !CONTAINERS.has(kind);
export const isTextField = ({ kind }: Pick<Element, 'kind'>): boolean => kind === 'input' || kind === 'password';
export const has = ({ states }: Pick<Element, 'states'>, state: State): boolean => states.includes(state);

/** A sheet's cell has a value, if only an empty one. A list's cell or header has just a name. */
export const isSheetCell = ({ kind, control }: Element): boolean => kind === 'cell' && control?.value !== undefined;

/** Whether it is a text that only OCR knows, in the first line of its window, where a menu bar would be. */
export function isInTopLine({ control, window, box, isInPopup }: Element): boolean {
  const top = window && (window.clientArea?.y ?? window.area.y + (window.titleBarHeight ?? 0));
  return !control && !isInPopup && top !== undefined && box.y >= top && box.y - top < box.height;
}

export const isInPage = ({ control }: Element): boolean =>
  control?.ancestors?.some(({ kind }) => kind === 'page') ?? false;

/** A page's bars are at least this share of the window's height away from its middle. */
const BAR_DISTANCE = 0.2;

/** Whether it is near the top or the bottom of a web page, where a fixed header or footer may cover it. */
export function mayLieUnderBar(element: Element): boolean {
  const { window, point } = element;
  if (!window || !isInPage(element)) return false;
  return Math.abs(point.y - centerOf(window.area).y) > window.area.height * BAR_DISTANCE;
}

/** Equal for two readings of a control only while it is still the same thing. */
export const identityOf = ({ id, role, name }: Control): string =>
  `${id} ${role} ${NAMED_BY_CONTENT.has(role) ? name.trim().slice(0, MAX_SHOWN_LENGTH) : ''}`;

export const describeElement = ({ kind, name }: Pick<Element, 'kind' | 'name'>): string =>
  `the ${kind}${name && ` ${quote(name, 60)}`}`;

/** What a field or a checkbox holds, as a message words it. */
export const contentOf = (element: Element): string =>
  element.value === undefined ? (has(element, 'checked') ? 'checked' : 'unchecked') : quote(element.value, 100);
