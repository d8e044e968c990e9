import { clamp } from '../base/geometry.ts';

/** The share of the time that updates may take in the long run, which leaves the machine to the agent. */
const SHARE = 0.04;
/** The work that may be done without rest, since one change often comes as several in a row. */
const BURST_MS = 30;
export const MIN_REST_MS = 16;
/** With the update that follows, a change still shows within 100 ms. */
const MAX_REST_MS = 80;

/** A leaky bucket that says how long to rest after each update of the screen. */
export class Pacing {
  #debtMs = 0;
  #lastEnd = 0;

  restAfter(began: number, ended: number): number {
    const left = Math.max(0, this.#debtMs - SHARE * (began - this.#lastEnd));
    this.#debtMs = Math.min(left + ended - began, BURST_MS + SHARE * MAX_REST_MS);
    this.#lastEnd = ended;
    return clamp((this.#debtMs - BURST_MS) / SHARE, MIN_REST_MS, MAX_REST_MS);
  }
}
