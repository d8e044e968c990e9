import x11 from 'x11';
import type { Connection } from './connection.ts';

const KEYMAP_PATIENCE_MS = 45_000;
/** A manager that takes longer over a click has hung. */
const CLICK_TIMEOUT_MS = 1000;
const REMINDER_MS = 100;

/**
 * The window manager grabs each click, and replays it a moment later. Meanwhile keys overtake it, and a move of the
 * pointer takes its release along. The manager also reloads the keyboard for each key that changes its meaning, which
 * can take it seconds.
 */
export class ManagerBacklog {
  hasReadKeymap = false;
  readonly #x: Connection;
  /** Unknown at first, since an earlier process may have typed. */
  #keymapRead: Promise<void> | undefined;
  #clicksHandled: Promise<void> | undefined = Promise.resolve();
  #marker: number | undefined;
  #resizes = 0;

  constructor(x: Connection) {
    this.#x = x;
  }

  noteKeymapChange(): void {
    this.#keymapRead = undefined;
    this.hasReadKeymap = false;
  }

  noteClick(): void {
    this.#clicksHandled = undefined;
  }

  untilClicksHandled(): Promise<void> {
    this.#clicksHandled ??= this.#roundTrip(CLICK_TIMEOUT_MS);
    return this.#clicksHandled;
  }

  async untilCleared(): Promise<void> {
    this.#keymapRead ??= this.#roundTrip(KEYMAP_PATIENCE_MS);
    await this.#keymapRead;
    this.hasReadKeymap = true;
    await this.untilClicksHandled();
  }

  /** The manager gets to the resizing of an unmapped window in its turn. Without one, the server does it at once. */
  async #roundTrip(limitMs: number): Promise<void> {
    const x = this.#x;
    if (!x.isAlive) return;
    if (this.#marker === undefined) {
      this.#marker = x.client.AllocID();
      x.client.CreateWindow(this.#marker, x.root, 0, 0, 1, 1);
      x.client.ChangeWindowAttributes(this.#marker, { eventMask: x11.eventMask.StructureNotify });
    }
    const marker = this.#marker;
    const sizes = new Set<number | undefined>();
    const resize = (): void => {
      const size = 2 + (this.#resizes++ % 1000);
      sizes.add(size);
      x.client.ResizeWindow(marker, size, size);
    };
    resize();
    // Openbox overlooks a request that comes while it starts.
    const reminder = setInterval(resize, REMINDER_MS).unref();
    await x.nextEvent(
      ({ name, wid, width }) => name === 'ConfigureNotify' && wid === marker && sizes.has(width),
      limitMs,
    );
    clearInterval(reminder);
  }
}
