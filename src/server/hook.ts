import type { DaError } from '../base/errors.ts';
import type { Engine } from '../desktop/engine.ts';
import type { Target } from '../desktop/target.ts';
import type { Call, ToolResult } from '../tools/tool.ts';

/**
 * A concern that holds for every call, such as the stop or the trace. The steps of a batch or a script pass the same
 * methods as a client's own calls.
 */
export interface Hook {
  /** Wraps each engine that connects, so that a limit holds by every route. The first hook's wrapper is the innermost. */
  wrapEngine?(engine: Engine): Engine | Promise<Engine>;
  /** Runs when a checked call arrives, before it queues. It refuses the call by throwing. */
  admit?(call: Call): void;
  /** Runs when the call has its turn, just before the tool. It refuses the call by throwing. */
  before?(call: Call, signal: AbortSignal): void | Promise<void>;
  /** Runs when a tool has found what it is about to act on. It refuses the action by throwing. */
  onTarget?(call: Call, target: Target): void;
  /** Runs once for every call, refused ones included, with the outcome that the client gets. */
  after?(call: Call, outcome: ToolResult | DaError): void;
  /** Runs at shutdown, after the calls have ended and while the desktop is still there. */
  close?(): Promise<void>;
}
