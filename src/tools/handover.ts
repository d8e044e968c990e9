import { EventEmitter } from 'node:events';
import type { Client } from '../desktop/client.ts';
import type { Desktop } from '../desktop/desktop.ts';

export type HandoverOutcome = 'handed back' | 'declined';

/** Whether the agent or a person has a private desktop, and what the agent has asked of a person. */
export class Handover extends EventEmitter<{ change: [] }> {
  #isTakenOver = false;
  #request: string | undefined;
  #asker: Client | undefined;
  #outcome: HandoverOutcome | undefined;

  get isTakenOver(): boolean {
    return this.#isTakenOver;
  }

  /** The reason of the open request for help. */
  get request(): string | undefined {
    return this.#request;
  }

  /** How the last request or takeover ended. Undefined while one is open. */
  get outcome(): HandoverOutcome | undefined {
    return this.#outcome;
  }

  ask(client: Client, reason: string): void {
    this.#asker = client;
    this.#set(this.#isTakenOver, reason);
  }

  /** Ends the request if it is this client's, which has gone on without help. */
  withdraw(client: Client): void {
    if (this.#request !== undefined && client === this.#asker) this.#set(this.#isTakenOver, undefined);
  }

  takeOver(): void {
    this.#set(true, this.#request);
  }

  /** Gives the desktop back to the agent, which also answers its request. */
  finish(outcome: HandoverOutcome): void {
    this.#set(false, undefined, outcome);
  }

  #set(isTakenOver: boolean, request: string | undefined, outcome?: HandoverOutcome): void {
    this.#isTakenOver = isTakenOver;
    this.#request = request;
    this.#outcome = outcome;
    this.emit('change');
  }
}

const handovers = new WeakMap<Desktop, Handover>();

/** The tool, the live view and the metrics of one server all share one `Handover`. */
export function handoverOf({ desktop }: { readonly desktop: Desktop }): Handover {
  // Every waiting call listens.
  const handover = handovers.get(desktop) ?? new Handover().setMaxListeners(0);
  handovers.set(desktop, handover);
  return handover;
}
