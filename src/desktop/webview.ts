// What an engine offers when its screen is an app's webview: the app's life, and its elements by CSS selector.
import type { State } from './accessibility.ts';

export interface WebviewSession {
  /** `launched` ends with its session, `attached` outlives it, and a `borrowed` session is never deleted. */
  readonly origin: 'launched' | 'attached' | 'borrowed';
  readonly driver: string;
  readonly sessionId: string;
}

export type WebviewStatus =
  | { readonly state: 'none' }
  | (WebviewSession & { readonly state: 'silent' })
  | (WebviewSession & { readonly state: 'ready'; readonly title: string; readonly url: string });

export interface Selection {
  readonly selector: string;
  /** Among all matches. Without it, an action needs exactly one match that shows. */
  readonly index?: number;
}

export interface Match {
  readonly index: number;
  readonly tag: string;
  readonly isVisible: boolean;
  readonly text: string;
  /** Never a password's. */
  readonly value?: string;
  readonly attribute?: string | null;
  readonly states: readonly State[];
  readonly isCut?: true;
}

export interface Matches {
  readonly count: number;
  readonly visibleCount: number;
  /** The first few. */
  readonly matches: readonly Match[];
}

export interface Query extends Selection {
  /** Only those whose text holds this. */
  readonly text?: string;
  readonly attribute?: string;
}

/** A port is one on this machine's loopback address. */
export interface Webview {
  launch(app: { application: string; args: readonly string[]; port?: number }, signal: AbortSignal): Promise<void>;
  attach(driver: { port?: number; sessionId?: string }, signal: AbortSignal): Promise<void>;
  status(): Promise<WebviewStatus>;
  /** Says what it let go of, if there was anything. */
  close(): Promise<WebviewSession | undefined>;
  query(query: Query): Promise<Matches>;
  click(selection: Selection, signal: AbortSignal): Promise<Match>;
  /** Gives a field the focus, with the caret at its end. */
  edit(selection: Selection, clear: boolean, signal: AbortSignal): Promise<Match>;
}
