// Keeps an agent's input apart from the person's: an action waits until they are quiet, and stops when they begin again.

import { pause } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Person } from '../../desktop/person.ts';
import type { Hook } from '../../server/hook.ts';
import type { Call, Services } from '../../tools/tool.ts';
import { guardInput } from './input-guard.ts';

/** The quiet after a single key or click, such as the one that approves a call in the client. */
const QUIET_MS = 400;
/** The quiet after text, since people pause between words. Where an engine cannot tell text, any input that goes on counts. */
const LONG_QUIET_MS = 1500;
/** Input this soon after the call arrived is the end of the gesture that approved it. */
const APPROVAL_MS = 300;
const MAX_WAIT_MS = 3000;
const POLL_MS = 25;
/** Systems count idle time in steps, so the same input can seem a little later when it is asked for again. */
const CLOCK_SLACK_MS = 50;

const NEXT_STEP = 'Wait a few seconds, look at the desktop, and try again.';

/** Whether it can move the focus or send input. A program that starts takes the focus too. */
export const disturbs = ({ checked }: Call): boolean => checked?.effect === 'acts' || checked?.effect === 'launches';

/** Ends once the person is quiet, and throws `INTERRUPTED` if they do not stop. */
export async function untilQuiet(person: Person, signal: AbortSignal): Promise<void> {
  const began = performance.now();
  for (;;) {
    const idleMs = (await person.idleMs?.()) ?? Number.POSITIVE_INFINITY;
    const waitedMs = performance.now() - began;
    const isAtWork = person.isMidText?.() ?? waitedMs - idleMs > APPROVAL_MS;
    const missingMs = (isAtWork ? LONG_QUIET_MS : QUIET_MS) - idleMs;
    if (missingMs <= 0) return;
    if (waitedMs + missingMs > MAX_WAIT_MS)
      throw new DaError('INTERRUPTED', 'the user is typing or pointing, so nothing was done', NEXT_STEP);
    await pause(Math.min(missingMs, POLL_MS), signal);
  }
}

/** The action that has the desktop. The steps of a batch or a script are all part of it. */
interface Turn {
  readonly call: Call;
  readonly began: number;
  hasActed: boolean;
}

export function quietHook({ desktop }: Pick<Services, 'desktop'>): Hook {
  let turn: Turn | undefined;

  /** Runs before each piece of input and not after it, so an action that has sent all of its input never fails here. */
  async function requireQuiet(person: Person): Promise<void> {
    const current = turn;
    const idleMs = (await person.idleMs?.()) ?? Number.POSITIVE_INFINITY;
    if (!current) return;
    const { began, hasActed } = current;
    if (idleMs < performance.now() - began + CLOCK_SLACK_MS)
      throw new DaError('INTERRUPTED', 'the user began to type or point', NEXT_STEP, { hasActed });
    current.hasActed = true;
  }

  return {
    wrapEngine(engine) {
      const { person, privateDesktop } = engine;
      return person?.idleMs && !privateDesktop ? guardInput(engine, () => requireQuiet(person)) : engine;
    },
    async before(call, signal) {
      if (!disturbs(call) || (call.parent && turn)) return;
      const { person, privateDesktop } = await desktop.engine();
      if (!person?.idleMs || privateDesktop) return;
      await untilQuiet(person, signal);
      // A launch runs beside actions, and sends no input.
      if (call.checked?.effect === 'acts') turn = { call, began: performance.now(), hasActed: false };
    },
    after(call) {
      if (turn?.call === call) turn = undefined;
    },
  };
}
