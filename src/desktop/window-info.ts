import type { Rect } from '../base/geometry.ts';

export interface WindowInfo {
  readonly id: number;
  readonly pid: number | undefined;
  readonly app: string;
  readonly title: string;
  /** With its frame, without its shadow. */
  readonly area: Rect;
  /** The system hides where it is. Its `area` is then the whole desktop, any part of which it may cover. */
  readonly isUnplaced?: boolean;
  /** For a program that cannot know its own place: what it draws, less any shadow, and the pixels in one of its units. */
  readonly content?: { readonly area: Rect; readonly scale: number };
  /** What the program itself draws: without the frame of the system, but with any shadow of its own. */
  readonly clientArea?: Rect;
  /** Of the frame that the system draws, if that is known. */
  readonly titleBarHeight?: number;
  /** The window that this one is a dialog or a palette of. */
  readonly ownerId?: number;
  /** Its owner, or without one all of its program, takes no input while it is open. */
  readonly isModal?: boolean;
  /** Clicks pass through it to what lies below, so it covers nothing. */
  readonly isClickThrough?: boolean;
  /** Its program is off limits. It covers what lies below, but has no title, app or content, and takes no input. */
  readonly isDenied?: boolean;
  /** False while it is minimised, rolled up into its title bar or on another workspace. */
  readonly isVisible: boolean;
  readonly isFocused: boolean;
  readonly isMaximized?: boolean;
  /** What a program shows while it starts. */
  readonly isSplash?: boolean;
  /** A panel or the wallpaper. */
  readonly isShell: boolean;
}
