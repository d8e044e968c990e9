// What the live view's page and its server say to each other over a WebSocket. Both import this file.
import type { Point, Rect, Size } from '../base/geometry.ts';

/** The page offers this subprotocol and, as a second one, its secret. Unlike a query, that reaches no proxy's log. */
export const SUBPROTOCOL = 'da-mcp-watch';
export const CLOSE_WRONG_SECRET = 4401;
export const CLOSE_TOO_MANY = 4429;
export const MAX_PASTE_LENGTH = 10_000;
export const MAX_NOTCHES = 20;
export const MAX_CALLS_SHOWN = 100;

/** A binary message is a picture, preceded by its x and y as 16-bit big-endian numbers. */
export const PICTURE_HEADER_BYTES = 4;

export interface CallView {
  readonly id: number;
  /** A step of a batch or a script. */
  readonly isStep: boolean;
  readonly time: number;
  readonly client?: string;
  readonly tool: string;
  readonly args: string;
  readonly target?: { readonly label: string; readonly point?: Point; readonly box?: Rect };
  /** Absent while it runs. */
  readonly end?: { readonly durationMs: number; readonly error?: string };
}

export interface DesktopLink {
  readonly name: string;
  /** Absent for the desktop that the page shows. */
  readonly address?: string;
  readonly isPaused: boolean;
}

export interface ViewState {
  readonly name: string;
  readonly mayControl: boolean;
  /** `away` is a person whose page has lost its connection. */
  readonly holder: 'agent' | 'you' | 'another' | 'away';
  readonly isStopped: boolean;
  readonly helpReason?: string;
  readonly desktops: readonly DesktopLink[];
}

export type ServerMessage =
  | { readonly type: 'state'; readonly state: ViewState }
  | { readonly type: 'calls'; readonly calls: readonly CallView[] }
  | { readonly type: 'size'; readonly size: Size }
  /** The pictures of one update have been sent. The next one waits until the page answers `shown`. */
  | { readonly type: 'updated' }
  | { readonly type: 'problem'; readonly message: string };

export type PageButton = 'left' | 'middle' | 'right' | 'back' | 'forward';

export type InputMessage =
  | ({ readonly type: 'move' } & Point)
  | ({ readonly type: 'press'; readonly button: PageButton; readonly modifiers: readonly string[] } & Point)
  | { readonly type: 'release'; readonly button: PageButton }
  | { readonly type: 'scroll'; readonly dx: number; readonly dy: number; readonly modifiers: readonly string[] }
  | { readonly type: 'key'; readonly key: string; readonly modifiers: readonly string[] }
  | { readonly type: 'text'; readonly text: string };

export type PageMessage = InputMessage | { readonly type: 'shown' | 'takeOver' | 'handBack' | 'decline' };
