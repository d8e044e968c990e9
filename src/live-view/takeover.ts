import { DaError } from '../base/errors.ts';
import type { Client } from '../desktop/client.ts';
import { controlOf } from '../safety/person/control.ts';
import type { Hook } from '../server/hook.ts';
import { handoverOf } from '../tools/handover.ts';
import { askForHelp } from '../tools/help.ts';
import type { Call, Services } from '../tools/tool.ts';

const CAUSE = 'a person has taken the desktop over';
const NEXT_STEP = `Wait with ${askForHelp.name}, or try again later.`;

export interface Takeover {
  readonly hook: Hook;
  /** Settles once the calls that a takeover stopped have released what they held. */
  untilCallsStopped(): Promise<void>;
}

/** While a person has the desktop, the agent may not even look, since it would see what they type. */
export function guardTakeover(services: Services): Takeover {
  const handover = handoverOf(services);
  const running = new Map<Call, PromiseWithResolvers<void>>();
  /** How many takeovers there had been at each client's last call. */
  const takeoversKnown = new WeakMap<Client, number>();
  let takeovers = 0;
  let resume: (() => void) | undefined;

  handover.on('change', () => {
    if (!handover.isTakenOver) {
      resume?.();
      resume = undefined;
    } else if (!resume) {
      takeovers++;
      for (const call of running.keys()) {
        const hasActed = call.checked?.effect !== 'reads';
        const cause = hasActed ? `${CAUSE}, and this call may have been done in part` : CAUSE;
        call.abort(new DaError('PAUSED', cause, NEXT_STEP, { hasActed }));
      }
      resume = controlOf(services).pause(CAUSE, NEXT_STEP);
    }
  });

  const hook: Hook = {
    admit(call) {
      if (call.checked?.tool.name === askForHelp.name) return;
      if (handover.isTakenOver) throw new DaError('PAUSED', CAUSE, NEXT_STEP);
      if (call.checked?.effect !== 'reads') handover.withdraw(call.client);
      if ((takeoversKnown.get(call.client) ?? takeovers) < takeovers)
        call.notes.push('A person has used the desktop since your last look, and has handed it back.');
      takeoversKnown.set(call.client, takeovers);
      running.set(call, Promise.withResolvers());
    },
    after(call) {
      running.get(call)?.resolve();
      running.delete(call);
    },
  };
  return {
    hook,
    untilCallsStopped: async () => void (await Promise.all([...running.values()].map(({ promise }) => promise))),
  };
}
