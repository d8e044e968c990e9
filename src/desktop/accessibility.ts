// What an engine tells of the controls in a window, in the same words on every system.
import type { Point, Rect } from '../base/geometry.ts';
import type { WindowInfo } from './window-info.ts';

/** A `password` never has a value. A `group` is any container that has a name or can hide part of its content. */
export const ROLES = [
  'button',
  'toggle',
  'checkbox',
  'radio',
  'input',
  'password',
  'select',
  'slider',
  'progress',
  'link',
  'tab',
  'menu',
  'menu-item',
  'item',
  'cell',
  'label',
  'heading',
  'icon',
  'canvas',
  'dialog',
  'group',
] as const;
export type Role = (typeof ROLES)[number];

/** A pressed toggle is `checked`. Enter adds a line to a `multiline` input, and may submit any other. */
export type State =
  'focused' | 'disabled' | 'checked' | 'mixed' | 'selected' | 'expanded' | 'collapsed' | 'readonly' | 'multiline';

/** `read` cuts names and values to this many characters. */
export const MAX_PREVIEW_LENGTH = 500;
/** `inspect` cuts a value to this many. */
export const MAX_VALUE_LENGTH = 65_536;
/** `read` gives no more controls than this. */
export const MAX_CONTROLS = 2000;
/** `readAll` gives no more pieces of text than this. */
export const MAX_DOCUMENT_PARTS = 200_000;
/** `readAll` stops after this long. */
export const MAX_DOCUMENT_MS = 40_000;

export interface Ancestor {
  readonly id: string;
  /** A `row` is a row of a table or an entry of a list. A `paragraph` is running text, whose parts read as one line. */
  readonly kind?: 'row' | 'paragraph' | 'dialog' | 'table' | 'page';
}

export interface Control {
  /** The same for as long as the element lives, and never that of another in its window. */
  readonly id: string;
  readonly role: Role;
  readonly name: string;
  readonly value?: string;
  /** For a sheet's cell whose value is computed: what was entered, such as `=A1*2`. Only `inspect` gives it. */
  readonly formula?: string;
  readonly states: readonly State[];
  /** Pressing it through accessibility could do harm or go unnoticed, so it takes a real click. */
  readonly needsPointer?: boolean;
  /** A date or a time in a web page, which is entered through the small fields inside it. */
  readonly hasParts?: boolean;
  /** For a heading: its rank, from 1. */
  readonly level?: number;
  /** All of it, in physical pixels of the screen. It is empty where the program tells no place for what is out of view. */
  readonly area: Rect;
  /** What its scrolling containers leave of that. Absent when it is hidden or scrolled out of view. */
  readonly shown?: Rect;
  /** Part of an open menu or list, which lies above all windows. */
  readonly isInPopup?: boolean;
  /**
   * The nodes that hold it, outermost first, whether or not they are controls themselves. They tell which row, card or
   * dialog it belongs to. Where an engine leaves them out, that is judged by its place.
   */
  readonly ancestors?: readonly Ancestor[];
  /** For a cell: its place in its table or sheet, from 0. */
  readonly cell?: { readonly row: number; readonly column: number };
  /** For a table, a sheet or a list: how many rows it has in use, in view or not. */
  readonly rowCount?: number;
  /** For what scrolls: its tree holds only the part that is in view. */
  readonly isVirtual?: boolean;
  /** For what scrolls: the height of all its content, and how much of that lies above the view, in physical pixels. */
  readonly scroll?: { readonly contentHeight: number; readonly top: number };
}

export interface Tree {
  /** Those that show, in the document's order. */
  readonly controls: readonly Control[];
  /** Those under something else in the window. Their text may still show through it. */
  readonly covered?: readonly Control[];
  /** Why some are missing, if so: there are too many, or the program did not answer in time. */
  readonly gap?: 'cut' | 'silent';
  /** The window holds no canvas, picture or other area that the tree does not describe, so OCR would add no text. */
  readonly isComplete?: boolean;
  /** The areas, other than pages, that the tree does not describe, where the engine can tell. */
  readonly opaque?: readonly Rect[];
}

/** A control as a part of a text, where its place does not matter. */
export type DocumentPart = Omit<Control, 'area' | 'shown'>;

export interface DocumentTree {
  /** In the document's order, with names and values uncut. */
  readonly parts: readonly DocumentPart[];
  /** Why its end is missing, if it is. */
  readonly gap?: Tree['gap'] | 'loading';
  /** A terminal tells only the lines that it shows. */
  readonly hasTerminal?: boolean;
}

/** A tab, or a menu's title. */
export interface Opener extends Pick<Control, 'id' | 'name'> {
  readonly isOpen: boolean;
}

/** A control on a tab that is not selected, or an item of a menu that is not open. */
export interface UnopenedControl extends DocumentPart {
  readonly behind: 'tab' | 'menu';
  /** What leads to it, outermost first. */
  readonly path: readonly Opener[];
}

export type ControlAction = 'press' | 'focus' | 'select' | 'scrollIntoView';

/** No call may block the event loop, or take more than about a second when the program hangs. */
export interface Accessibility {
  /** Tries the system's accessibility service, and says what answered. */
  describe(): Promise<string>;
  /**
   * The controls of a window and of its open menus: none where the program or the system offers no tree. With `isWanted`,
   * the values, states and places of the controls with other names may be those of a moment ago.
   */
  read?(window: WindowInfo, isWanted?: (name: string) => boolean): Promise<Tree>;
  /**
   * The controls with one of these names wherever they are, out of view too, and a sheet's cell by its address. The labels
   * of their rows and cards come with them, in the document's order, so that twins can be told apart.
   */
  search?(window: WindowInfo, isWanted: (name: string) => boolean, text: string): Promise<readonly Control[]>;
  /** All that a window or one of its controls holds, in view or not. Undefined where there is no tree. */
  readAll?(window: WindowInfo, id: string | undefined, signal: AbortSignal): Promise<DocumentTree | undefined>;
  /** All that lies on the window's other tabs or in its closed menus, or else nothing. It opens none of them. */
  unopened?(window: WindowInfo, behind: UnopenedControl['behind']): Promise<readonly UnopenedControl[]>;
  /** The names of a select's options, without opening it. Undefined if the program does not tell. */
  options?(window: WindowInfo, id: string): Promise<readonly string[] | undefined>;
  /** A control as it is now, whether or not it shows. Undefined once it is gone; `TIMEOUT` if the program hangs. */
  inspect?(window: WindowInfo, id: string): Promise<Control | undefined>;
  /**
   * True only if the program says that something else in the window lies over the control at this point. With
   * `isChanging`, it may have drawn something that its tree does not have yet.
   */
  isCovered?(window: WindowInfo, id: string, point: Point, isChanging?: boolean): Promise<boolean>;
  /** False if nothing was done, so that real input can be used instead. The caller checks the outcome. */
  perform?(window: WindowInfo, id: string, action: ControlAction): Promise<boolean>;
  /**
   * Replaces a field's text or a slider's number, or chooses a select's option by name. False as for `perform`. A field
   * is focused first, because many programs take its text only when the focus leaves it.
   */
  setValue?(window: WindowInfo, id: string, value: string): Promise<boolean>;
}
