import { DaError, messageOf } from '../../base/errors.ts';
import { STOP_HOTKEY } from '../../desktop/person.ts';
import type { Hook, HookServices } from '../../server/hook.ts';
import type { Call } from '../../tools/tool.ts';
import { controlOf } from './control.ts';

const MAX_LISTED_CLIENTS = 8;
const MAX_CLIENT_NAME = 60;

export const isAction = ({ checked }: Call): boolean => checked !== undefined && checked.effect !== 'reads';

/** Refuses and aborts actions while the server is paused, listens for the hotkey, and keeps `status` informed. */
export function stopHook(services: HookServices): Hook {
  const control = controlOf(services);
  const { registration } = control;
  return {
    wrapEngine(engine) {
      registration.update({ desktop: engine.id, isPrivate: engine.privateDesktop !== undefined });
      // The engine stops listening when it closes.
      if (!engine.privateDesktop)
        engine.person
          ?.watchHotkey?.(STOP_HOTKEY, () => control.stopAll())
          .catch((error) => services.log('warn', `${STOP_HOTKEY} will not stop this server: ${messageOf(error)}`));
      return engine;
    },
    admit(call) {
      if (isAction(call)) control.admit(call);
    },
    before(call) {
      const refusal = isAction(call) && control.refusal();
      if (refusal) throw refusal;
    },
    after(call, outcome) {
      control.dismiss(call);
      if (!call.checked) return;
      const client = (call.client.name ?? call.client.id).slice(0, MAX_CLIENT_NAME);
      const last = {
        client,
        tool: call.checked.tool.name,
        outcome: outcome instanceof DaError ? outcome.code : 'ok',
        at: Date.now(),
      };
      const others = registration.record.calls.filter((each) => each.client !== client);
      registration.update({ calls: [last, ...others].slice(0, MAX_LISTED_CLIENTS) });
    },
    close: async () => control.close(),
  };
}
