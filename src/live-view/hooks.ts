import { messageOf } from '../base/errors.ts';
import { requireSafeTransport } from '../server/address.ts';
import type { Hook } from '../server/hook.ts';
import type { Services } from '../tools/tool.ts';
import { CallLog } from './call-log.ts';
import { guardTakeover } from './takeover.ts';

/** A private desktop has a live view. Until somebody opens it, that is an idle port and a list of the latest calls. */
export function liveViewHooks(services: Services): Hook[] {
  const { settings, secrets, log } = services;
  if (!settings.headless || settings.watchPort === 'off') return [];
  const address = { ...settings, httpHost: settings.watchHost, port: settings.watchPort };
  requireSafeTransport(address);
  const calls = new CallLog(secrets);
  const takeover = guardTakeover(services);
  const listening = import('./listener.ts')
    .then(({ listenForViewers }) => listenForViewers(address, { services, calls, takeover }))
    .catch((error: unknown) => log('error', `There is no live view. ${messageOf(error)}`));
  return [
    {
      admit: (call) => void calls.begin(call),
      onTarget: (call, target) => calls.aim(call, target),
      after: (call, outcome) => calls.end(call, outcome),
      close: async () => (await listening)?.close(),
    },
    takeover.hook,
  ];
}
