// The desktop's switch for accessibility, without which Qt programs offer no tree. Recent versions of Qt follow it while
// they run. Older ones, Qt 5.15 among them, read it only as they start.
import { within } from '../../../base/async.ts';
import type { Address } from '../dbus-message.ts';
import { Line } from './accessible.ts';

export const LAUNCHER: Address = ['org.a11y.Bus', '/org/a11y/bus'];
const PROPERTY = ['org.a11y.Status', 'IsEnabled'];
const RESTORE_LIMIT_MS = 1000;
/** How long programs take to join the bus after the switch is turned on. */
export const JOINING_MS = 3000;

export class AccessibilitySwitch {
  readonly #sessionAddress: string | undefined;
  #turnedOnAt: number | undefined;

  constructor(sessionAddress: string | undefined) {
    this.#sessionAddress = sessionAddress;
  }

  get isJustOn(): boolean {
    return this.#turnedOnAt !== undefined && performance.now() - this.#turnedOnAt < JOINING_MS;
  }

  turnOn(): Promise<void> {
    return this.#onSession(async (session) => {
      if (await session.ask(LAUNCHER, 'org.freedesktop.DBus.Properties.Get', 'ss', ...PROPERTY)) return;
      this.#turnedOnAt = performance.now();
      await set(session, true);
    });
  }

  /** Turns it off again, unless it was on already. */
  async restore(): Promise<void> {
    if (this.#turnedOnAt === undefined) return;
    this.#turnedOnAt = undefined;
    await within(
      RESTORE_LIMIT_MS,
      this.#onSession((session) => set(session, false)),
    );
  }

  async #onSession(use: (session: Line) => Promise<void>): Promise<void> {
    if (!this.#sessionAddress) return;
    let session: Line | undefined;
    try {
      session = new Line(this.#sessionAddress);
      await use(session);
    } catch {
      // A desktop without the switch may still have a bus, with the programs that do not need the switch.
    } finally {
      session?.close();
    }
  }
}

const set = (session: Line, isOn: boolean): Promise<void> =>
  session.ask(LAUNCHER, 'org.freedesktop.DBus.Properties.Set', 'ssv', ...PROPERTY, ['b', isOn]);
