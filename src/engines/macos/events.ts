import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { DaError } from '../../base/errors.ts';
import type { Access } from './access.ts';
import { Mac } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import { Pool } from './objects.ts';

const SESSION = Mac.kCGEventSourceStateCombinedSessionState;
const ARRIVAL_LIMIT_MS = 1000;
/** Most events take less time than the shortest timer. */
const EAGER_MS = 2;

async function pollUntil(condition: () => boolean): Promise<boolean> {
  const began = performance.now();
  while (!condition()) {
    const waited = performance.now() - began;
    if (waited > ARRIVAL_LIMIT_MS) return false;
    await (waited < EAGER_MS ? nextTurn() : sleep(1));
  }
  return true;
}

/** Posts input. macOS says nothing when it drops an event, so the arrival of each one is checked. */
export class Events {
  /** The modifiers that are held. Every event carries them itself, so a person's keys and Caps Lock have no say. */
  flags = 0;
  /** When an event was last posted or seen to arrive, by `performance.now`. */
  lastActiveAt = Number.NEGATIVE_INFINITY;
  readonly source: Ref | null;
  readonly #api: Frameworks;
  readonly #access: Access;

  constructor(api: Frameworks, access: Access) {
    this.#api = api;
    this.#access = access;
    this.source = api.CGEventSourceCreate(SESSION);
    // By default each event locks a person's own mouse and keyboard out for a quarter of a second.
    api.CGEventSourceSetLocalEventsSuppressionInterval(this.source, 0);
  }

  /** Releases the event, and does not wait for it. */
  send(created: Ref | null, flags = this.flags): void {
    Pool.run(this.#api, (pool) => {
      const event = pool.own(created);
      this.#api.CGEventSetFlags(event, flags);
      this.#api.CGEventPost(Mac.kCGHIDEventTap, event);
    });
    this.lastActiveAt = performance.now();
  }

  /** Waits for the sign that an event has arrived, and says whether it came in time. */
  async arrival(hasArrived: () => boolean): Promise<boolean> {
    const isInTime = await pollUntil(hasArrived);
    this.lastActiveAt = performance.now();
    return isInTime;
  }

  /** Sends, and waits until the session has counted the event. */
  async deliver(created: Ref | null, flags = this.flags): Promise<void> {
    const type = this.#api.CGEventGetType(created);
    const count = (): number => this.#api.CGEventSourceCounterForEventType(SESSION, type);
    const before = count();
    this.send(created, flags);
    if (await this.arrival(() => count() !== before)) return;
    this.#access.checkControl();
    throw new DaError(
      'PERMISSION_DENIED',
      'macOS did not take the input',
      'Look at the screen before trying again. A program may block input; if none does, ask the user to grant Accessibility anew in System Settings > Privacy & Security.',
    );
  }

  close(): void {
    if (this.source) this.#api.CFRelease(this.source);
  }
}

/** Presses, and gives the way to release. A press that fails may still arrive, so it is released at once. */
export async function pressing(post: (isDown: boolean) => Promise<void>): Promise<() => Promise<void>> {
  try {
    await post(true);
  } catch (error) {
    await post(false).catch(() => undefined);
    throw error;
  }
  return () => post(false);
}
