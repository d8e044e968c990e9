import { within } from '../../base/async.ts';
import type { Connection } from './connection.ts';
import type { WindowEvents } from './window-events.ts';

const PATIENCE_MS = 15_000;

/**
 * A window manager reloads the keyboard for each key that changes its meaning, which can take it seconds.
 * Clicks pass through it and keys do not, so keys would overtake a click that is sent meanwhile.
 */
export class ManagerBacklog {
  readonly #x: Connection;
  readonly #events: WindowEvents;
  /** Unknown at first, since an earlier process may have typed. */
  #cleared: Promise<void> | undefined;

  constructor(x: Connection, events: WindowEvents) {
    this.#x = x;
    this.#events = events;
  }

  noteKeymapChange(): void {
    this.#cleared = undefined;
  }

  untilCleared(): Promise<void> {
    this.#cleared ??= this.#roundTrip();
    return this.#cleared;
  }

  /** The manager gets to the resizing of an unmapped window in its turn. Without one, the server does it at once. */
  async #roundTrip(): Promise<void> {
    if (!this.#x.isAlive) return;
    const { client, root } = this.#x;
    const marker = client.AllocID();
    await this.#events.listenFor(
      ({ name, wid }) => name === 'ConfigureNotify' && wid === marker,
      async (resized) => {
        client.CreateWindow(marker, root, 0, 0, 1, 1);
        this.#events.include(marker);
        client.ResizeWindow(marker, 2, 2);
        await within(PATIENCE_MS, resized);
      },
    );
    if (this.#x.isAlive) client.DestroyWindow(marker);
  }
}
