import x11, { type XEvent } from 'x11';
import type { StopWatching } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';

const { PropertyChange, SubstructureNotify, StructureNotify, FocusChange } = x11.eventMask;

/** Asks for events about windows only while someone listens, so that an idle server is never woken. */
export class WindowEvents {
  readonly #x: Connection;
  readonly #selected = new Set<number>();
  #listeners = 0;

  constructor(x: Connection) {
    this.#x = x;
  }

  listen(listener: (event: XEvent) => void): StopWatching {
    this.#listeners++;
    // Qt 5 sends its answers to pings to those who listen for the root's own structure, and not for its children's.
    this.#select(this.#x.root, PropertyChange | SubstructureNotify | StructureNotify);
    const stop = this.#x.onEvent(listener);
    return () => {
      stop();
      if (--this.#listeners > 0) return;
      for (const window of this.#selected) this.#x.client.ChangeWindowAttributes(window, { eventMask: 0 });
      this.#selected.clear();
    };
  }

  /** Adds a window's own changes to what the current listeners hear. */
  include(window: number): void {
    if (this.#listeners > 0) this.#select(window, PropertyChange | StructureNotify | FocusChange);
  }

  #select(window: number, eventMask: number): void {
    if (!this.#selected.has(window)) this.#x.client.ChangeWindowAttributes(window, { eventMask });
    this.#selected.add(window);
  }
}
