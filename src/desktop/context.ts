import type { Client } from './client.ts';
import type { Desktop } from './desktop.ts';
import type { Target } from './target.ts';
import type { TextReader } from './text-reader.ts';

/** What finding and operating an element needs of the call that asks for it. */
export interface DesktopContext {
  readonly desktop: Desktop;
  readonly text: TextReader;
  readonly client: Client;
  /** Aborts on cancellation, at the deadline and at shutdown. */
  readonly signal: AbortSignal;
  /** Says what the call is about to act on. From then on, its errors count as having acted. */
  noteTarget(target: Target): void;
}
