import { within } from '../../base/async.ts';
import type { Connection } from './connection.ts';
import type { WindowEvents } from './window-events.ts';

const PATIENCE_MS = 15_000;
/** A manager that takes longer over a click has hung. */
const CLICK_PATIENCE_MS = 1000;

/**
 * Clicks pass through the window manager and keys do not, so keys can overtake a click, and the focus that it moves.
 * The manager also reloads the keyboard for each key that changes its meaning, which can take it seconds.
 */
export class ManagerBacklog {
  readonly #x: Connection;
  readonly #events: WindowEvents;
  /** Unknown at first, since an earlier process may have typed. */
  #cleared: Promise<void> | undefined;
  #clicksHandled: Promise<void> | undefined;
  #marker: number | undefined;
  #trips = 0;

  constructor(x: Connection, events: WindowEvents) {
    this.#x = x;
    this.#events = events;
  }

  noteKeymapChange(): void {
    this.#cleared = undefined;
  }

  noteClick(): void {
    this.#clicksHandled = undefined;
  }

  untilClicksHandled(): Promise<void> {
    this.#clicksHandled ??= this.#roundTrip(CLICK_PATIENCE_MS);
    return this.#clicksHandled;
  }

  untilCleared(): Promise<void> {
    this.#cleared ??= this.#roundTrip(PATIENCE_MS);
    return this.#cleared;
  }

  /** The manager gets to the resizing of an unmapped window in its turn. Without one, the server does it at once. */
  async #roundTrip(limitMs: number): Promise<void> {
    if (!this.#x.isAlive) return;
    const { client, root } = this.#x;
    if (this.#marker === undefined) {
      this.#marker = client.AllocID();
      client.CreateWindow(this.#marker, root, 0, 0, 1, 1);
    }
    const [marker, size] = [this.#marker, 2 + (this.#trips++ % 100)];
    await this.#events.listenFor(
      ({ name, wid, width }) => name === 'ConfigureNotify' && wid === marker && width === size,
      async (resized) => {
        this.#events.include(marker);
        client.ResizeWindow(marker, size, size);
        await within(limitMs, resized);
      },
    );
  }
}
