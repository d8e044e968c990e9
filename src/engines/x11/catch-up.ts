import { setTimeout as sleep } from 'node:timers/promises';
import type { XEvent } from 'x11';
import { DaError } from '../../base/errors.ts';
import { sleepMark } from '../linux/processes.ts';
import { type Connection, unlessRefused } from './connection.ts';
import type { WindowEvents } from './window-events.ts';
import type { WindowTree } from './window-tree.ts';

const PATIENCE_MS = 10_000;
const CLICK_PATIENCE_MS = 500;
const QUIET_MS = 3;
const QUIET_SAMPLES = 3;
/** For a program on another machine that answers no ping. */
const BLIND_WAIT_MS = 150;
/** A program that stays awake for longer than these may just be animating, which is no reason to hold input back. */
const MAX_AWAKE_AFTER_PING_MS = 40;
const MAX_AWAKE_WITHOUT_PING_MS = 400;

let pingCount = 0;

/** Finds out when the focused program has handled the events that it was sent. */
export class CatchUp {
  readonly #x: Connection;
  readonly #tree: WindowTree;
  readonly #events: WindowEvents;

  constructor(x: Connection, tree: WindowTree, events: WindowEvents) {
    this.#x = x;
    this.#tree = tree;
    this.#events = events;
  }

  /** Ends when the program has also done the work that the events caused, or at the deadline. False if it never answered. */
  async untilIdle(deadline: number): Promise<boolean> {
    const { pingable, pid } = await this.#focusHolder();
    const remainingMs = (): number => Math.max(0, deadline - performance.now());
    if (pingable === undefined) {
      if (pid !== undefined) await this.#untilAsleep(pid, Math.min(remainingMs(), MAX_AWAKE_WITHOUT_PING_MS));
      return true;
    }
    if (!(await this.#ping(pingable, remainingMs()))) return false;
    // Qt answers before it handles the keys that it has read, and every toolkit shows windows from idle callbacks.
    const end = Math.min(deadline, performance.now() + MAX_AWAKE_AFTER_PING_MS);
    while (pid !== undefined && sleepMark(pid) === undefined && performance.now() < end) await sleep(1);
    return this.#ping(pingable, remainingMs());
  }

  /** A window that takes no pings counts as responding. */
  async responds(window: number, limitMs: number): Promise<boolean> {
    const takesPings = await this.#x.lists(window, 'WM_PROTOCOLS', '_NET_WM_PING').catch(unlessRefused);
    return !takesPings || this.#ping(window, limitMs);
  }

  /**
   * Some programs grab the pointer when they get to a press, and let go when they get to its release. A click that is
   * sent in between goes to them wherever it is aimed, and can leave the grab in place.
   */
  async untilClickRead(): Promise<void> {
    const { pingable } = await this.#focusHolder();
    if (pingable !== undefined) await this.#ping(pingable, CLICK_PATIENCE_MS);
  }

  /** Ends when the program has looked up every key so far. It fails with `TIMEOUT` if the program hangs. */
  async untilKeysRead(): Promise<void> {
    const { hasFocus, pingable, pid } = await this.#focusHolder();
    if (!hasFocus) return;
    if (pingable !== undefined) {
      if (!(await this.#ping(pingable, PATIENCE_MS))) throw notResponding();
    } else if (pid === undefined) await sleep(BLIND_WAIT_MS);
    else if (!(await this.#untilAsleep(pid, PATIENCE_MS))) throw notResponding();
  }

  /** The focused program's process, if it runs on this machine. */
  async focusedPid(): Promise<number | undefined> {
    return (await this.#focusHolder()).pid;
  }

  async #focusHolder(): Promise<{ hasFocus: boolean; pingable?: number; pid?: number }> {
    const chain = await this.#tree.focusChain();
    if (chain.length === 0) return { hasFocus: false };
    const [pid, ...takesPings] = await Promise.all([
      this.#tree.localPid(chain[0]),
      ...chain.map((id) => this.#x.lists(id, 'WM_PROTOCOLS', '_NET_WM_PING').catch(unlessRefused)),
    ]);
    return { hasFocus: true, pingable: chain.find((_, index) => takesPings[index]), pid };
  }

  /** A ping is answered in its turn, after the events before it. */
  async #ping(window: number, limitMs: number): Promise<boolean> {
    const [protocols, ping] = await Promise.all([this.#x.atom('WM_PROTOCOLS'), this.#x.atom('_NET_WM_PING')]);
    const serial = ++pingCount;
    const endsPing = ({ name, wid, data }: XEvent): boolean =>
      (name === 'ClientMessage' && data?.[0] === ping && data[1] === serial) ||
      (name === 'DestroyNotify' && wid === window);
    // The answer goes to the root window.
    const stopListening = this.#events.listen(() => undefined);
    try {
      this.#events.include(window);
      this.#x.client.SendClientMessage(window, window, protocols, 32, [ping, serial, window], 0);
      const answered = this.#x.nextEvent(endsPing, limitMs);
      return !(await this.#tree.attributes(window).catch(unlessRefused)) || (await answered) !== undefined;
    } finally {
      stopListening();
    }
  }

  /** A program that sleeps through several round trips to the server has nothing left to read. */
  async #untilAsleep(pid: number, limitMs: number): Promise<boolean> {
    const end = performance.now() + limitMs;
    let last = sleepMark(pid);
    for (let quiet = 0; quiet < QUIET_SAMPLES; ) {
      if (performance.now() > end) return false;
      await sleep(QUIET_MS);
      await this.#x.sync();
      const mark = sleepMark(pid);
      quiet = mark !== undefined && mark === last ? quiet + 1 : 0;
      last = mark;
    }
    return true;
  }
}

function notResponding(): DaError {
  return new DaError(
    'TIMEOUT',
    'the focused program has stopped taking keys, so some characters may arrive changed',
    'Wait until it responds, then check what it received.',
  );
}
