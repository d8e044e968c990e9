import { setTimeout as sleep } from 'node:timers/promises';
import type { XEvent } from 'x11';
import { DaError } from '../../base/errors.ts';
import { sleepMark } from '../linux/processes.ts';
import { type Connection, unlessRefused } from './connection.ts';
import type { WindowEvents } from './window-events.ts';
import type { WindowTree } from './window-tree.ts';

const PATIENCE_MS = 10_000;
const QUIET_MS = 3;
const QUIET_SAMPLES = 3;
/** For a program on another machine that answers no ping. */
const BLIND_WAIT_MS = 150;

let pingCount = 0;

/** Finds out when the focused program has handled the key events that it was sent. */
export class CatchUp {
  readonly #x: Connection;
  readonly #tree: WindowTree;
  readonly #events: WindowEvents;

  constructor(x: Connection, tree: WindowTree, events: WindowEvents) {
    this.#x = x;
    this.#tree = tree;
    this.#events = events;
  }

  /** Only for programs that answer pings: any other that is busy may just be animating. */
  async waitBriefly(limitMs: number): Promise<void> {
    const pingable = await this.#pingable(await this.#tree.focusChain());
    if (pingable !== undefined) await this.#ping(pingable, limitMs);
  }

  async wait(): Promise<void> {
    const chain = await this.#tree.focusChain();
    const pingable = await this.#pingable(chain);
    if (pingable !== undefined) {
      if (await this.#ping(pingable, PATIENCE_MS)) return;
      throw notResponding();
    }
    if (chain.length === 0) return;
    const pid = await this.#tree.localPid(chain[0]);
    return pid === undefined ? sleep(BLIND_WAIT_MS) : this.#untilAsleep(pid);
  }

  async #pingable(chain: readonly number[]): Promise<number | undefined> {
    const answers = await Promise.all(
      chain.map((id) => this.#x.lists(id, 'WM_PROTOCOLS', '_NET_WM_PING').catch(unlessRefused)),
    );
    return chain.find((_, index) => answers[index]);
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

  /** Without pings: a program that sleeps through several round trips to the server has nothing left to read. */
  async #untilAsleep(pid: number): Promise<void> {
    const end = performance.now() + PATIENCE_MS;
    let last: string | undefined;
    for (let quiet = 0; quiet < QUIET_SAMPLES; ) {
      if (performance.now() > end) throw notResponding();
      await sleep(QUIET_MS);
      await this.#x.sync();
      const mark = sleepMark(pid);
      quiet = mark !== undefined && mark === last ? quiet + 1 : 0;
      last = mark;
    }
  }
}

function notResponding(): DaError {
  return new DaError(
    'TIMEOUT',
    'the focused program has stopped taking keys, so characters outside the keyboard layout may arrive changed',
    'Wait until it responds, then check what it received.',
  );
}
