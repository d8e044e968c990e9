import { setTimeout as sleep } from 'node:timers/promises';
import type { XEvent } from 'x11';
import { within } from '../../base/async.ts';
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

/** Finds out when the focused program has handled the key events that it was sent. */
export class CatchUp {
  readonly #x: Connection;
  readonly #tree: WindowTree;
  readonly #events: WindowEvents;
  #pings = 0;

  constructor(x: Connection, tree: WindowTree, events: WindowEvents) {
    this.#x = x;
    this.#tree = tree;
    this.#events = events;
  }

  async wait(): Promise<void> {
    const chain = await this.#tree.focusChain();
    const answersPings = await Promise.all(
      chain.map((id) => this.#x.lists(id, 'WM_PROTOCOLS', '_NET_WM_PING').catch(unlessRefused)),
    );
    const pingable = chain.find((_, index) => answersPings[index]);
    if (pingable !== undefined) return this.#ping(pingable);
    if (chain.length === 0) return;
    const pid = await this.#tree.localPid(chain[0]);
    return pid === undefined ? sleep(BLIND_WAIT_MS) : this.#untilAsleep(pid);
  }

  /** A ping is answered in its turn, after the events before it. */
  async #ping(window: number): Promise<void> {
    const [protocols, ping] = await Promise.all([this.#x.atom('WM_PROTOCOLS'), this.#x.atom('_NET_WM_PING')]);
    const serial = ++this.#pings;
    const endsPing = ({ name, wid, data }: XEvent): boolean =>
      (name === 'ClientMessage' && data?.[0] === ping && data[1] === serial) ||
      (name === 'DestroyNotify' && wid === window);
    await this.#events.listenFor(endsPing, async (answered) => {
      this.#events.include(window);
      this.#x.client.SendClientMessage(window, window, protocols, 32, [ping, serial, window], 0);
      const isThere = await this.#tree.attributes(window).catch(unlessRefused);
      if (isThere && !(await within(PATIENCE_MS, answered))) throw notResponding();
    });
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
