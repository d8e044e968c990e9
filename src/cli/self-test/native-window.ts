import type { WindowState } from './protocol.ts';

export const TICK_MS = 30;

/** A window in the system's own toolkit. */
export interface NativeWindow {
  /** Waits for the next event and handles it. One comes at least every `TICK_MS`. */
  handleEvent(): void;
  isOpen(): boolean;
  /** The text in its field. */
  text(): string;
  /** Copies the clipboard in all its formats, and returns the way to put it back. */
  saveClipboard(): Promise<() => Promise<void>>;
  /**
   * Closes the window. It returns once the process may exit, which on Linux is when it no longer owns the clipboard.
   */
  close(): void;
}

export type Report = (change: WindowState) => void;
